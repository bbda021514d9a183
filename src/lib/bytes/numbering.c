#include "bytes/numbering.h"

/*
 * A string, and the fork that was made when it came. It lies somewhere below that fork. A branch
 * is the number of an entry for its fork, or the negative of that for its string.
 */
typedef struct {
    guint32 end; /* of the string, in the text */
    guint32 position;
    guint32 bit;
    gint32 branches[2];
} Entry;

Numbering numbering_new(Memory *memory)
{
    return (Numbering){buffer_new(memory), buffer_new(memory), 0};
}

void numbering_clear(Numbering *numbering)
{
    buffer_clear(&numbering->entries);
    buffer_clear(&numbering->text);
    numbering->root = 0;
}

guint32 numbering_count(const Numbering *numbering)
{
    return (guint32)BUFFER_COUNT(&numbering->entries, Entry);
}

static Entry *entry_of(const Numbering *numbering, gint32 branch)
{
    return BUFFER_ITEMS(&numbering->entries, Entry) + ABS(branch) - 1;
}

Span numbering_get(const Numbering *numbering, guint32 number)
{
    const Entry *entry = entry_of(numbering, (gint32)number);

    return span_skip(span_head(buffer_span(&numbering->text), entry->end),
                     number > 1 ? entry[-1].end : 0);
}

/* A ninth bit tells any byte from the end of the string. */
static guint32 symbol_at(Span string, size_t position)
{
    return position < string.length ? 0x100U | (guchar)string.data[position] : 0;
}

static gint32 *branch_for(Entry *fork, Span string)
{
    return &fork->branches[(symbol_at(string, fork->position) & fork->bit) != 0];
}

/* The number of a string that starts as much like @string as any. There must be one. */
static guint32 find_nearest(const Numbering *numbering, Span string)
{
    gint32 branch = numbering->root;

    while (branch > 0 && entry_of(numbering, branch)->position <= string.length)
        branch = *branch_for(entry_of(numbering, branch), string);
    return (guint32)ABS(branch);
}

guint32 numbering_find(const Numbering *numbering, Span string)
{
    guint32 nearest = numbering->root != 0 ? find_nearest(numbering, string) : 0;

    return nearest > 0 && span_equal(numbering_get(numbering, nearest), string) ? nearest : 0;
}

static void insert_fork(Numbering *numbering, gint32 number, Span string, Span nearest)
{
    Entry *fork = entry_of(numbering, number);
    gint32 *branch = &numbering->root;
    guint32 difference;

    while ((difference = symbol_at(string, fork->position) ^ symbol_at(nearest, fork->position)) ==
           0)
        fork->position++;
    fork->bit = 1U << (g_bit_storage(difference) - 1);
    while (*branch > 0) {
        Entry *above = entry_of(numbering, *branch);

        if (above->position != fork->position ? above->position > fork->position
                                              : above->bit < fork->bit)
            break;
        branch = branch_for(above, string);
    }
    fork->branches[0] = fork->branches[1] = *branch;
    *branch_for(fork, string) = -number;
    *branch = number;
}

guint32 numbering_add(Numbering *numbering, Span string)
{
    guint32 nearest = numbering->root != 0 ? find_nearest(numbering, string) : 0;

    if (nearest > 0 && span_equal(numbering_get(numbering, nearest), string))
        return nearest;
    if (numbering->text.length + string.length > G_MAXINT32 ||
        buffer_reserve(&numbering->text, string.length) == NULL ||
        buffer_reserve(&numbering->entries, sizeof(Entry)) == NULL)
        return 0;
    buffer_append(&numbering->text, string);

    Entry entry = {.end = (guint32)numbering->text.length};
    BUFFER_PUSH(&numbering->entries, entry);

    guint32 number = numbering_count(numbering);
    if (nearest == 0)
        numbering->root = -1;
    else
        insert_fork(numbering, (gint32)number, string, numbering_get(numbering, nearest));
    return number;
}
