#include "io/lock.h"

#include "io/directory.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#define RETRY_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)
#define REFRESH_INTERVAL (5 * G_TIME_SPAN_SECOND)
/* In seconds. Every mail program removes a lock of this age. procmail waits longest, for 1024. */
#define STALE_AGE 3600
#define LONGEST_DOT_LOCK 300
#define READABLE (S_IRUSR | S_IRGRP | S_IROTH)
#define WRITABLE (S_IWUSR | S_IWGRP | S_IWOTH)

static bool wait_a_moment(gint64 deadline)
{
    g_usleep(RETRY_INTERVAL);
    return g_get_monotonic_time() < deadline;
}

/*
 * A dot-lock holds a process id and perhaps ":host", or nothing. A mailbox can have the name of
 * a lock too, and can be empty, but then it is writable.
 */
static bool is_stale_lock(int directory, const char *content, const struct stat *status)
{
    char *rest = NULL;
    gint64 process = g_ascii_strtoll(content, &rest, 10);
    bool has_host = *rest == ':' && strpbrk(rest, " \n") == NULL;

    if (status->st_size == 0 ? (status->st_mode & WRITABLE) != 0
                             : rest == content || (*rest != '\0' && !has_host))
        return false;

    bool is_local =
        has_host ? strcmp(rest + 1, g_get_host_name()) == 0 : !linux_is_on_network(directory);
    if (is_local && process > 0 && process <= G_MAXINT)
        return process == getpid() || (kill((pid_t)process, 0) != 0 && errno == ESRCH);
    return time(NULL) - status->st_mtime > STALE_AGE;
}

static char *dot_name_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return g_strconcat(name, ".lock", NULL);
}

static void remove_if_stale(int directory, const char *dot_name)
{
    g_auto(Descriptor) fd = linux_open_unnoticed(directory, dot_name, O_NOFOLLOW | O_NONBLOCK);
    char content[LONGEST_DOT_LOCK + 1] = "";
    struct stat status;

    /* A running basemail also holds a kernel lock on this file, which is surer than its id. */
    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
        read(fd, content, LONGEST_DOT_LOCK) == status.st_size &&
        is_stale_lock(directory, g_strstrip(content), &status) &&
        work_file_claim(fd, directory, dot_name))
        unlinkat(directory, dot_name, 0);
}

void lock_remove_if_stale(int directory, const char *path)
{
    g_autofree char *dot_name = dot_name_of(path);
    g_autofree char *unfinished = work_file_name(dot_name, STAGED_SUFFIX);

    staged_remove_if_stale(directory, unfinished);
    remove_if_stale(directory, dot_name);
}

/* The lock appears with our process id in it, so that one left by a killed run shows as stale. */
static bool try_dot_lock(Lock *lock, int directory, const char *path, GError **error)
{
    g_autofree char *dot_path = g_strconcat(path, ".lock", NULL);
    g_autofree char *dot_name = dot_name_of(path);
    g_autofree char *content = g_strdup_printf("%ld:%s", (long)getpid(), g_get_host_name());
    g_auto(Staged) staged = STAGED_INIT;
    g_auto(Output) output;

    output_init(&output, -1, dot_path);
    remove_if_stale(directory, dot_name);
    if (!staged_open(&staged, directory, dot_path, S_IFREG | READABLE, error))
        return false;
    output.fd = staged.fd;
    output_write(&output, span_of_string(content));
    if (!output_flush(&output, error))
        return false;

    /* Of the two, only link() is atomic on NFS, and only rename() exists on FAT. */
    if (linkat(directory, staged.name, directory, dot_name, 0) != 0 &&
        (errno == EEXIST ||
         rename_without_replacing(directory, staged.name, directory, dot_name) != 0)) {
        if (errno == EEXIST)
            return fail(error, IO_ERROR_BUSY, dot_path,
                        "locked by another program; if none is running, move this file away");
        /* If the lock's name is too long, no other program can make that lock either. */
        return errno == ENAMETOOLONG || fail_errno(error, IO_ERROR_CANNOT_CREATE, dot_path);
    }
    lock->directory = directory;
    lock->dot_name = g_steal_pointer(&dot_name);
    lock->dot_fd = descriptor_steal(&staged.fd);
    lock->touched = g_get_monotonic_time();
    return true;
}

/* A read lock is enough to keep writers out, and works on a file that is not writable. */
static bool try_kernel_locks(Lock *lock, const char *path, int fd, int flock_kind, GError **error)
{
    bool writing = (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;

    lock->fd = fd;
    /* If the file system has no locks, no other program can hold one. */
    if ((linux_set_record_lock(fd, writing ? F_WRLCK : F_RDLCK) == 0 ||
         (errno != EAGAIN && errno != EACCES)) &&
        (flock(fd, flock_kind | LOCK_NB) == 0 || errno != EWOULDBLOCK))
        return true;
    return fail(error, IO_ERROR_BUSY, path, "locked by another program");
}

/* Without a @directory, the lock is shared and there is no dot-lock. @fd may be -1. */
static bool take(Lock *lock, int directory, const char *path, int fd, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + LOCK_PATIENCE;

    for (;;) {
        g_autoptr(GError) failure = NULL;

        if ((directory < 0 || try_dot_lock(lock, directory, path, &failure)) &&
            (fd < 0 ||
             try_kernel_locks(lock, path, fd, directory < 0 ? LOCK_SH : LOCK_EX, &failure)))
            return true;
        /* Programs take the locks in different orders, so holding some could deadlock. */
        lock_release(lock);
        if (!g_error_matches(failure, IO_ERROR, IO_ERROR_BUSY) || !wait_a_moment(deadline))
            return fail_with(error, &failure);
    }
}

bool lock_take(Lock *lock, int directory, const char *path, int fd, GError **error)
{
    return take(lock, directory, path, fd, error);
}

bool lock_take_dot_lock(Lock *lock, int directory, const char *path, GError **error)
{
    return take(lock, directory, path, -1, error);
}

bool lock_take_shared(Lock *lock, const char *path, int fd, GError **error)
{
    return take(lock, -1, path, fd, error);
}

void lock_refresh(Lock *lock)
{
    gint64 now = g_get_monotonic_time();

    if (lock->dot_name != NULL && now - lock->touched > REFRESH_INTERVAL) {
        futimens(lock->dot_fd, NULL);
        lock->touched = now;
    }
}

void lock_release(Lock *lock)
{
    if (lock->fd >= 0) {
        flock(lock->fd, LOCK_UN);
        linux_set_record_lock(lock->fd, F_UNLCK);
    }
    /* Another program may have broken the dot-lock and made its own. */
    if (lock->dot_name != NULL && work_file_claim(lock->dot_fd, lock->directory, lock->dot_name))
        unlinkat(lock->directory, lock->dot_name, 0);
    descriptor_close(&lock->dot_fd);
    g_free(lock->dot_name);
    *lock = LOCK_INIT;
}

Writers lock_wait_for_writers(int fd, gint64 deadline)
{
    Writers writers = linux_find_writers(fd);

    while (writers == WRITERS_SOME && wait_a_moment(deadline))
        writers = linux_find_writers(fd);
    return writers;
}
