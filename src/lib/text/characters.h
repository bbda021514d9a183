/* What a character does on a terminal, and how much room it takes there. */
#pragma once

#include "bytes/span.h"

#define REPLACEMENT_CHARACTER 0xFFFD

typedef enum {
    CHARACTER_VISIBLE,
    CHARACTER_SPACE,       /* white space that HTML collapses */
    CHARACTER_FIXED_SPACE, /* any other blank, such as a no-break space */
    CHARACTER_JOINING,     /* it changes the character before it, and is nothing by itself */
    CHARACTER_IGNORED,     /* it shows nothing, or it reorders the text around it */
    CHARACTER_CONTROL,     /* or a byte that is not UTF-8 */
} CharacterKind;

typedef struct {
    gunichar code;
    guint8 length;
    guint8 columns;
    CharacterKind kind;
} Character;

Character character_read_unusual(const char *at, const char *end);

static inline Character character_read(const char *at, const char *end)
{
    if (LIKELY(*at > ' ' && *at < 0x7F))
        return (Character){(gunichar)*at, 1, 1, CHARACTER_VISIBLE};
    return character_read_unusual(at, end);
}
