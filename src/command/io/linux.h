/* Every call that only Linux has. A port to another system replaces this module. */
#pragma once

#include "bytes/span.h"

/* Opens @name for reading and, where that is allowed, leaves its access time alone. */
int linux_open_unnoticed(int directory, const char *name, int flags);

/* Opens a directory that may be searchable but not readable, for use with the *at() calls. */
int linux_open_for_search(const char *path);

/* Lets the two ends of a pipe run at once, where the usual 64 KiB makes them take turns. */
void linux_widen_pipe(int fd);

/* Lets the system take back the memory under part of a mapped file. */
void linux_release_pages(Span pages);

/* These two are atomic, and fail with ENOTSUP on a file system that lacks them, such as NFS. */
int linux_rename_without_replacing(int from_directory, const char *from, int directory,
                                   const char *name);
int linux_exchange(int from_directory, const char *from, int directory, const char *name);

int linux_sync_file_system(int fd);

/* As fcntl(F_SETLK) on the whole file, but closing another descriptor does not release it. */
int linux_set_record_lock(int fd, short type);

bool linux_is_on_network(int fd);

/* The paths of the local sockets that are in use, or NULL if the system does not tell. */
char **linux_list_sockets(void);

typedef enum {
    WRITERS_NONE,
    WRITERS_SOME,
    WRITERS_UNKNOWN,
} Writers;

/* Whether any process has the file of the read-only @fd open for writing. */
Writers linux_find_writers(int fd);

/* Copies extended attributes, and with them ACLs. False, with errno, if one is lost. */
bool linux_copy_attributes(int fd, int original);

/*
 * If @path is one of the links in /proc that stand for an open file, opens that file so that
 * writing goes on where it stands, and returns true. *@fd is then -1 if that failed.
 */
bool linux_open_descriptor_link(const char *path, int *fd);

/*
 * Asks for huge pages for the next @size bytes by which the heap grows, if it is not trimmed.
 * Returns a block to g_free() after that, or NULL.
 */
void *linux_expect_heap(size_t size);
