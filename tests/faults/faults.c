/*
 * A library to preload, which makes something happen at a chosen call.
 *
 *   FAULT_CALLS    the functions to watch, each with a space on both sides
 *   FAULT_AT       which of those calls, from 1; 0 for every one
 *   FAULT_COMMAND  a shell command to run just before it
 *   FAULT_ERRNO    makes it fail with this error
 *   FAULT_DRIBBLE  every read and write is short or interrupted
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define WATCHED(name, ...) (fails(" " #name " ") ? -1 : REAL(name)(__VA_ARGS__))

static long number(const char *name)
{
    const char *text = getenv(name);

    return text != NULL ? strtol(text, NULL, 10) : 0;
}

static bool fails(const char *call)
{
    static atomic_long seen;
    const char *calls = getenv("FAULT_CALLS");
    const char *command = getenv("FAULT_COMMAND");

    if (calls == NULL || strstr(calls, call) == NULL ||
        (++seen != number("FAULT_AT") && number("FAULT_AT") != 0))
        return false;
    unsetenv("LD_PRELOAD");
    if (command != NULL && system(command) == -1) /* NOLINT(cert-env33-c) */
        abort();
    errno = (int)number("FAULT_ERRNO");
    return errno != 0;
}

/* Shortens @size, or sets errno and returns false. */
static bool dribble(size_t *size)
{
    static atomic_size_t turn;
    size_t now = turn++;

    if (getenv("FAULT_DRIBBLE") == NULL)
        return true;
    *size = MIN(*size, 1 + now * 37 % 999);
    errno = now % 4 == 0 ? EINTR : EAGAIN;
    return now % 2 == 1;
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
    return dribble(&nbytes) ? WATCHED(read, fd, buf, nbytes) : -1;
}

ssize_t write(int fd, const void *buf, size_t n)
{
    return dribble(&n) ? WATCHED(write, fd, buf, n) : -1;
}

ssize_t pwrite(int fd, const void *buf, size_t nbytes, off_t offset)
{
    return WATCHED(pwrite, fd, buf, nbytes, offset);
}

int mkdir(const char *path, mode_t mode)
{
    return WATCHED(mkdir, path, mode);
}

int close(int fd)
{
    return WATCHED(close, fd);
}

int fsync(int fd)
{
    return WATCHED(fsync, fd);
}

int syncfs(int fd)
{
    return WATCHED(syncfs, fd);
}

int fchmod(int fd, mode_t mode)
{
    return WATCHED(fchmod, fd, mode);
}

int futimens(int fd, const struct timespec times[2])
{
    return WATCHED(futimens, fd, times);
}

int mkdirat(int fd, const char *path, mode_t mode)
{
    return WATCHED(mkdirat, fd, path, mode);
}

int linkat(int fromfd, const char *from, int tofd, const char *to, int flags)
{
    return WATCHED(linkat, fromfd, from, tofd, to, flags);
}

int unlinkat(int fd, const char *name, int flag)
{
    return WATCHED(unlinkat, fd, name, flag);
}

int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned flags)
{
    return WATCHED(renameat2, oldfd, old, newfd, new, flags);
}

gpointer g_try_realloc(gpointer mem, gsize n_bytes)
{
    return fails(" g_try_realloc ") ? NULL : REAL(g_try_realloc)(mem, n_bytes);
}
