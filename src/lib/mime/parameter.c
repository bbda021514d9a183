#include "mime/parameter.h"

#include "bytes/search.h"
#include "charset/to-utf8.h"
#include "mime/encoded-words.h"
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

/* GMime remembers every charset name that it meets, so it is shown only those of our table. */
static void append_charset(GString *pieces, Span label)
{
    const Charset *charset = charset_by_label(label);

    if (charset == NULL)
        charset = charset_utf8();
    charset_keep_loaded(charset);
    g_string_append_printf(pieces, "%s''", charset->name);
}

static void collect(GString *pieces, Span name, Span value)
{
    Span bare = unquote(value);
    const char *tick = memrchr(bare.data, '\'', bare.length);

    g_string_append_printf(pieces, "%.*s=", (int)name.length, name.data);
    if (span_ends(name, SPAN("*")) && tick != NULL) {
        append_charset(pieces, span_between(bare.data, search_byte(bare.data, tick, '\'')));
        value = span_between(tick + 1, span_end(bare));
    }
    g_string_append_printf(pieces, "%.*s;", (int)value.length, value.data);
}

/* GMime takes quadratic time on some encoded-words, so it gets "=\1" for each "=?". */
static char *decode(GString *pieces)
{
    for (char *at = pieces->str; (at = strstr(at, "=?")) != NULL;)
        *++at = '\1';

    g_autofree char *unfolded = GMIME(g_mime_utils_header_unfold)(pieces->str);
    GMimeParamList *list = GMIME(g_mime_param_list_parse)(NULL, unfolded);
    char *value = NULL;

    if (list->array->len > 0)
        value = g_strdup(((GMimeParam *)g_ptr_array_index(list->array, 0))->value);
    GMIME(g_object_unref)(list);
    return value != NULL ? g_strdelimit(value, "\1", '?') : NULL;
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
        if (whole && pieces == NULL &&
            search_any(value.data, span_end(value), "\\\n") == span_end(value))
            return unquote(value);
        if (pieces == NULL)
            pieces = g_string_new(NULL);
        collect(pieces, found, value);
    }
    if (pieces != NULL)
        *decoded = decode(pieces);
    return *decoded != NULL ? span_of_string(*decoded) : SPAN("");
}

bool parameter_is_one_of(Span parameters, Span name, const char *words)
{
    g_autofree char *decoded = NULL;

    return span_in_list_nocase(parameter_find(parameters, name, &decoded), words);
}

static void append_text(Span parameters, Span name, Buffer *out)
{
    g_autofree char *decoded = NULL;

    words_decode_text(parameter_find(parameters, name, &decoded), out);
}

void parameters_append_file_name(const Entity *entity, Buffer *out)
{
    size_t start = out->length;
    Span parameters;

    entity_disposition(entity, &parameters);
    append_text(parameters, SPAN("filename"), out);
    if (out->length == start)
        append_text(entity->parameters, SPAN("name"), out);
}
