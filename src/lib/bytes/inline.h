/* For the few functions where the compiler's own choice costs time or stack. */
#pragma once

#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define NEVER_INLINE __attribute__((noinline)) static

/* All that a flattened function calls is compiled into it, unless that may not be inlined. */
#define FLATTENED __attribute__((flatten))

/* GLib's macros of these names put a branch inside the hint, and GCC 12 then loses it. */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
