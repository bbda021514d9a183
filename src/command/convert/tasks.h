/* The tasks that change messages, and what they report when mail is only read. */
#pragma once

#include "backup/catalogue.h"
#include "convert/task.h"

/* Rewrites the message and counts its links. */
bool task_rewrite(Message *message, void *data, GError **error);

/* The same, and reports each message that changes, with its links before and after. */
bool task_preview(Message *message, void *data, GError **error);

typedef struct {
    const Catalogue *catalogue;
    bool is_preview; /* only report each message that would change */
} Undoing;

/* Puts back originals. */
Task task_undo(Undoing *undoing);
