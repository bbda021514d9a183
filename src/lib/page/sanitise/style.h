/* A sender's CSS, with every URL in it embedded or disarmed. */
#pragma once

#include "page/source.h"

/* What the styles of one document share. */
typedef struct {
    bool boxed;      /* see box-style.h */
    bool coloured;   /* they may set a colour or a background */
    bool responsive; /* they have rules for narrow screens */
} Styles;

/* Appends @css, which stands in @source, as the content of a style element. */
void style_append_sheet(Source *source, Styles *styles, Span css, Buffer *out);

/* Appends the style sheet that a link element names, in the same way. */
void style_append_linked(Source *source, Styles *styles, const Reference *reference, Buffer *out);

/* Appends the @value of a style attribute, as it was written, for an attribute. */
void style_append_attribute(Source *source, Styles *styles, Span value, Buffer *out);
