/* The resolver as the RFCs write it down, step by step on strings. It shares no code with ours. */
#pragma once

#include <basemail.h>

/* @base is absolute and has a net_loc. */
char *model_resolve(const char *base, const char *reference, BasemailRules rules);
