#pragma once

#include "bytes/span.h"

typedef void (*FileFunc)(const char *path, Span text, void *data);

/* Reads every file at or under @path. Returns how many there were. */
size_t files_each(const char *path, FileFunc visit, void *data);
