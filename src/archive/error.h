/* What can go wrong with files. */
#pragma once

#include "bytes/span.h"

#define ARCHIVE_ERROR (archive_error_quark())
GQuark archive_error_quark(void);

typedef enum {
    ARCHIVE_ERROR_NO_INPUT,
    ARCHIVE_ERROR_CANNOT_CREATE,
    ARCHIVE_ERROR_DATA,
    ARCHIVE_ERROR_READ,
    ARCHIVE_ERROR_WRITE,
    ARCHIVE_ERROR_BUSY,
    ARCHIVE_ERROR_MEMORY,
    ARCHIVE_ERROR_INTERRUPTED,
    ARCHIVE_ERROR_VANISHED, /* renamed or removed while it was being worked on */
} ArchiveError;

/* These set @error to "path: why" and return false. */
bool fail(GError **error, ArchiveError code, const char *path, const char *why);
bool fail_errno(GError **error, ArchiveError code, const char *path);
bool fail_memory(GError **error, const char *path);

/* A file descriptor that g_auto() closes. */
typedef int Descriptor;
void descriptor_close(Descriptor *descriptor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Descriptor, descriptor_close)

static inline int descriptor_steal(Descriptor *descriptor)
{
    int fd = *descriptor;

    *descriptor = -1;
    return fd;
}
