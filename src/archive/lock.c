#include "archive/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <lockfile.h>
#include <signal.h>
#include <sys/file.h>

#define PATIENCE (8 * G_TIME_SPAN_SECOND)
#define RETRY_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)
#define REFRESH_INTERVAL (5 * G_TIME_SPAN_SECOND)
/* Mutt tries a busy lock again after one second. */
#define BLIND_WAIT (1500 * G_TIME_SPAN_MILLISECOND)

static bool wait_a_moment(gint64 deadline)
{
    g_usleep(RETRY_INTERVAL);
    return g_get_monotonic_time() < deadline;
}

static bool set_record_lock(int fd, short type)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};

    /* A file system without locks has none for anyone else either. */
    return fcntl(fd, F_OFD_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* A read lock is enough to keep writers out, and works on a file that is not writable. */
static bool try_kernel_locks(Lock *lock, int fd, int flock_kind)
{
    bool writing = (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;

    lock->fd = fd;
    return set_record_lock(fd, writing ? F_WRLCK : F_RDLCK) &&
           (flock(fd, flock_kind | LOCK_NB) == 0 || errno != EWOULDBLOCK);
}

static bool fail_busy(GError **error, const char *path)
{
    return fail(error, ARCHIVE_ERROR_BUSY, path, "locked by another program");
}

static char *dot_path_of(const char *path)
{
    return g_strconcat(path, ".lock", NULL);
}

void lock_remove_if_stale(const char *path)
{
    g_autofree char *dot_path = dot_path_of(path);

    if (g_file_test(dot_path, G_FILE_TEST_EXISTS) &&
        lockfile_create(dot_path, 0, L_PID) == L_SUCCESS)
        lockfile_remove(dot_path);
}

bool lock_take(Lock *lock, int fd, const char *path, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE;
    g_autofree char *dot_path = dot_path_of(path);

    do {
        /* With our process id in it, a lock left by a killed run is seen to be stale. */
        int status = lockfile_create(dot_path, 0, L_PID);

        if (status == L_SUCCESS) {
            lock->dot_path = g_strdup(dot_path);
            lock->touched = g_get_monotonic_time();
            if (try_kernel_locks(lock, fd, LOCK_EX))
                return true;
            /* Programs take the locks in different orders, so holding some could deadlock. */
            lock_release(lock);
        } else if (status != L_MAXTRYS) {
            return fail_errno(error, ARCHIVE_ERROR_BUSY, dot_path);
        }
    } while (wait_a_moment(deadline));
    return fail_busy(error, path);
}

bool lock_take_shared(Lock *lock, int fd, const char *path, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE;

    do {
        if (try_kernel_locks(lock, fd, LOCK_SH))
            return true;
        lock_release(lock);
    } while (wait_a_moment(deadline));
    return fail_busy(error, path);
}

void lock_refresh(void *data)
{
    Lock *lock = data;
    gint64 now = g_get_monotonic_time();

    if (lock->dot_path != NULL && now - lock->touched > REFRESH_INTERVAL) {
        lockfile_touch(lock->dot_path);
        lock->touched = now;
    }
}

void lock_release(Lock *lock)
{
    if (lock->fd >= 0) {
        flock(lock->fd, LOCK_UN);
        set_record_lock(lock->fd, F_UNLCK);
    }
    if (lock->dot_path != NULL)
        lockfile_remove(lock->dot_path);
    g_free(lock->dot_path);
    *lock = LOCK_INIT;
}

/* The kernel grants a read lease only while nobody has the file open for writing. */
void lock_wait_for_writers(int fd)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE;

    /* If someone opens the file in the instant of the lease, the default signal would kill us. */
    fcntl(fd, F_SETSIG, SIGURG);
    while (fcntl(fd, F_SETLEASE, F_RDLCK) != 0) {
        if (errno != EAGAIN) {
            g_usleep(BLIND_WAIT);
            return;
        }
        if (!wait_a_moment(deadline))
            return;
    }
    fcntl(fd, F_SETLEASE, F_UNLCK);
}
