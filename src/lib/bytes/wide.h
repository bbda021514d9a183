/*
 * Choosing the widest vectors that the processor has, at run time.
 *
 * The "wide" source files, which the build lists as wide_sources, are compiled once for each width.
 * Their header declares each function with DECLARE_WIDE and defines its name as WIDE(name). In a
 * wide file that name then stands for the function of the same width, and elsewhere for the best
 * one.
 */
#pragma once

#include <glib.h>

#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#define HAS_WIDER_VECTORS 1
#endif

/* In bytes: 16, 32 or 64. It is set when the program is loaded. */
extern int widest_vector __attribute__((visibility("hidden")));

#define DECLARE_WIDE(type, name, ...)                                                              \
    type name##_16(__VA_ARGS__);                                                                   \
    type name##_32(__VA_ARGS__);                                                                   \
    type name##_64(__VA_ARGS__)

#if defined(VECTOR_SIZE)
#define WIDE(name) G_PASTE(name##_, VECTOR_SIZE)
#elif defined(HAS_WIDER_VECTORS)
#define WIDE(name) (widest_vector == 64 ? name##_64 : widest_vector == 32 ? name##_32 : name##_16)
#else
#define WIDE(name) name##_16
#endif
