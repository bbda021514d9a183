#include "mime/parameter.h"

#include "bytes/search.h"
#include "charset/to-utf8.h"
#include "mime/encoded-words.h"
#include "mime/field.h"

/* Mailers leave out the quotes around "----=_Part", so a bare value is more than a token. */
static Span take_value(Span *rest)
{
    const char *end = span_end(*rest);
    const char *start = skip_spaces(rest->data, end);
    const char *at = start;

    if (at < end && *at == '"') {
        at = field_skip_quoted(at, end);
    } else {
        while ((at = search_any(at, end, ";\r\n(")) < end && *at == '(' &&
               !(at > start && byte_is_blank(at[-1])))
            at++;
    }
    *rest = span_between(at, end);
    return span_trim_end(span_between(start, at));
}

static bool take_parameter(Span *rest, Span *name, Span *value)
{
    while (rest->length > 0) {
        *rest = span_skip(*rest, *rest->data == ';' ? 1 : 0);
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

/* One piece of a value that RFC 2231 spreads over "name*0", "name*1*" and so on. */
typedef struct {
    guint64 number;
    bool is_encoded;
    Span value;
} Section;

/* By their numbers, and then as they were written. */
static int compare_sections(const void *left_section, const void *right_section)
{
    const Section *left = left_section;
    const Section *right = right_section;

    if (left->number != right->number)
        return left->number < right->number ? -1 : 1;
    return left->value.data < right->value.data ? -1 : 1;
}

static bool names_section(Span found, Span name)
{
    return found.length > name.length && found.data[name.length] == '*' &&
           span_starts_nocase(found, name);
}

static void collect_sections(Span parameters, Span name, GArray *sections)
{
    for (Span found, value; take_parameter(&parameters, &found, &value);) {
        Section section = {0, span_ends(found, SPAN("*")), value};

        if (!names_section(found, name))
            continue;
        for (size_t i = name.length + 1; i < found.length && g_ascii_isdigit(found.data[i]); i++)
            section.number = section.number * 10 + (guint64)(found.data[i] - '0');
        g_array_append_val(sections, section);
    }
    g_array_sort(sections, compare_sections);
}

/* Windows programs quote a path as it is, so in a file name only some backslashes are escapes. */
NEVER_INLINE void append_unquoted(Span value, bool is_file_name, GString *out)
{
    bool is_quoted = span_starts(value, SPAN("\""));
    Span bare = unquote(value);

    for (const char *at = bare.data, *end = span_end(bare); at < end; at++) {
        if (is_quoted && *at == '\\' && at + 1 < end &&
            (!is_file_name || byte_is_one_of(at[1], "\"\\")))
            at++;
        if (!byte_is_one_of(*at, "\r\n"))
            g_string_append_c(out, *at);
    }
}

static void append_unescaped(Span text, GString *out)
{
    for (const char *at = text.data, *end = span_end(text); at < end; at++) {
        char byte = *at;

        if (byte == '%' && end - at > 2 && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            byte = (char)(g_ascii_xdigit_value(at[1]) << 4 | g_ascii_xdigit_value(at[2]));
            at += 2;
        }
        g_string_append_c(out, byte);
    }
}

/* Takes "charset'language'" off the first section. Any later apostrophe is text. */
static const Charset *take_charset(Span *value)
{
    const char *end = span_end(*value);
    const char *first = search_byte(value->data, end, '\'');
    const char *second = first < end ? search_byte(first + 1, end, '\'') : end;
    Span label = span_between(value->data, first);

    if (second == end)
        return NULL;
    *value = span_between(second + 1, end);
    return charset_by_label(label);
}

/*
 * Appends the bytes that the sections of @name make, and returns their charset or NULL. A character
 * may be split between two. The limit on a header field keeps all this small.
 */
NEVER_INLINE const Charset *append_sections(Span parameters, Span name, GString *out)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Section));
    const Charset *charset = NULL;

    collect_sections(parameters, name, list);
    for (guint i = 0; i < list->len; i++) {
        const Section *section = &g_array_index(list, Section, i);
        Span bare = unquote(section->value);

        if (i > 0 && section->number == section[-1].number)
            continue;
        if (i == 0 && section->is_encoded)
            charset = take_charset(&bare);
        if (section->is_encoded)
            append_unescaped(bare, out);
        else
            append_unquoted(section->value, false, out);
    }
    return charset;
}

/* The value as it is written; its data is NULL if there is none. */
static Span find_plain(Span parameters, Span name, bool *follows_section)
{
    for (Span found, value; take_parameter(&parameters, &found, &value);) {
        if (span_equal_nocase(found, name))
            return value;
        *follows_section |= names_section(found, name);
    }
    return (Span){NULL, 0};
}

Span parameter_find(Span parameters, Span name, char **decoded)
{
    bool has_sections = false;
    Span value = find_plain(parameters, name, &has_sections);

    if (!has_sections && value.data == NULL)
        return SPAN("");
    if (!has_sections && search_any(value.data, span_end(value), "\\\n") == span_end(value))
        return unquote(value);

    GString *text = g_string_new(NULL);
    if (has_sections)
        append_sections(parameters, name, text);
    else
        append_unquoted(value, false, text);
    *decoded = g_string_free(text, FALSE);
    return span_of_string(*decoded);
}

bool parameter_is_one_of(Span parameters, Span name, const char *words)
{
    g_autofree char *decoded = NULL;

    return span_in_list_nocase(parameter_find(parameters, name, &decoded), words);
}

FLATTENED const Charset *parameters_charset(Span parameters)
{
    g_autofree char *decoded = NULL;

    return charset_by_label(parameter_find(parameters, SPAN("charset"), &decoded));
}

static const Charset *find_charset(const Entity *top)
{
    for (size_t i = 0; i <= MIN(top->descendants, DECLARING_ENTITIES); i++) {
        const Charset *charset = parameters_charset(top[i].parameters);

        if (charset != NULL && charset->family != CHARSET_UNDECLARED)
            return charset;
    }
    return NULL;
}

const Charset *parameters_declared_charset(const Entity *entity)
{
    const Charset *charset = find_charset(entity);

    if (charset != NULL || entity->is_message)
        return charset;
    while (!entity->is_message && entity->parent != NULL)
        entity = entity->parent;
    return find_charset(entity);
}

/* A sender who writes both means the plain parameter for readers that know no sections. */
static void append_name(Span parameters, Span name, Buffer *out)
{
    if (search_text_nocase(parameters.data, span_end(parameters), name) == span_end(parameters))
        return;

    Span plain = find_plain(parameters, name, &(bool){false});
    g_autoptr(GString) bytes = g_string_new(NULL);
    const Charset *charset = append_sections(parameters, name, bytes);

    if (bytes->len == 0 && plain.data != NULL) {
        append_unquoted(plain, true, bytes);
        charset = NULL;
    }
    if (charset != NULL)
        charset_append_utf8(out, charset, (Span){bytes->str, bytes->len});
    else
        buffer_append(out, (Span){bytes->str, bytes->len});
}

/* RFC 2047 forbids encoded-words in a parameter, but Outlook and Gmail write names so. */
void parameters_append_file_name(const Entity *entity, Buffer *out)
{
    g_auto(Buffer) name = buffer_new(out->memory);
    Span parameters;

    entity_disposition(entity, &parameters);
    append_name(parameters, SPAN("filename"), &name);
    if (name.length == 0)
        append_name(entity->parameters, SPAN("name"), &name);

    if (name.length == 0)
        return;

    Span text = buffer_span(&name);
    words_decode_text_in(
        text, words_need_charset(text) ? parameters_declared_charset(entity) : NULL, out);
}
