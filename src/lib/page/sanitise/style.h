/* A sender's CSS, with every URL in it embedded or disarmed. */
#pragma once

#include "page/page.h"
#include "page/sanitise/selectors.h"

/* What the styles of one document share. */
typedef struct {
    bool boxed;    /* see box-style.h */
    bool coloured; /* they may set a colour or a background */
    SelectedAttributes selected;
} Styles;

/* Writes @css, which stands in @source, as a style element. @media is HTML text. */
void style_write_sheet(Source *source, Styles *styles, Span media, Span css, Writer *out);

/* Writes the style sheet that a link element names, in the same way. */
void style_write_linked(Source *source, Styles *styles, Span media, const Reference *reference,
                        Writer *out);

/* Adds a media @query, as it was written, to the value of the last attribute. */
void style_write_query(Source *source, const Styles *styles, Span query, Writer *out);

/* Adds @value, as it was written, to the attribute @name: style, or a property of SVG. */
void style_write_value(Source *source, Styles *styles, Span name, Span value, Writer *out);
