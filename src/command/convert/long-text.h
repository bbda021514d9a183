/* Putting a URL in a report. It may be as long as its message, and six times that once escaped. */
#pragma once

#include "convert/task.h"

/* As text_append_printable() and text_append_json() for UTF-8, with message_flush() on the way. */
void message_append_printable(Message *message, const char *text);

/* Says whether all of it is still in the report. */
bool message_append_json(Message *message, const char *text);
