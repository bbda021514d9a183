#include "scan/html/entities.h"

#include "bytes/search.h"
#include "charset/to-utf8.h"

#define BEYOND_UNICODE 0x110000

/* Arrays rather than pointers spare the loader 4,000 relocations at every start. */
typedef struct {
    char name[sizeof "CounterClockwiseContourIntegral;"];
    char text[7];
    guint8 name_length;
    guint8 text_length;
} NamedEntity;

/* It has named_entities, and entity_slots: an open hash table of one more than each index. */
#include "scan/html/entity-table.inc"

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

static const NamedEntity *find_named(Span name)
{
    guint32 hash = 0;

    for (size_t i = 0; i < name.length; i++)
        hash = (hash + (guchar)name.data[i]) * 0x9E3779B1U;
    for (size_t slot = hash >> (32 - ENTITY_SLOT_BITS); entity_slots[slot] != 0; slot++) {
        const NamedEntity *entity = &named_entities[entity_slots[slot] - 1];

        if (span_equal(name, (Span){entity->name, entity->name_length}))
            return entity;
    }
    return NULL;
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
    const NamedEntity *entity = name.length < sizeof entity->name ? find_named(name) : NULL;

    if (entity == NULL)
        return escape_literal(start, out);
    memcpy(out, entity->text, sizeof entity->text);
    return (Escape){name.length + 1, entity->text_length};
}

static Escape read_entity(const char *at, const char *end, char *out)
{
    /* Nearly every one in a URL is this. */
    if (span_starts(span_between(at, end), SPAN("&amp;")))
        return (Escape){strlen("&amp;"), escape_literal(at, out).produced};
    return end - at > 1 && at[1] == '#' ? read_numeric(at, end, out) : read_named(at, end, out);
}

static const char *search_ampersand(const char *at, const char *end)
{
    return search_any(at, end, "&");
}

const EscapeSyntax entity_syntax = {search_ampersand, read_entity};
