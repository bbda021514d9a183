#include "support/promises.h"
#include "target.h"

void fuzz(Span input)
{
    promises_check_part(input.length % 5 == 0 ? "image/svg+xml" : "text/html", input);
}
