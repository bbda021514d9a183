/*
 * Finding the original of a message among all the backups in a folder. Memory holds 24 bytes for
 * each; the rest is read when a message's fingerprint matches.
 */
#pragma once

#include "bytes/buffer.h"
#include "io/error.h"

typedef struct Catalogue Catalogue;

/* @on_damage is told of all that cannot be read. The rest still serves. @folder may be missing. */
Catalogue *catalogue_load(const char *folder, void (*on_damage)(const GError *error, void *data),
                          void *data);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

bool catalogue_is_empty(const Catalogue *catalogue);

/* The open files and buffers of one thread. */
typedef struct CatalogueReader CatalogueReader;

CatalogueReader *catalogue_reader_new(const Catalogue *catalogue);
void catalogue_reader_free(void *data);

typedef struct {
    Span text;
    bool in_mbox;
    /* If two originals were converted to the same message, the one from this place is preferred. */
    const char *path;
    guint64 number;
} StoredMessage;

/*
 * Appends the original of @message to @out, if there is one. The error is for a backup that should
 * hold it, but is damaged or missing, and for two different originals that fit equally well.
 */
bool catalogue_restore(CatalogueReader *reader, const StoredMessage *message, Buffer *out,
                       GError **error);
