/* The elements, attributes and schemes that a sender may use. No other is written as it is. */
#pragma once

#include "bytes/span.h"

typedef enum {
    ALLOW_RENAMED,    /* see selectors.h */
    ALLOW_NO_ELEMENT, /* its tags are dropped, and its content stays */
    ALLOW_ORDINARY,
    ALLOW_VOID,
    ALLOW_TABLE,
    ALLOW_HYPERLINK,
    ALLOW_IMAGE,
    ALLOW_SOURCE,
    ALLOW_MEDIA,
    ALLOW_OBJECT, /* kept only as an image */
    ALLOW_FORM,
    ALLOW_BUTTON,
    ALLOW_INPUT,
    ALLOW_SELECT,
    ALLOW_TEXTAREA,
    ALLOW_LITERAL, /* raw text that is shown */
    ALLOW_MARQUEE,
    ALLOW_HTML,
    ALLOW_BODY,
    ALLOW_TITLE,
    ALLOW_SCRIPT,
    ALLOW_META,
    ALLOW_STYLE,
    ALLOW_LINK,
    ALLOW_TEMPLATE,
    ALLOW_IFRAME,
    ALLOW_FRAMESET,
    ALLOW_FRAME,
} AllowedElement;

typedef enum {
    ALLOW_NO_ATTRIBUTE,
    ALLOW_TEXT,
    ALLOW_COLOUR,
    ALLOW_ANCHOR,
    ALLOW_WIDTH,
    ALLOW_QUERY,
    ALLOW_STYLE_ATTRIBUTE,
    ALLOW_ALT,
    ALLOW_CSS, /* a property of SVG */
    ALLOW_HREF,
    ALLOW_SRC,
    ALLOW_SRCSET,
    ALLOW_BACKDROP, /* the URL of an image behind the element */
    ALLOW_USEMAP,
} AllowedAttribute;

AllowedElement allowed_element(Span name);
AllowedAttribute allowed_attribute(Span name);

/* Whether @url is one that the reader can choose to let the page load. */
bool allowed_as_remote(Span url);
