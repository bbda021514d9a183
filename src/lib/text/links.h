/*
 * The links of a text. A URL gets its number when its link first shows something, so the numbers
 * run in the order of reading, and are the same at every width.
 */
#pragma once

#include "bytes/numbering.h"
#include "present/source.h"
#include "text/flow.h"

typedef struct LinkWatcher LinkWatcher;

/* For a caller that lists the links. Either function may be NULL. */
struct LinkWatcher {
    /* A link to @url begins. It may yet turn out to show nothing. */
    void (*begin)(LinkWatcher *watcher, const Source *source, const Referent *referent, Span url);
    /* A link has been given its @number. Its @text may be empty, or stand for a picture. */
    void (*shown)(LinkWatcher *watcher, guint32 number, Span text, bool is_picture);
};

typedef struct {
    Flow *flow;
    LinkWatcher *watcher; /* or NULL */
    Numbering urls;
    size_t allowance; /* for links_spend(); at 0 the flow is full */

    /* The open link: */
    const Source *source; /* NULL if there is none */
    Buffer url;           /* as a note has it */
    Buffer written;       /* its URL as the sender wrote it */
    bool is_clickable;
    guint32 number; /* 0 until it shows something */

    /* What it has shown since its number was last written: */
    Buffer text;
    bool has_words;
    bool has_picture;
} Links;

Links links_new(Flow *flow, LinkWatcher *watcher);
void links_clear(Links *links);

/* Counts bytes that are read for a link. One link may be taken up again any number of times. */
void links_spend(Links *links, size_t bytes);

/* Ends any open link first. */
void links_begin(Links *links, const Source *source, const Referent *referent);
void links_end(Links *links);

/* The number of the open link's URL, or 0 if it has none yet. */
guint32 links_known_number(const Links *links);

/* These write to the flow, in @style and as part of the open link if there is one. */
void links_write(Links *links, Span text, Spacing spacing, Style style);
void links_write_picture(Links *links, Span name, Style style);

/* Writes the open link's host, or its URL if it has no host, in place of a name. */
void links_write_host(Links *links);

/* Writes the number after what the open link has shown so far. It must come before a block ends. */
void links_mark(Links *links);
