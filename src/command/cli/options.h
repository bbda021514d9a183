/* Tables of command-line options: parsing by them, and printing them as help. */
#pragma once

#include "bytes/span.h"

/* Exactly one of flag, text, texts and parse is set. A table ends with an entry that has no name.
 */
typedef struct {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* its name in the help; NULL for an option that takes none */
    const char *help;

    bool *flag;
    const char **text;
    GPtrArray **texts; /* for a repeatable option; NULL until it is given */
    bool (*parse)(const char *argument, GError **error);

    const char *heading; /* in the help, of the group that this option starts */
} Option;

/*
 * Stores the options of @arguments, from the second on, through the NULL-terminated @tables.
 * Returns the operands and a NULL.
 */
GPtrArray *options_parse(const Option *const *tables, char **arguments, GError **error);

/* Frees the lists that options_parse() made. */
void options_clear(const Option *const *tables);

/* Leaves out the options that are named in @unlisted, a list for span_in_list_nocase(). */
void options_append_help(const Option *const *tables, const char *unlisted, GString *help);

/* Sets @error to "OPTION is CHOICES, not 'ARGUMENT'" and returns false. */
bool option_reject(GError **error, const char *option, const char *argument, const char *choices);
