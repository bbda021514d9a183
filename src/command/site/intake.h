/* Reading the source of a site, and finding out which letters it is to have. */
#pragma once

#include "site/update.h"

/* Leaves those letters in the manifest, and the pages that have been made anew in the spool. */
bool intake_read(Update *update, GError **error);
