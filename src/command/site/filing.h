/* How a store has filed a copy of a message: in which folders, and whether it is still wanted. */
#pragma once

#include "convert/task.h"
#include "site/identity.h"

/* The file or tree that a site is made from. */
typedef struct {
    char *given; /* these two are NULL for standard input */
    char *real;
    char *name; /* for a reader, in UTF-8 */
} Archive;

void archive_init(Archive *archive, const char *path);
void archive_clear(Archive *archive);

typedef struct {
    bool is_unwanted; /* deleted, spam, or a server's own message */
    guint64 slot;     /* for its file's name or its separator, which a conversion keeps */
} Filing;

/* Appends the names of its folder and its Gmail labels to @folders, each followed by a tab. */
Filing filing_read(const Archive *archive, const Message *message, const Layout *layout,
                   Buffer *folders);

/* Appends to such a list each name in @more that it lacks. */
void folders_merge(Buffer *folders, Span more);

/* Whether one of @folders is for mail that the owner sent. */
bool folders_hold_sent_mail(Span folders);
