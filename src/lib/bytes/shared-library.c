#include "bytes/shared-library.h"

#include <dlfcn.h>
#include <pthread.h>

bool shared_library_load(SharedLibrary *library)
{
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

    if (library->handle == NULL && !library->is_missing) {
        pthread_mutex_lock(&loading);
        library->handle = dlopen(library->file, RTLD_LAZY);
        library->is_missing = library->handle == NULL;
        pthread_mutex_unlock(&loading);
    }
    return library->handle != NULL;
}

void *shared_library_find(SharedLibrary *library, const char *name, _Atomic(void *) *cache)
{
    if (*cache == NULL)
        *cache = dlsym(library->handle, name);
    return *cache;
}
