/* Writing the attributes of a sender's tag anew, from the list of those that are allowed. */
#pragma once

#include "page/sanitise/allowed.h"
#include "page/sanitise/anchors.h"
#include "page/sanitise/style.h"
#include "scan/html/reader.h"

/* What the tags of one document share. */
typedef struct {
    Source *source;
    Styles styles;
    BoxAnchors anchors;
    Buffer scratch;
    Buffer remark; /* that is to follow the link that is open */
    bool in_wordless_link;
    bool has_direction; /* some element says which way it runs */
    bool framed;        /* its links must open outside its frame */
    Span anchor;        /* the id or name of the last tag, as written; it may be empty */
} AttributeWriter;

/* Adds them to the start tag that was just written. @element says what the URLs are for. */
void attributes_write(AttributeWriter *writer, const Token *token, AllowedElement element,
                      Writer *out);
