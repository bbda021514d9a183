#include "io/error.h"

#include <errno.h>
#include <unistd.h>

GQuark io_error_quark(void)
{
    return g_quark_from_static_string("basemail-io-error-quark");
}

bool fail(GError **error, IoError code, const char *path, const char *why)
{
    g_set_error(error, IO_ERROR, (int)code, "%s: %s", path, why);
    return false;
}

bool fail_errno(GError **error, IoError code, const char *path)
{
    /* Lack of space or memory is temporary, whichever operation met it. */
    if (errno == ENOMEM)
        return fail_memory(error, path);
    return fail(error, errno == ENOSPC || errno == EDQUOT ? IO_ERROR_WRITE : code, path,
                g_strerror(errno));
}

bool fail_memory(GError **error, const char *path)
{
    return fail(error, IO_ERROR_MEMORY, path, "out of memory");
}

bool fail_changed(GError **error, const char *path)
{
    return fail(error, IO_ERROR_VANISHED, path,
                "another program changed it meanwhile; left as it is");
}

bool fail_with(GError **error, GError **failure)
{
    g_propagate_error(error, g_steal_pointer(failure));
    return false;
}

void descriptor_close(Descriptor *descriptor)
{
    int saved = errno;

    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    errno = saved;
}
