/* What main() needs to know of each command. */
#pragma once

#include "cli/settings.h"

#define MOST_OPTION_TABLES 8

typedef struct {
    const char *name;
    const char *operands;
    const char *summary;
    const char *examples;
    /* The shared tables of settings.h that it takes, and its own. */
    const Option *options[MOST_OPTION_TABLES];
    const char *unlisted; /* those of their options that it accepts but has no use for */
    bool serves_mailcap;  /* a mail program may hand it one part, with the sender's charset label */
    int (*run)(Settings *settings, char **operands);
} Command;

extern const Command rewrite_command;
extern const Command view_command;
extern const Command links_command;
extern const Command explain_command;
extern const Command convert_command;
extern const Command undo_command;
extern const Command resolve_command;
extern const Command parse_command;
