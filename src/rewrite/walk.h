/* The one walk over a message that serves every consumer. */
#pragma once

#include "bytes/edits.h"
#include "rewrite/job.h"

/* Reports @input to the job's visitor, and adds its edits to @edits. */
void walk_input(Job *job, Span input, Edits *edits);
