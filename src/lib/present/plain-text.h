/* Plain text as lines, quote depths and links. */
#pragma once

#include "present/source.h"

typedef struct PlainTextWriter PlainTextWriter;

/* A renderer embeds this as the first member of what it needs for one text. */
struct PlainTextWriter {
    /* Each line is given without its quote marks and its line end. */
    void (*begin_line)(PlainTextWriter *writer, size_t quote_depth);
    void (*text)(PlainTextWriter *writer, Span text);
    /* If it @flows, a next line of the same depth continues its paragraph, with nothing between. */
    void (*end_line)(PlainTextWriter *writer, bool flows);

    /* A link may go on over several lines. Its @referent lasts until end_link(), with its @text. */
    void (*begin_link)(PlainTextWriter *writer, const Referent *referent);
    void (*end_link)(PlainTextWriter *writer, const Referent *referent, Span text);
};

void plain_text_present(Source *source, PlainTextWriter *writer);
