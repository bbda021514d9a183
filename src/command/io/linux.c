#include "io/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define PIPE_SIZE (1 << 20)
#define ACCESS_LIST "system.posix_acl_access"

int linux_open_unnoticed(int directory, const char *name, int flags)
{
    int fd = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NOATIME | flags);

    /* Only the owner may. */
    return fd < 0 && errno == EPERM ? openat(directory, name, O_RDONLY | O_CLOEXEC | flags) : fd;
}

int linux_open_for_search(const char *path)
{
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

void linux_widen_pipe(int fd)
{
    fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

void linux_release_pages(Span pages)
{
    madvise((void *)pages.data, pages.length, MADV_DONTNEED);
}

static int rename_with(int from_directory, const char *from, int directory, const char *name,
                       unsigned flag)
{
    int status = renameat2(from_directory, from, directory, name, flag);

    if (status != 0 && (errno == EINVAL || errno == ENOSYS))
        errno = ENOTSUP;
    return status;
}

int linux_rename_without_replacing(int from_directory, const char *from, int directory,
                                   const char *name)
{
    return rename_with(from_directory, from, directory, name, RENAME_NOREPLACE);
}

int linux_exchange(int from_directory, const char *from, int directory, const char *name)
{
    return rename_with(from_directory, from, directory, name, RENAME_EXCHANGE);
}

int linux_sync_file_system(int fd)
{
    return syncfs(fd);
}

int linux_set_record_lock(int fd, short type)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};

    return fcntl(fd, F_OFD_SETLK, &whole);
}

bool linux_is_on_network(int fd)
{
    static const guint32 kinds[] = {
        NFS_SUPER_MAGIC, SMB_SUPER_MAGIC,   AFS_FS_MAGIC,
        V9FS_MAGIC,      OCFS2_SUPER_MAGIC, 0xFF534D42, /* CIFS */
        0xFE534D42,                                     /* SMB 2 */
        0x00C36400,                                     /* Ceph */
        0x01161970,                                     /* GFS2 */
    };
    struct statfs system = {0};

    fstatfs(fd, &system);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if ((guint32)system.f_type == kinds[i])
            return true;
    }
    return false;
}

char **linux_list_sockets(void)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autofree char *table = NULL;

    if (!g_file_get_contents("/proc/net/unix", &table, NULL, NULL))
        return NULL;
    for (const char *at = table; (at = strstr(at, " /")) != NULL; at += strcspn(at, "\n"))
        g_ptr_array_add(paths, g_strndup(at + 1, strcspn(at + 1, "\n")));
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&paths), FALSE);
}

/* The kernel grants a read lease only while nobody has the file open for writing. */
Writers linux_find_writers(int fd)
{
    /* If someone opens the file in the instant of the lease, the default signal would kill us. */
    fcntl(fd, F_SETSIG, SIGURG);
    if (fcntl(fd, F_SETLEASE, F_RDLCK) != 0)
        return errno == EAGAIN && !linux_is_on_network(fd) ? WRITERS_SOME : WRITERS_UNKNOWN;

    bool is_unbroken = fcntl(fd, F_GETLEASE) == F_RDLCK;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return is_unbroken ? WRITERS_NONE : WRITERS_SOME;
}

bool linux_copy_attributes(int fd, int original)
{
    ssize_t size = flistxattr(original, NULL, 0);

    /* The folder may have handed down an ACL that the original did not have. */
    fremovexattr(fd, ACCESS_LIST);
    if (size <= 0)
        return true;

    g_autofree char *names = g_malloc((size_t)size);
    g_autofree char *value = g_malloc(XATTR_SIZE_MAX);

    size = flistxattr(original, names, (size_t)size);
    for (const char *name = names; name - names < size; name += strlen(name) + 1) {
        ssize_t length = fgetxattr(original, name, value, XATTR_SIZE_MAX);

        /* Security labels are the system's to give. */
        if (length >= 0 && fsetxattr(fd, name, value, (size_t)length, 0) != 0 && errno != ENOTSUP &&
            !g_str_has_prefix(name, "security."))
            return false;
    }
    return true;
}

bool linux_open_descriptor_link(const char *path, int *fd)
{
    g_autofree char *above = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real = realpath(above, NULL);
    g_autofree char *own = realpath("/proc/self/fd", NULL);
    struct statfs system;

    if (statfs(above, &system) != 0 || system.f_type != PROC_SUPER_MAGIC)
        return false;
    /* If it were opened again, a file would be written from its start, and a socket would fail. */
    *fd = g_strcmp0(real, own) == 0 ? fcntl((int)strtol(name, NULL, 10), F_DUPFD_CLOEXEC, 0)
                                    : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return true;
}

/* Nothing touches the block. It makes the heap long enough to be marked, and then fills the gap. */
void *linux_expect_heap(size_t size)
{
    char *block = g_try_malloc(size + HUGE_PAGE);
    size_t gap = HUGE_PAGE - (guintptr)block % HUGE_PAGE;

    if (block == NULL)
        return NULL;
    madvise(block + gap, size, MADV_HUGEPAGE);
    return g_realloc(block, gap);
}
