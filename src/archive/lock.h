/* Locking an mbox in all three ways that delivery agents and mail readers do. */
#pragma once

#include "archive/error.h"

typedef struct {
    char *dot_path; /* NULL unless the dot-lock is held */
    gint64 touched;
    int fd; /* not owned */
} Lock;

#define LOCK_INIT ((Lock){.fd = -1})

/* Takes the dot-lock of @path, and the kernel's locks on @fd. Waits a few seconds for others. */
bool lock_take(Lock *lock, int fd, const char *path, GError **error);

/* Removes the dot-lock of @path if its holder is gone. procmail would wait 17 minutes for it. */
void lock_remove_if_stale(const char *path);

/* Only the kernel's locks, which keep deliveries out of a file that is just being read. */
bool lock_take_shared(Lock *lock, int fd, const char *path, GError **error);

/* Keeps a Lock from looking stale to procmail and maildrop. Call it often. */
void lock_refresh(void *data);

void lock_release(Lock *lock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lock, lock_release)

/* Waits a few seconds at most until no process has the read-only @fd's file open for writing. */
void lock_wait_for_writers(int fd);
