#include "mime/parameter.h"

#include "bytes/search.h"
#include "mime/field.h"
#include "mime/gmime.h"

/* Mailers leave out the quotes around "----=_Part", so a bare value is more than a token. */
static Span take_value(Span *rest)
{
    const char *end = span_end(*rest);
    const char *start = skip_spaces(rest->data, end);
    const char *at = start;

    if (at < end && *at == '"') {
        at = field_skip_quoted(at, end);
    } else {
        while (at < end && !byte_is_one_of(*at, ";\r\n") &&
               !(*at == '(' && at > start && byte_is_blank(at[-1])))
            at++;
    }
    *rest = span_between(at, end);
    return span_trim_end(span_between(start, at));
}

static bool take_parameter(Span *rest, Span *name, Span *value)
{
    while (rest->length > 0) {
        *name = field_take_token(rest);
        if (name->length == 0) {
            *rest = span_skip(*rest, 1);
        } else if (field_take_delimiter(rest, '=')) {
            *value = take_value(rest);
            return true;
        }
    }
    return false;
}

static Span unquote(Span value)
{
    if (!span_starts(value, SPAN("\"")))
        return value;
    value = span_skip(value, 1);
    return span_ends(value, SPAN("\"")) ? span_head(value, value.length - 1) : value;
}

/*
 * GMime remembers every charset name it meets and is quadratic in "=?", so it is shown neither.
 * The parameters that matter here are ASCII.
 */
static void collect(GString *pieces, Span name, Span value)
{
    Span bare = unquote(value);
    const char *tick = memrchr(bare.data, '\'', bare.length);

    if (span_ends(name, SPAN("*")) && tick != NULL)
        value = span_between(tick + 1, span_end(bare));
    if (span_has_text(value, SPAN("=?")))
        return;
    g_string_append_printf(pieces, "%.*s=%.*s;", (int)name.length, name.data, (int)value.length,
                           value.data);
}

static char *decode(const char *pieces)
{
    gmime_start();

    g_autofree char *unfolded = g_mime_utils_header_unfold(pieces);
    GMimeParamList *list = g_mime_param_list_parse(NULL, unfolded);
    char *value = NULL;

    if (g_mime_param_list_length(list) > 0)
        value = g_strdup(g_mime_param_get_value(g_mime_param_list_get_parameter_at(list, 0)));
    g_object_unref(list);
    return value;
}

Span parameter_find(Span parameters, Span name, char **decoded)
{
    g_autoptr(GString) pieces = NULL;
    Span found;
    Span value;

    while (take_parameter(&parameters, &found, &value)) {
        bool whole = found.length == name.length;

        /* RFC 2231 spreads a value over "name*0", "name*1*" and so on. */
        if (!span_starts_nocase(found, name) || (!whole && found.data[name.length] != '*'))
            continue;
        if (whole && search_any(value.data, span_end(value), "\\\n") == span_end(value))
            return unquote(value);
        if (pieces == NULL)
            pieces = g_string_new(NULL);
        collect(pieces, found, value);
    }
    if (pieces != NULL)
        *decoded = decode(pieces->str);
    return *decoded != NULL ? span_of_string(*decoded) : SPAN("");
}
