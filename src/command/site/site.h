/* An archive as a site that can be brought up to date. */
#pragma once

#include "site/update.h"

/*
 * From the file or tree @source to the site @target. A new site appears whole or not at all, and
 * one that is there works at every moment.
 */
bool site_write(Run *run, const char *source, const char *target, const SiteOptions *options,
                SiteCounts *counts, GError **error);
