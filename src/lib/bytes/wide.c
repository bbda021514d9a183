#include "bytes/wide.h"

int widest_vector = 16;

#ifdef HAS_WIDER_VECTORS
#include <stdbool.h>
#include <sys/platform/x86.h>

/*
 * The C library has already asked the processor, which is slow in a virtual machine. It also lets
 * the tests hide features, through GLIBC_TUNABLES. Processors with AVX-512 but without its VBMI
 * parts are those that lower their clock for it.
 */
__attribute__((constructor)) static void choose_width(void)
{
    if (!CPU_FEATURE_ACTIVE(AVX2) || !CPU_FEATURE_ACTIVE(BMI1) || !CPU_FEATURE_ACTIVE(BMI2) ||
        !CPU_FEATURE_ACTIVE(LZCNT) || !CPU_FEATURE_ACTIVE(POPCNT))
        return;

    bool has_avx512 = CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512_VBMI) &&
                      CPU_FEATURE_ACTIVE(AVX512_VBMI2);
    widest_vector = has_avx512 ? 64 : 32;
}
#endif
