#include "scan/html/entities.h"

#include "bytes/search.h"
#include "charset/to-utf8.h"

#include <stdlib.h>

#define BEYOND_UNICODE 0x110000

/* Arrays rather than pointers spare the loader 4,000 relocations at every start. */
typedef struct {
    char name[sizeof "CounterClockwiseContourIntegral;"];
    char text[7];
} NamedEntity;

static const NamedEntity named_entities[] = {
#include "scan/html/entity-table.inc"
};

size_t code_point_write(gunichar code_point, char *out)
{
    bool valid = code_point != 0 && g_unichar_validate(code_point);

    return (size_t)g_unichar_to_utf8(valid ? code_point : 0xFFFD, out);
}

/* HTML reads the numbers of C1 controls as Windows-1252. */
static gunichar repair_control(gunichar code_point)
{
    return code_point < 0x100 ? charset_windows_1252((guchar)code_point) : code_point;
}

static Escape read_numeric(const char *start, const char *end, char *out)
{
    const char *at = start + 2;
    bool hex = at < end && byte_lower(*at) == 'x';
    const char *digits = hex ? at + 1 : at;
    gunichar value = 0;

    for (at = digits; at < end && (hex ? g_ascii_isxdigit(*at) : g_ascii_isdigit(*at)); at++)
        value = MIN(value * (hex ? 16 : 10) + (gunichar)g_ascii_xdigit_value(*at), BEYOND_UNICODE);
    if (at == digits)
        return escape_literal(start, out);
    if (at < end && *at == ';')
        at++;
    return (Escape){(size_t)(at - start), code_point_write(repair_control(value), out)};
}

static int compare_name(const void *key, const void *entry)
{
    const Span *name = key;
    const char *candidate = ((const NamedEntity *)entry)->name;
    int order = memcmp(name->data, candidate, name->length);

    return order != 0 || candidate[name->length] == '\0' ? order : -1;
}

/*
 * The standard takes the longest name that matches. But in an attribute a name with no semicolon
 * does not count before "=" or a letter or digit, so only the whole word can: "&order=" is text.
 */
static Escape read_named(const char *start, const char *end, char *out)
{
    const char *at = start + 1;

    while (at < end && g_ascii_isalnum(*at))
        at++;
    if (at < end && *at == '=')
        return escape_literal(start, out);

    Span name = span_between(start + 1, at < end && *at == ';' ? at + 1 : at);
    const NamedEntity *entity = NULL;

    if (name.length < sizeof entity->name)
        entity = bsearch(&name, named_entities, G_N_ELEMENTS(named_entities), sizeof *entity,
                         compare_name);
    if (entity == NULL)
        return escape_literal(start, out);
    memcpy(out, entity->text, sizeof entity->text);
    return (Escape){name.length + 1, strlen(entity->text)};
}

static Escape read_entity(const char *at, const char *end, char *out)
{
    return end - at > 1 && at[1] == '#' ? read_numeric(at, end, out) : read_named(at, end, out);
}

static const char *search_ampersand(const char *at, const char *end)
{
    return search_any(at, end, "&");
}

const EscapeSyntax entity_syntax = {search_ampersand, read_entity};
