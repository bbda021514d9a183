/* A fuzz target is one function, called by libFuzzer or by the program that replays files. */
#pragma once

#include "bytes/span.h"

void fuzz(Span input);
