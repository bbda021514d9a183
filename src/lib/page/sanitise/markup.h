/*
 * Writing a sender's HTML anew, token by token.
 *
 * The output is safe however a browser nests it, and whether it takes it for HTML or for SVG:
 * each "<" in it starts a tag that was written here, and each element whose content is raw text is
 * closed at once. So no tree is built, and none has to agree with the browser's.
 */
#pragma once

#include "page/direction.h"
#include "page/sanitise/attributes.h"
#include "page/sanitise/box-tables.h"

typedef struct {
    AttributeWriter attributes;
    Writer *out;
    bool xml;
    BoxTables tables;
    bool counts_words; /* to find which way a box runs */
    DirectionCount direction;
    size_t open_templates;
    size_t hidden_templates; /* open ones whose content is left out */
    bool open_select;
    /* In a box, the start tags for the html and body elements, which come before all else. */
    size_t root_tags;
    Writer *html_tag;
    Writer *body_tag;
} MarkupWriter;

MarkupWriter markup_writer_new(Source *source, bool boxed, bool framed, Writer *out);
void markup_writer_clear(MarkupWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MarkupWriter, markup_writer_clear)

/* If @text @is_flow, it is HTML text in a place where an element may stand. */
void markup_write_text(MarkupWriter *writer, Span text, TextKind kind, bool is_flow);

/* These leave out frames, which are documents of their own. */
void markup_write_start_tag(MarkupWriter *writer, const Token *tag, AllowedElement element);
void markup_write_end_tag(MarkupWriter *writer, const Token *tag, AllowedElement element);

/* Closes whatever could reach into what follows the document. */
void markup_finish(MarkupWriter *writer);
