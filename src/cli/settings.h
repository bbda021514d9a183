/* The command line's options. */
#pragma once

#include "archive/run.h"

typedef struct {
    char *base;
    char **base_headers;
    char **url_headers;
    char **schemes;
    char *rules_name;
    char *format_name;
    char *output;
    gboolean attachments;
    gboolean keep_dkim;
    gboolean strip_base;
    gboolean strict;
    gboolean json;
    gboolean in_place;
    gboolean dry_run;
    gboolean no_backup;
    gboolean verbose;
    gboolean quiet;
    gboolean help;
    gboolean version;
    int jobs;

    /* What settings_apply() makes of them: */
    BasemailRules rules;
    BasemailOptions *options;
    Run run;
} Settings;

/* Makes @context store the options @names, separated by spaces, in @settings. */
void settings_init(Settings *settings, GOptionContext *context, const char *names);
bool settings_apply(Settings *settings, GError **error);
void settings_clear(Settings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)
