/*
 * Writing a galley. All of a message's text enters here, and this is where it loses whatever a
 * terminal would obey. Spaces, breaks and styles wait for the next visible character, so none is
 * written unless there is something for it to set apart.
 */
#pragma once

#include "text/galley.h"
#include "window/properties.h"

typedef struct {
    Buffer galley;
    size_t width;
    size_t limit; /* on the size of the galley */
    Style style;  /* of the text that is written next */
    size_t words; /* grows whenever something visible is written */

    Buffer blocks;
    size_t indent; /* of the open blocks together */

    /* What waits: */
    Code separation; /* 0 within a line */
    size_t spaces;
    bool ends_in_space; /* one that HTML collapses */
    bool may_break;     /* at those spaces */
    Buffer openings;

    Style written_style;
    size_t column; /* for tab stops */
    unsigned joined;
} Flow;

Flow flow_new(Memory *memory, size_t width, size_t limit);
void flow_clear(Flow *flow);

static inline bool flow_is_full(const Flow *flow)
{
    return flow->galley.length > flow->limit || flow->galley.memory->exhausted;
}

/* The columns that are left for text inside the open blocks. */
static inline size_t flow_room(const Flow *flow)
{
    return flow->width - flow->indent;
}

/* @text may be any bytes. */
void flow_write(Flow *flow, Span text, Spacing spacing);

/* Whether flow_write() would write anything visible. */
bool text_is_visible(Span text);

/* Appends the words of @text, with single spaces between them, until @out has @limit bytes. */
void text_append_visible(Buffer *out, Span text, size_t limit);

/* Writes @text in the line of the last word, even if the end of that line already waits. */
void flow_append(Flow *flow, Span text, Style style);

/* Writes @text straight after the last word, before whatever waits. It is ASCII of ours. */
void flow_attach(Flow *flow, Span text, Style style);

void flow_space(Flow *flow);

/* Asks for CODE_BREAK, CODE_GAP or CODE_RULE. */
void flow_separate(Flow *flow, Code separation);

/* Ends the line. If it was empty, that makes a blank line. */
void flow_end_line(Flow *flow);

/* Puts @opening before the next word. Returns what flow_end_enclosure() needs. */
size_t flow_enclose(Flow *flow, Span opening);
void flow_end_enclosure(Flow *flow, size_t enclosure, Span closing);

/* Each of these needs a flow_close(). A block that stays empty leaves no trace. */
void flow_open_quote(Flow *flow);
void flow_open_item(Flow *flow, Span marker, Style style); /* @marker is ASCII of ours */
void flow_open_heading(Flow *flow, char underline);
void flow_close(Flow *flow);
