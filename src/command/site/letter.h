/* A letter is a message as a site knows it: one page, however many copies the archive has. */
#pragma once

#include "site/facts.h"

/* What a list needs of each of its rows, which are letters or other lists. */
typedef struct {
    Identity name;
    guint64 signature; /* of all that the row shows */
} ListRow;

typedef struct Letter Letter;

struct Letter {
    ListRow row; /* its name is that of its page */

    /* What the manifest keeps: */
    Span aliases; /* other identities that are this message, as before or after a conversion */
    Facts facts;
    Span folders;    /* names, each followed by a tab */
    guint64 edition; /* for the version, the options and the copy that made its page */
    guint64 frame;   /* the signature of the navigation on its page */
    guint64 outline;
    guint64 slot;
    bool is_incomplete;

    /* What this run has found: */
    bool has_file;
    bool is_in_source;
    guint64 spool_edition;
    guint64 spool_offset;
    size_t spool_length; /* 0 unless its page has been made anew */

    /* Its place among the others: */
    bool is_sent;
    bool has_sender_list;
    guint date_index;   /* oldest first */
    guint thread_index; /* in the list by thread */
    guint thread_size;  /* only in the first of a thread */
    guint depth;
    Letter *thread; /* the first of it */
    Letter *parent;
    Letter *first_reply;
    Letter *next_sibling;
};

static inline Span letter_fact(const Letter *letter, Fact fact)
{
    return facts_get(&letter->facts, fact);
}

/* Makes @letter what @table has for its name and for each of its aliases. */
static inline void letter_enter(Letter *letter, GHashTable *table)
{
    g_hash_table_insert(table, &letter->row.name, letter);
    for (size_t at = 0; at < letter->aliases.length; at += sizeof(Identity))
        g_hash_table_insert(table, (char *)letter->aliases.data + at, letter);
}
