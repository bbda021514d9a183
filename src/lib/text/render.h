/* The renderer that writes a message as text. */
#pragma once

#include "text/links.h"

/* A narrower or wider text is set to these. */
#define NARROWEST_TEXT 10
#define WIDEST_TEXT 10000
#define USUAL_TEXT_WIDTH 80

typedef struct {
    Presentation presentation;
    Flow flow;
    Links links;
    size_t size_limit; /* of the output */
    size_t committed;  /* of the galley */
    bool in_file_list;
} Text;

void text_init(Text *text, Call *call, BasemailPageFlags flags, size_t width, LinkWatcher *watcher);
void text_clear(Text *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Text, text_clear)

/* Writes @input to the galley, and numbers its links. */
void text_compose(Text *text, Span input);

/* Appends the lines, then a notice for each problem, and then the notes. */
void text_print(Text *text, BasemailTextFlags flags, Buffer *out);
