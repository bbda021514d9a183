/* The page of a message: how what a reader is shown is laid out in HTML. */
#pragma once

#include "walk/problem.h"

/* The whole page for @input, which is of no use if @call then has failed. */
GBytes *render_page(Span input, BasemailPageFlags flags, Call *call, Problems *problems);
