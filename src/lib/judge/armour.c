#include "judge/armour.h"

#include "bytes/search.h"

/* The first @marker that starts a line or, with @after_tag, follows a ">". */
static const char *find_marker(Span text, const char *at, Span marker, bool after_tag)
{
    const char *start = span_skip_bom(text).data;
    const char *end = span_end(text);

    while ((at = search_text(at, end, marker)) < end && at > start &&
           !byte_is_one_of(at[-1], after_tag ? "\n\r>" : "\n\r"))
        at += marker.length;
    return at;
}

/* A block that starts a line must end at the start of one: signed text may quote an end marker. */
NEVER_INLINE Span find_block(Span text, const char *from)
{
    const char *begin = find_marker(text, from, SPAN("-----BEGIN PGP "), true);
    bool after_tag = begin > text.data && begin[-1] == '>';

    return span_between(begin, find_marker(text, begin, SPAN("-----END PGP "), after_tag));
}

bool armour_covers(Armour *armour, Span part)
{
    if (armour->block.data == NULL)
        armour->block = find_block(armour->text, armour->text.data);
    while (span_end(armour->block) < part.data)
        armour->block = find_block(armour->text, span_end(armour->block));
    return armour->block.data < span_end(part);
}
