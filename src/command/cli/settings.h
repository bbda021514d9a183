/* The options that several commands share, and the Run that they set up. */
#pragma once

#include "cli/target-options.h"
#include "convert/run.h"

typedef struct {
    const char *base;
    GPtrArray *base_headers;
    GPtrArray *url_headers;
    GPtrArray *schemes;
    const char *default_scheme;
    const char *charset;
    BasemailRules rules;
    const char *content_type; /* of a bare document, or NULL */
    bool attachments;
    bool breaks_dkim;
    bool has_chosen_dkim;
    bool strip_base;
    bool hides_headers;
    bool prefers_plain;
    bool loads_remote;
    bool strict;
    bool verbose;
    bool quiet;

    /* What settings_apply() makes of them: */
    BasemailOptions *options;
    BasemailOptions *document_options;
    bool ignores_charset;
    Run run;
} Settings;

extern const Option rules_options[];
extern const Option base_options[];    /* where bases come from, and what holds URLs */
extern const Option rewrite_options[]; /* what a rewrite may change */
extern const Option page_options[];    /* what an HTML page shows and loads */
extern const Option run_options[];     /* the input's format, threads, and what is said */

/* What a Command takes if it can rewrite. */
#define MESSAGE_OPTIONS target_options, base_options, rules_options, rewrite_options, run_options

/* For a command that takes --prefer without the other options of a page. */
bool settings_parse_preference(const char *name, GError **error);

/* Call this once, after the options have been parsed. */
Settings *settings_apply(bool serves_mailcap, GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

BasemailPageFlags settings_page_flags(const Settings *settings);

/* Makes the run's counts include the links that have no base, which takes searching for them. */
void settings_count_all(Settings *settings);
