/* What a site remembers from one run to the next. docs/site.md gives the format of its file. */
#pragma once

#include "site/files.h"
#include "site/letter.h"

/* A page of a list, as it was last written. */
typedef struct {
    Span path;
    guint64 signature;
} ListRecord;

typedef struct {
    Span title;
    guint64 edition;    /* of the navigation and the lists */
    GPtrArray *letters; /* owned, in the order in which they first came */
    GArray *lists;      /* of ListRecord */

    /* What the spans point into: */
    Buffer file;
    GStringChunk *strings;
    Memory memory;
} Manifest;

void manifest_init(Manifest *manifest);
void manifest_clear(Manifest *manifest);

bool manifest_read(Manifest *manifest, const SiteFolder *folder, GError **error);
bool manifest_write(const Manifest *manifest, const SiteFolder *folder, GError **error);

/* A copy of @text that lasts as long as @manifest. */
Span manifest_keep(Manifest *manifest, Span text);
