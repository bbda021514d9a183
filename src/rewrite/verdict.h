/* Whether a reference is absolute, is resolved, or stays as written and why. */
#pragma once

#include "rewrite/site.h"

/* Completes @finding, whose reference has just been read by the site's job. */
void verdict_reach(Site *site, Finding *finding);
