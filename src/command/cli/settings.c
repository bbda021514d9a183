#include "cli/settings.h"

static Settings given = {.run.mutex = PTHREAD_MUTEX_INITIALIZER};

static bool parse_rules(const char *name, GError **error)
{
    static const char *const names[] = {
        [BASEMAIL_RULES_AUTO] = "auto",
        [BASEMAIL_RULES_RFC1808] = "rfc1808",
        [BASEMAIL_RULES_RFC3986] = "rfc3986",
    };

    for (given.rules = 0; given.rules < G_N_ELEMENTS(names); given.rules++) {
        if (g_ascii_strcasecmp(name, names[given.rules]) == 0)
            return true;
    }
    return option_reject(error, "--rules", name, "auto, rfc1808 or rfc3986");
}

static bool parse_format(const char *name, GError **error)
{
    static const struct {
        const char *name;
        Format format;
        const char *content_type;
    } formats[] = {
        {"auto", FORMAT_AUTO, NULL},          {"message", FORMAT_MESSAGE, NULL},
        {"mbox", FORMAT_MBOX, NULL},          {"html", FORMAT_DOCUMENT, "text/html"},
        {"css", FORMAT_DOCUMENT, "text/css"}, {"text", FORMAT_DOCUMENT, "text/plain"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(name, formats[i].name) == 0) {
            given.run.format = formats[i].format;
            given.content_type = formats[i].content_type;
            return true;
        }
    }
    return option_reject(error, "--format", name, "auto, message, mbox, html, css or text");
}

static bool parse_jobs(const char *count, GError **error)
{
    guint64 jobs = 0;

    if (!g_ascii_string_to_unsigned(count, 10, 1, G_MAXINT, &jobs, NULL))
        return option_reject(error, "-j", count, "1 or more");
    given.run.jobs = (unsigned)jobs;
    return true;
}

bool settings_parse_preference(const char *name, GError **error)
{
    given.prefers_plain = g_ascii_strcasecmp(name, "plain") == 0;
    return given.prefers_plain || g_ascii_strcasecmp(name, "html") == 0 ||
           option_reject(error, "--prefer", name, "html or plain");
}

static bool keep_dkim(G_GNUC_UNUSED const char *argument, G_GNUC_UNUSED GError **error)
{
    given.breaks_dkim = false;
    given.has_chosen_dkim = true;
    return true;
}

const Option rules_options[] = {
    {"rules", 0, "RULES", "auto, rfc1808 or rfc3986", .parse = parse_rules},
    {0},
};

const Option base_options[] = {
    {"base", 0, "URL", "The URL the message was retrieved from", .text = &given.base,
     .heading = "How mail is read"},
    {"base-header", 0, "NAME", "Take that URL from this header; repeatable",
     .texts = &given.base_headers},
    {"header", 0, "NAME", "One more header that holds a URL; repeatable",
     .texts = &given.url_headers},
    {"allow-scheme", 0, "NAME", "One more scheme a base may have; repeatable",
     .texts = &given.schemes},
    {"default-scheme", 0, "NAME", "The scheme for //host/path and www.host links",
     .text = &given.default_scheme},
    {"charset", 0, "NAME", "Read text in this charset, whatever it says", .text = &given.charset},
    {0},
};

const Option rewrite_options[] = {
    {"attachments", 0, NULL, "Rewrite attached files too", .flag = &given.attachments,
     .heading = "What a rewrite may change"},
    {"keep-dkim", 0, NULL, "Leave DKIM-signed messages alone, as by default", .parse = keep_dkim},
    {"no-keep-dkim", 0, NULL, "Rewrite them, which breaks their signatures",
     .flag = &given.breaks_dkim},
    {"strip-base", 0, NULL, "Remove the href of <base> once it is applied",
     .flag = &given.strip_base},
    {0},
};

const Option page_options[] = {
    {"no-headers", 0, NULL, "Leave the headers out of the page", .flag = &given.hides_headers,
     .heading = "What is shown"},
    {"prefer", 0, "html|plain", "Which alternative of a message to show",
     .parse = settings_parse_preference},
    {"remote", 0, NULL, "Let the page load images, styles and fonts", .flag = &given.loads_remote},
    {0},
};

const Option run_options[] = {
    {"format", 0, "FORMAT", "auto, message, mbox, html, css or text", .parse = parse_format,
     .heading = "Input and reporting"},
    {"strict", 0, NULL, "Exit 65 if a limit or fault left anything", .flag = &given.strict},
    {"jobs", 'j', "N", "Threads; one a core by default", .parse = parse_jobs},
    {"verbose", 'v', NULL, "Say more, and end with a summary", .flag = &given.verbose},
    {"quiet", 'q', NULL, "Print only errors", .flag = &given.quiet},
    {0},
};

static bool add_each(BasemailOptions *options, const GPtrArray *names,
                     gboolean (*add)(BasemailOptions *, const char *, GError **), GError **error)
{
    for (guint i = 0; names != NULL && i < names->len; i++) {
        if (!add(options, names->pdata[i], error))
            return false;
    }
    return true;
}

static bool configure(BasemailOptions *options, GError **error)
{
    basemail_options_set_rules(options, given.rules);
    basemail_options_set_attachments(options, given.attachments);
    basemail_options_set_keep_dkim(options, !given.breaks_dkim);
    basemail_options_set_strip_base(options, given.strip_base);
    target_options_apply(options);
    return basemail_options_set_base(options, given.base, error) &&
           basemail_options_set_default_scheme(options, given.default_scheme, error) &&
           basemail_options_set_charset(options, given.charset, error) &&
           add_each(options, given.base_headers, basemail_options_add_base_header, error) &&
           add_each(options, given.url_headers, basemail_options_add_url_header, error) &&
           add_each(options, given.schemes, basemail_options_allow_scheme, error);
}

/* A sender's odd label must not leave the reader with nothing. */
static void drop_unknown_charset(void)
{
    if (basemail_options_set_charset(given.options, given.charset, NULL))
        return;
    given.charset = NULL;
    given.ignores_charset = true;
}

Settings *settings_apply(bool serves_mailcap, GError **error)
{
    g_autoptr(Settings) settings = &given;
    Run *run = &settings->run;

    run->options = settings->options = basemail_options_new();
    run->document_options = settings->document_options = basemail_options_new();
    run->level = settings->quiet ? NOTICE_ERRORS : settings->verbose ? NOTICE_ALL : NOTICE_WARNINGS;
    basemail_options_set_content_type(settings->document_options, settings->content_type);
    if (serves_mailcap && settings->content_type != NULL)
        drop_unknown_charset();
    if (!configure(settings->options, error) || !configure(settings->document_options, error))
        return NULL;
    return g_steal_pointer(&settings);
}

void settings_free(Settings *settings)
{
    g_clear_pointer(&settings->options, basemail_options_unref);
    g_clear_pointer(&settings->document_options, basemail_options_unref);
    g_clear_pointer(&settings->run.backups, backup_set_free);
    g_clear_error(&settings->run.first_failure);
}

BasemailPageFlags settings_page_flags(const Settings *settings)
{
    return (settings->hides_headers ? BASEMAIL_PAGE_NO_HEADERS : BASEMAIL_PAGE_DEFAULT) |
           (settings->prefers_plain ? BASEMAIL_PAGE_PREFER_PLAIN : BASEMAIL_PAGE_DEFAULT) |
           (settings->loads_remote ? BASEMAIL_PAGE_REMOTE : BASEMAIL_PAGE_DEFAULT);
}

void settings_count_all(Settings *settings)
{
    basemail_options_set_count_all(settings->options, TRUE);
    basemail_options_set_count_all(settings->document_options, TRUE);
}
