/*
 * What has become of each part of a message. When a message ends, every part that is neither
 * shown, embedded nor passed over is offered as a file, so no part can be forgotten.
 */
#pragma once

#include "walk/part.h"

typedef enum {
    PART_SHOWN = 1 << 0,
    PART_EMBEDDED = 1 << 1,    /* in another part, as its image, style sheet, font or frame */
    PART_PASSED_OVER = 1 << 2, /* for an alternative that says the same */
    PART_LINKED = 1 << 3,      /* a link leads to the place where it is shown or offered */

    /* These only keep track of the work. */
    PART_VISITED = 1 << 4,  /* the text around it has been shown */
    PART_DEFERRED = 1 << 5, /* it waits to see whether another part embeds it */
} PartMark;

/* How much a reader would get from a part. */
typedef enum {
    SUBSTANCE_UNKNOWN,
    SUBSTANCE_NONE,
    SUBSTANCE_FAINT, /* only what may not appear, such as remote images and hidden text */
    SUBSTANCE_REAL,
} Substance;

typedef struct {
    guint8 marks;
    guint8 substance;
} LedgerEntry;

typedef struct {
    Buffer entries; /* of LedgerEntry, by the serial number of the part */
} Ledger;

/* Makes entries for the tree whose outermost part is @root. False without memory. */
static inline bool ledger_add_tree(Ledger *ledger, const Part *root)
{
    size_t size = (root->serial + root->entity->descendants + 1) * sizeof(LedgerEntry);
    size_t extra = size - ledger->entries.length;
    char *room = buffer_reserve(&ledger->entries, extra);

    if (room != NULL) {
        memset(room, 0, extra);
        ledger->entries.length = size;
    }
    return room != NULL;
}

static inline LedgerEntry *ledger_entry(const Ledger *ledger, const Part *part)
{
    return BUFFER_ITEMS(&ledger->entries, LedgerEntry) + part->serial;
}

static inline void ledger_mark(Ledger *ledger, const Part *part, PartMark mark)
{
    ledger_entry(ledger, part)->marks |= (guint8)mark;
}

/* Whether @part has any of the @marks. */
static inline bool ledger_has(const Ledger *ledger, const Part *part, unsigned marks)
{
    return (ledger_entry(ledger, part)->marks & marks) != 0;
}
