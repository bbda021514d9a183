/* Writing the files of a site that change, in an order that leaves no dead link at any moment. */
#pragma once

#include "site/update.h"

bool publish_site(Update *update, GError **error);
