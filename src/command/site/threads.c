#include "site/threads.h"

/* Disjoint sets of letters, by their date_index. The oldest of a set stands for it. */
static guint *sets_new(guint count)
{
    guint *sets = g_new(guint, count);

    for (guint i = 0; i < count; i++)
        sets[i] = i;
    return sets;
}

static guint sets_find(guint *sets, guint index)
{
    while (sets[index] != index)
        index = sets[index] = sets[sets[index]];
    return index;
}

/* False if the two were in one set already. */
static bool sets_join(guint *sets, const Letter *left, const Letter *right)
{
    guint one = sets_find(sets, left->date_index);
    guint other = sets_find(sets, right->date_index);

    sets[MAX(one, other)] = MIN(one, other);
    return one != other;
}

static const Identity *ancestry_of(const Letter *letter)
{
    return (const Identity *)letter_fact(letter, FACT_ANCESTRY).data;
}

static const Identity *id_of(const Letter *letter)
{
    return (const Identity *)span_end(letter_fact(letter, FACT_ANCESTRY)) - 1;
}

/* The letter that @table has for @id, which is @letter if it had none. */
static Letter *claim(GHashTable *table, const Identity *id, Letter *letter)
{
    Letter *first = g_hash_table_lookup(table, id);

    if (first == NULL)
        g_hash_table_insert(table, (void *)id, letter);
    return first != NULL ? first : letter;
}

static void find_parents(const GPtrArray *by_arrival, const GPtrArray *by_date, guint *threads)
{
    g_autoptr(GHashTable) holders = identity_table_new();
    g_autoptr(GHashTable) citers = identity_table_new(); /* of IDs that no letter has */
    g_autofree guint *trees = sets_new(by_date->len);    /* to keep loops from closing */

    for (guint i = 0; i < by_arrival->len; i++) {
        Letter *letter = by_arrival->pdata[i];

        sets_join(threads, letter, claim(holders, id_of(letter), letter));
    }
    /* The newest go first, so that a loop is broken at its oldest letter. */
    for (guint i = by_date->len; i-- > 0;) {
        Letter *letter = by_date->pdata[i];

        for (const Identity *id = id_of(letter); id > ancestry_of(letter);) {
            Letter *holder = g_hash_table_lookup(holders, --id);

            sets_join(threads, letter, holder != NULL ? holder : claim(citers, id, letter));
            if (holder != NULL && letter->parent == NULL && sets_join(trees, letter, holder))
                letter->parent = holder;
        }
    }
}

/* Adds @first, its later siblings, and all their replies. A thread may be too deep for recursion.
 */
static void add_thread(Letter *first, GPtrArray *order)
{
    for (Letter *letter = first; letter != NULL;) {
        letter->thread = first;
        letter->thread_index = order->len;
        letter->depth = letter->parent != NULL ? letter->parent->depth + 1 : 0;
        first->thread_size++;
        g_ptr_array_add(order, letter);
        if (letter->first_reply != NULL) {
            letter = letter->first_reply;
            continue;
        }
        while (letter->next_sibling == NULL && letter->parent != NULL)
            letter = letter->parent;
        letter = letter->next_sibling;
    }
}

GPtrArray *threads_build(const GPtrArray *by_arrival, const GPtrArray *by_date)
{
    GPtrArray *order = g_ptr_array_sized_new(by_date->len);
    g_autofree guint *threads = sets_new(by_date->len);
    g_autofree Letter **firsts = g_new0(Letter *, by_date->len); /* for each set */

    find_parents(by_arrival, by_date, threads);
    for (guint i = by_date->len; i-- > 0;) {
        Letter *letter = by_date->pdata[i];
        Letter **siblings =
            letter->parent != NULL ? &letter->parent->first_reply : &firsts[sets_find(threads, i)];

        letter->next_sibling = *siblings;
        *siblings = letter;
    }
    for (guint i = by_date->len; i-- > 0;)
        add_thread(g_steal_pointer(firsts + sets_find(threads, i)), order);
    return order;
}
