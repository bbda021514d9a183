/* Locking an mbox in all three ways that delivery agents and mail readers do. */
#pragma once

#include "io/linux.h"
#include "io/staged.h"

/* How long another program is waited for. */
#define LOCK_PATIENCE (8 * G_TIME_SPAN_SECOND)

typedef struct {
    int fd; /* has the kernel's locks; not owned */

    int directory;  /* not owned */
    char *dot_name; /* NULL unless the dot-lock is held */
    Descriptor dot_fd;
    gint64 touched;
} Lock;

#define LOCK_INIT ((Lock){.fd = -1, .dot_fd = -1})

/* Takes the dot-lock of @path, which is in @directory, and the kernel's locks on @fd. */
bool lock_take(Lock *lock, int directory, const char *path, int fd, GError **error);

/* Only the dot-lock. */
bool lock_take_dot_lock(Lock *lock, int directory, const char *path, GError **error);

/* Only the kernel's locks, which keep deliveries out of a file that is just being read. */
bool lock_take_shared(Lock *lock, const char *path, int fd, GError **error);

/* Keeps a dot-lock from looking stale to procmail and maildrop. Call it often. */
void lock_refresh(Lock *lock);

void lock_release(Lock *lock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lock, lock_release)

/* Removes the dot-lock of @path if its holder is gone. procmail would wait 17 minutes for it. */
void lock_remove_if_stale(int directory, const char *path);

/* Waits until no process has the file of the read-only @fd open for writing, or for @deadline. */
Writers lock_wait_for_writers(int fd, gint64 deadline);
