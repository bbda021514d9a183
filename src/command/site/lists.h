/* The order of an archive: its lists, and how they are cut into pages. Nothing here is HTML. */
#pragma once

#include "site/letter.h"
#include "site/paths.h"

/* The key of the month of mail with no date. Other months are as in "2027-01". */
#define UNDATED "undated"

typedef struct ListPage ListPage;

/* The list of a section, or one month, folder or sender in it. */
typedef struct {
    ListRow row; /* in the list of its section */
    SiteSection section;
    Span key; /* in its paths; empty for the section's own list */
    Span title;
    Span detail;     /* a sender's address */
    GPtrArray *rows; /* of ListRow, from the top down */
    ListPage *first_page;
    ListPage *last_page;

    Span name; /* what its letters have in common */
    char *sort_key;
    char month[sizeof UNDATED];
} List;

struct ListPage {
    const List *list;
    guint first_row;
    guint row_count;
    const ListPage *previous; /* these two lead on from one month to the next */
    const ListPage *next;
    SitePath path;
    guint64 signature;
};

typedef struct {
    GPtrArray *by_date; /* of Letter, oldest first */
    List *sections[SECTION_COUNT];
    GPtrArray *lists; /* owned */
    GPtrArray *pages; /* likewise */
} Lists;

/* Gives each of the @letters its place, and makes the lists. */
void lists_build(Lists *lists, const GPtrArray *letters, Span title);
void lists_clear(Lists *lists);

static inline void *list_row(const List *list, guint index)
{
    return list->rows->pdata[index];
}

/* A sender with one message has no list of their own, and their row leads to that message. */
SitePath list_path(const List *list);
