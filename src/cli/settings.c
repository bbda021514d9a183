#include "cli/settings.h"

#include "cli/status.h"

#define MOST_JOBS 256
#define JOBS_UNSET G_MININT

/* Strings are taken as file names, the one kind that GLib does not convert from the locale. */
#define STRING G_OPTION_ARG_FILENAME
#define STRINGS G_OPTION_ARG_FILENAME_ARRAY
#define FLAG G_OPTION_ARG_NONE

static const char *const rule_names[] = {
    [BASEMAIL_RULES_AUTO] = "auto",
    [BASEMAIL_RULES_RFC1808] = "rfc1808",
    [BASEMAIL_RULES_RFC3986] = "rfc3986",
};

static const struct {
    const char *name;
    Format format;
    const char *content_type;
} formats[] = {
    {"auto", FORMAT_AUTO, NULL},        {"message", FORMAT_SINGLE, NULL},
    {"mbox", FORMAT_MBOX, NULL},        {"html", FORMAT_SINGLE, "text/html"},
    {"css", FORMAT_SINGLE, "text/css"}, {"text", FORMAT_SINGLE, "text/plain"},
};

void settings_init(Settings *settings, GOptionContext *context, const char *names)
{
    const GOptionEntry entries[] = {
        {"base", 0, 0, STRING, &settings->base, "The URL the message was retrieved from", "URL"},
        {"base-header", 0, 0, STRINGS, &settings->base_headers,
         "Take that URL from this header; repeatable", "NAME"},
        {"rules", 0, 0, STRING, &settings->rules_name, "auto, rfc1808 or rfc3986", "RULES"},
        {"format", 0, 0, STRING, &settings->format_name, "auto, message, mbox, html, css or text",
         "FORMAT"},
        {"header", 0, 0, STRINGS, &settings->url_headers,
         "One more header that holds a URL; repeatable", "NAME"},
        {"allow-scheme", 0, 0, STRINGS, &settings->schemes,
         "One more scheme a base may have; repeatable", "NAME"},
        {"attachments", 0, 0, FLAG, &settings->attachments, "Rewrite attached files too", NULL},
        {"keep-dkim", 0, 0, FLAG, &settings->keep_dkim, "Leave DKIM-signed messages alone", NULL},
        {"strip-base", 0, 0, FLAG, &settings->strip_base,
         "Remove the href of <base> once it is applied", NULL},
        {"strict", 0, 0, FLAG, &settings->strict, "Exit 65 if a limit or fault left a link", NULL},
        {"output", 'o', 0, STRING, &settings->output, "Replace FILE atomically", "FILE"},
        {"in-place", 0, 0, FLAG, &settings->in_place, "Replace the files that change", NULL},
        {"no-backup", 0, 0, FLAG, &settings->no_backup, "Do not keep them as PATH.orig", NULL},
        {"dry-run", 0, 0, FLAG, &settings->dry_run, "Only count what would change", NULL},
        {"json", 0, 0, FLAG, &settings->json, "Print JSON", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &settings->jobs, "Threads; one a core by default", "N"},
        {"verbose", 'v', 0, FLAG, &settings->verbose, "End with a summary", NULL},
        {"quiet", 'q', 0, FLAG, &settings->quiet, "Print only errors", NULL},
        {"help", 'h', 0, FLAG, &settings->help, "Print this help", NULL},
        {"version", 0, 0, FLAG, &settings->version, "Print the version", NULL},
    };
    GOptionEntry taken[G_N_ELEMENTS(entries) + 1] = {0};
    size_t count = 0;

    *settings = (Settings){.jobs = JOBS_UNSET, .run.mutex = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        Span name = span_of_string(entries[i].long_name);

        if (span_in_list_nocase(name, names) || span_in_list_nocase(name, "help version"))
            taken[count++] = entries[i];
    }
    g_option_context_add_main_entries(context, taken, NULL);
}

static bool reject(GError **error, const char *option, const char *value, const char *choices)
{
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s is %s, not '%s'", option,
                choices, value);
    return false;
}

static bool apply_rules(Settings *settings, GError **error)
{
    const char *name = settings->rules_name != NULL ? settings->rules_name : "auto";

    for (settings->rules = 0; settings->rules < G_N_ELEMENTS(rule_names); settings->rules++) {
        if (g_ascii_strcasecmp(name, rule_names[settings->rules]) == 0) {
            basemail_options_set_rules(settings->options, settings->rules);
            return true;
        }
    }
    return reject(error, "--rules", name, "auto, rfc1808 or rfc3986");
}

static bool apply_format(Settings *settings, GError **error)
{
    const char *name = settings->format_name != NULL ? settings->format_name : "auto";

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(name, formats[i].name) == 0) {
            settings->run.format = formats[i].format;
            basemail_options_set_content_type(settings->options, formats[i].content_type);
            return true;
        }
    }
    return reject(error, "--format", name, "auto, message, mbox, html, css or text");
}

static bool apply_jobs(Settings *settings, GError **error)
{
    if (settings->jobs == JOBS_UNSET)
        settings->jobs = (int)g_get_num_processors();
    if (settings->jobs < 1) {
        g_autofree char *value = g_strdup_printf("%d", settings->jobs);

        return reject(error, "-j", value, "1 or more");
    }
    settings->run.jobs = (unsigned)MIN(settings->jobs, MOST_JOBS);
    return true;
}

static bool add_each(BasemailOptions *options, char **names,
                     gboolean (*add)(BasemailOptions *, const char *, GError **), GError **error)
{
    for (; names != NULL && *names != NULL; names++) {
        if (!add(options, *names, error))
            return false;
    }
    return true;
}

static void print_notice(G_GNUC_UNUSED const Run *run, const char *text)
{
    complain("%s", text);
}

bool settings_apply(Settings *settings, GError **error)
{
    BasemailOptions *options = basemail_options_new();

    settings->options = options;
    settings->run.options = options;
    settings->run.backups = !settings->no_backup;
    settings->run.quiet = settings->quiet;
    settings->run.notice = print_notice;
    basemail_options_set_attachments(options, settings->attachments);
    basemail_options_set_keep_dkim(options, settings->keep_dkim);
    basemail_options_set_strip_base(options, settings->strip_base);
    return apply_rules(settings, error) && apply_format(settings, error) &&
           apply_jobs(settings, error) &&
           basemail_options_set_base(options, settings->base, error) &&
           add_each(options, settings->base_headers, basemail_options_add_base_header, error) &&
           add_each(options, settings->url_headers, basemail_options_add_url_header, error) &&
           add_each(options, settings->schemes, basemail_options_allow_scheme, error);
}

void settings_clear(Settings *settings)
{
    g_free(settings->base);
    g_strfreev(settings->base_headers);
    g_strfreev(settings->url_headers);
    g_strfreev(settings->schemes);
    g_free(settings->rules_name);
    g_free(settings->format_name);
    g_free(settings->output);
    g_clear_pointer(&settings->options, basemail_options_unref);
    g_clear_error(&settings->run.first_failure);
}
