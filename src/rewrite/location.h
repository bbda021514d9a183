/* Reading the URL of a header that holds one, which in Content-Location may be RFC 2047-encoded. */
#pragma once

#include "rewrite/job.h"
#include "scan/header.h"

typedef struct {
    Reference reference; /* its raw bytes are in the storage if the value is encoded */
    Span encoded;        /* the encoded-words; empty if there are none */
    bool unreadable;
    Buffer storage;
} Location;

void location_init(Location *location, Job *job, Span field, HeaderKind kind);
void location_clear(Location *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Location, location_clear)

/* The URL, valid until the job reads another reference. Empty if it is unreadable. */
Span location_url(const Location *location, Job *job);
