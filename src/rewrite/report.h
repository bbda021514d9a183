/* Telling the caller's callbacks about entities and references. */
#pragma once

#include "rewrite/site.h"

void report_entity(Job *job, const Entity *entity, unsigned depth, const Base *base,
                   bool inherited);

/*
 * Returns false if the callback wants the reference left as it is. If it wants another URL
 * there, sets *@replacement for the caller to free.
 */
bool report_reference(const Site *site, const Finding *finding, char **replacement);
