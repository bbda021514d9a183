/* Dropping the lines of a listing whose URL has been listed before, in any earlier message too. */
#pragma once

#include "convert/task.h"

typedef struct Repeats Repeats;

/*
 * With @prefers_text, a line that ends in a tab has no text, and gives way to the first line of its
 * message that has the same URL and a text. A picture and its caption often link to one place.
 */
Repeats *repeats_new(bool prefers_text);
void repeats_free(Repeats *repeats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repeats, repeats_free)

/* A task's work() calls this before it appends each line. The report's value is a GPtrArray. */
void repeats_add_key(Message *message, const char *url);

/* A task's finish(), whose data is a Repeats. */
bool repeats_filter(const Report *report, Output *output, void *data, GError **error);
