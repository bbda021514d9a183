/* What main() needs to know of each command. */
#pragma once

#include "cli/settings.h"

typedef struct {
    const char *name;
    const char *operands;
    const char *summary;
    const char *examples;
    const char *options; /* the long names it takes, separated by spaces */
    int (*run)(Settings *settings, char **operands);
} Command;

/* The options that decide what a message's references are and what becomes of them. */
#define MESSAGE_OPTIONS                                                                            \
    "base base-header rules format header allow-scheme attachments keep-dkim strip-base strict "   \
    "jobs verbose quiet"

extern const Command rewrite_command;
extern const Command links_command;
extern const Command explain_command;
extern const Command convert_command;
extern const Command resolve_command;
extern const Command parse_command;
