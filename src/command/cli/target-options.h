/* The options that say where links are to lead. Every command that reads links takes them. */
#pragma once

#include "cli/options.h"

#include <basemail.h>

extern const Option target_options[];

/* Sets in @options what has been given. */
void target_options_apply(BasemailOptions *options);

/* Differs between two runs whose options or rules differ. It is empty if none is given. */
const char *target_options_digest(void);

void target_options_clear(void);
