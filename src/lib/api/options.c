/* Setting the options. */
#include "call/options.h"
#include "base/base.h"
#include "mime/field.h"
#include "scan/header.h"
#include "url/scheme.h"

/* The walk recurses, and must fit a 256 KiB stack. */
#define MOST_NESTING 200U
/* Offsets into a header have 32 bits. */
#define MOST_MESSAGE_SIZE ((gsize)2 << 30)

BasemailOptions *basemail_options_new(void)
{
    BasemailOptions *options = g_atomic_rc_box_new(BasemailOptions);

    *options = *options_or_defaults(NULL);
    return options;
}

BasemailOptions *basemail_options_ref(BasemailOptions *options)
{
    g_return_val_if_fail(options != NULL, NULL);

    return g_atomic_rc_box_acquire(options);
}

static void clear_options(void *data)
{
    BasemailOptions *options = data;

    g_free(options->base);
    g_free(options->content_type);
    g_free(options->default_scheme);
    g_clear_pointer(&options->cancellation.cancellable, options->cancellation.release);
    basemail_options_set_shown_link_func(options, NULL, NULL, NULL);
    g_clear_pointer(&options->base_headers, g_ptr_array_unref);
    g_clear_pointer(&options->url_headers, g_ptr_array_unref);
    g_clear_pointer(&options->schemes, g_ptr_array_unref);
    g_clear_pointer(&options->map, basemail_map_unref);
}

void basemail_options_unref(BasemailOptions *options)
{
    g_return_if_fail(options != NULL);

    g_atomic_rc_box_release_full(options, clear_options);
}

static gboolean reject(GError **error, const char *value, const char *why)
{
    g_set_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID, "'%s' %s", value, why);
    return FALSE;
}

gboolean basemail_options_set_base(BasemailOptions *options, const char *url, GError **error)
{
    g_return_val_if_fail(options != NULL, FALSE);

    Span text = span_trim(span_of_string(url != NULL ? url : ""));

    /* Feed readers and Archived-At hand URLs over in brackets. */
    if (span_starts(text, SPAN("<")))
        text = header_value_url(text, HEADER_URL).raw;
    if (text.length == 0) {
        g_clear_pointer(&options->base, g_free);
        return TRUE;
    }

    Span secret = url_user_info(url_split(text, URL_RFC1808).net_loc);
    g_autofree char *base =
        g_strdup_printf("%.*s%.*s", (int)(secret.data - text.data), text.data,
                        (int)(span_end(text) - span_end(secret)), span_end(secret));

    if (!base_is_well_formed(span_of_string(base)))
        return reject(error, base, "cannot be a base; it needs the form scheme://host/path");
    g_free(options->base);
    options->base = g_steal_pointer(&base);
    return TRUE;
}

void basemail_options_set_content_type(BasemailOptions *options, const char *content_type)
{
    g_return_if_fail(options != NULL);

    g_free(options->content_type);
    options->content_type = g_strdup(content_type);
}

gboolean basemail_options_set_charset(BasemailOptions *options, const char *name, GError **error)
{
    g_return_val_if_fail(options != NULL, FALSE);

    Span label = span_trim(span_of_string(name != NULL ? name : ""));
    const Charset *charset = charset_by_label(label);

    /* Mail programs pass on what a part says, which may be that it does not know (RFC 1428). */
    if (charset == NULL && label.length > 0 &&
        !span_in_list_nocase(label, "unknown-8bit unknown x-unknown default default_charset"))
        return reject(error, name, "is not a known charset");
    options->charset = charset;
    return TRUE;
}

void basemail_options_set_shown_link_func(BasemailOptions *options, BasemailReplaceFunc replace,
                                          gpointer user_data, GDestroyNotify destroy)
{
    g_return_if_fail(options != NULL);

    LinkHook old = options->link_hook;

    options->link_hook = (LinkHook){replace, user_data, destroy};
    if (old.release != NULL)
        old.release(old.data);
}

static gboolean add_name(GPtrArray **names, Span name)
{
    if (*names == NULL)
        *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(*names, g_ascii_strdown(name.data, (gssize)name.length));
    return TRUE;
}

/* Header names and schemes are often written with their colon. */
static Span drop_colon(const char *text)
{
    Span name = span_of_string(text);

    return span_ends(name, SPAN(":")) ? span_head(name, name.length - 1) : name;
}

static gboolean add_header(GPtrArray **names, const char *text, GError **error)
{
    Span name = drop_colon(text);
    g_autofree char *field = g_strconcat(text, ":", NULL);

    if (name.length == 0 || field_name(span_of_string(field)).length != name.length)
        return reject(error, text, "is not a header name");
    return add_name(names, name);
}

gboolean basemail_options_add_base_header(BasemailOptions *options, const char *name,
                                          GError **error)
{
    g_return_val_if_fail(options != NULL && name != NULL, FALSE);

    return add_header(&options->base_headers, name, error);
}

gboolean basemail_options_add_url_header(BasemailOptions *options, const char *name, GError **error)
{
    g_return_val_if_fail(options != NULL && name != NULL, FALSE);

    if (header_is_untouchable(drop_colon(name)))
        return reject(error, name, "is a header that is never rewritten");
    return add_header(&options->url_headers, name, error);
}

static gboolean check_scheme(const char *name, GError **error)
{
    Span scheme = drop_colon(name);
    g_autofree char *url = g_strconcat(name, ":", NULL);

    if (scheme.length == 0 || scheme_name(span_of_string(url)).length != scheme.length)
        return reject(error, name, "is not a scheme name");
    if (scheme_find(scheme)->class == SCHEME_SCRIPT)
        return reject(error, name, "is never allowed: it would turn links into code");
    return TRUE;
}

gboolean basemail_options_allow_scheme(BasemailOptions *options, const char *name, GError **error)
{
    g_return_val_if_fail(options != NULL && name != NULL, FALSE);

    return check_scheme(name, error) && add_name(&options->schemes, drop_colon(name));
}

gboolean basemail_options_set_default_scheme(BasemailOptions *options, const char *name,
                                             GError **error)
{
    g_return_val_if_fail(options != NULL, FALSE);

    if (name != NULL && !check_scheme(name, error))
        return FALSE;
    if (name != NULL && !g_ascii_isalpha(*name))
        return reject(error, name, "is not a scheme name");
    g_free(options->default_scheme);
    options->default_scheme =
        name != NULL ? g_ascii_strdown(name, (gssize)drop_colon(name).length) : NULL;
    return TRUE;
}

void basemail_options_set_rules(BasemailOptions *options, BasemailRules rules)
{
    g_return_if_fail(options != NULL);

    options->rules = rules;
}

void basemail_options_set_attachments(BasemailOptions *options, gboolean rewrite)
{
    g_return_if_fail(options != NULL);

    options->attachments = rewrite;
}

void basemail_options_set_keep_dkim(BasemailOptions *options, gboolean keep)
{
    g_return_if_fail(options != NULL);

    options->keep_dkim = keep;
}

void basemail_options_set_strip_base(BasemailOptions *options, gboolean strip)
{
    g_return_if_fail(options != NULL);

    options->strip_base = strip;
}

void basemail_options_set_count_all(BasemailOptions *options, gboolean count)
{
    g_return_if_fail(options != NULL);

    options->count_all = count;
}

void basemail_options_get_limits(const BasemailOptions *options, BasemailLimits *limits)
{
    g_return_if_fail(limits != NULL);

    *limits = options_or_defaults(options)->limits;
}

void basemail_options_set_limits(BasemailOptions *options, const BasemailLimits *limits)
{
    g_return_if_fail(options != NULL && limits != NULL);

    options->limits = *limits;
    options->limits.nesting = MIN(limits->nesting, MOST_NESTING);
    options->limits.message_size = MIN(limits->message_size, MOST_MESSAGE_SIZE);
}
