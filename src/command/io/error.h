/* What can go wrong with files. */
#pragma once

#include "bytes/span.h"

#define IO_ERROR (io_error_quark())
GQuark io_error_quark(void);

typedef enum {
    IO_ERROR_NO_INPUT,
    IO_ERROR_CANNOT_CREATE,
    IO_ERROR_DATA,
    IO_ERROR_FOREIGN,    /* mail in a form that cannot be read */
    IO_ERROR_INDEXED,    /* another program's index could not follow a change */
    IO_ERROR_INDEX_BUSY, /* it could, once that program has quit */
    IO_ERROR_READ,
    IO_ERROR_WRITE,
    IO_ERROR_BUSY,
    IO_ERROR_MEMORY,
    IO_ERROR_INTERRUPTED,
    IO_ERROR_VANISHED, /* changed, renamed or removed while it was being worked on */
} IoError;

/* These set @error to "path: why" and return false. */
bool fail(GError **error, IoError code, const char *path, const char *why);
bool fail_errno(GError **error, IoError code, const char *path);
bool fail_memory(GError **error, const char *path);
bool fail_changed(GError **error, const char *path);

/* Moves *@failure to @error and returns false. */
bool fail_with(GError **error, GError **failure);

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
