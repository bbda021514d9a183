/* The entry point that libFuzzer calls. */
#include "target.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz((Span){(const char *)data, size});
    return 0;
}
