/* Media queries, as a light window of 1,000 by 800 pixels on a desktop answers them. */
#pragma once

#include "bytes/span.h"

/* @queries is a list with commas. An empty one matches. */
bool media_match(Span queries);
