#include "support/promises.h"
#include "target.h"

void fuzz(Span input)
{
    promises_check_part("text/css", "p{background:url(planted)}", input);
}
