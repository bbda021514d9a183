#include "archive/error.h"

#include <errno.h>
#include <unistd.h>

GQuark archive_error_quark(void)
{
    return g_quark_from_static_string("basemail-archive-error-quark");
}

bool fail(GError **error, ArchiveError code, const char *path, const char *why)
{
    g_set_error(error, ARCHIVE_ERROR, (int)code, "%s: %s", path, why);
    return false;
}

bool fail_errno(GError **error, ArchiveError code, const char *path)
{
    return fail(error, code, path, g_strerror(errno));
}

bool fail_memory(GError **error, const char *path)
{
    return fail(error, ARCHIVE_ERROR_MEMORY, path, "out of memory");
}

void descriptor_close(Descriptor *descriptor)
{
    int saved = errno;

    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    errno = saved;
}
