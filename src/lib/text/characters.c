#include "text/characters.h"

/* The characters whose general category does not say how they look. */
static const struct {
    gunichar first;
    gunichar last;
    CharacterKind kind;
} exceptions[] = {
    {0x034F, 0x034F, CHARACTER_IGNORED},     /* grapheme joiner, the usual padding of a preheader */
    {0x0600, 0x0605, CHARACTER_VISIBLE},     /* Arabic number signs */
    {0x06DD, 0x06DD, CHARACTER_VISIBLE},     /* Arabic end of ayah */
    {0x115F, 0x1160, CHARACTER_IGNORED},     /* Hangul fillers */
    {0x200C, 0x200D, CHARACTER_JOINING},     /* Persian, Indic scripts and emoji need these */
    {0x2065, 0x2065, CHARACTER_IGNORED},     /* reserved as invisible */
    {0x2800, 0x2800, CHARACTER_FIXED_SPACE}, /* blank Braille pattern */
    {0x3164, 0x3164, CHARACTER_FIXED_SPACE}, /* Hangul filler */
    {0xFFA0, 0xFFA0, CHARACTER_FIXED_SPACE}, /* the same at half width */
    {0xFFF0, 0xFFFC, CHARACTER_IGNORED},     /* annotations, and the stand-in for an object */
    {0xFFFE, 0xFFFF, CHARACTER_CONTROL},     /* no characters; libunibreak 1.1 aborts on the last */
    {0x1D159, 0x1D159, CHARACTER_IGNORED},   /* null notehead */
    {0xE0000, 0xE00FF, CHARACTER_IGNORED},   /* tags */
    {0xE01F0, 0xE0FFF, CHARACTER_IGNORED},   /* reserved as invisible */
};

static CharacterKind kind_of(gunichar code)
{
    for (size_t i = 0; i < G_N_ELEMENTS(exceptions) && code >= exceptions[i].first; i++) {
        if (code <= exceptions[i].last)
            return exceptions[i].kind;
    }
    switch (g_unichar_type(code)) {
    case G_UNICODE_CONTROL:
        return CHARACTER_CONTROL;
    case G_UNICODE_FORMAT:
        return CHARACTER_IGNORED;
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return CHARACTER_SPACE;
    case G_UNICODE_SPACE_SEPARATOR:
        return CHARACTER_FIXED_SPACE;
    default:
        return g_unichar_iszerowidth(code) ? CHARACTER_JOINING : CHARACTER_VISIBLE;
    }
}

Character character_read_unusual(const char *at, const char *end)
{
    if (byte_is_space(*at))
        return (Character){(gunichar)*at, 1, 1, CHARACTER_SPACE};
    if (*at == '\0')
        return (Character){0, 1, 0, CHARACTER_IGNORED};

    gunichar code = g_utf8_get_char_validated(at, end - at);
    if (!g_unichar_validate(code))
        return (Character){REPLACEMENT_CHARACTER, 1, 1, CHARACTER_CONTROL};

    Character character = {code, (guint8)(g_utf8_next_char(at) - at), 0, kind_of(code)};
    if (character.kind != CHARACTER_JOINING && character.kind != CHARACTER_IGNORED)
        character.columns = g_unichar_iswide(code) ? 2 : 1;
    return character;
}
