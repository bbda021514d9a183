#include "bytes/shared-library.h"

#include <dlfcn.h>
#include <stddef.h>

/* Threads that race here all get the same handle, so no lock is needed. */
bool shared_library_load(SharedLibrary *library)
{
    if (library->handle == NULL && !library->is_missing) {
        library->handle = dlopen(library->file, RTLD_LAZY);
        library->is_missing = library->handle == NULL;
    }
    return library->handle != NULL;
}

void *shared_library_find(SharedLibrary *library, const char *name, _Atomic(void *) *cache)
{
    if (*cache == NULL)
        *cache = dlsym(library->handle, name);
    return *cache;
}
