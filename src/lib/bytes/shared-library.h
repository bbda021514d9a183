/*
 * Calling a library that the program is not linked with. Loading one takes longer than rewriting a
 * message, and few messages need any, so each is loaded on first use and then stays.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Define one as a static variable, as in `static SharedLibrary psl = {.file = SONAME_PSL};`. */
typedef struct {
    const char *file;
    _Atomic(void *) handle;
    atomic_bool is_missing;
} SharedLibrary;

/* False if the library is not installed. Any thread may call this, and only the first is slow. */
bool shared_library_load(SharedLibrary *library);

/* The symbol @name of a library that has been loaded. *@cache spares the next search. */
void *shared_library_find(SharedLibrary *library, const char *name, _Atomic(void *) *cache);

/* A function or variable of a loaded library, as in SHARED(psl, psl_builtin)(). */
#define SHARED(library, symbol)                                                                    \
    __extension__({                                                                                \
        static _Atomic(void *) cache;                                                              \
        (__typeof__(&(symbol)))shared_library_find(&(library), #symbol, &cache);                   \
    })
