/* Walking a tree of folders: Maildirs, MH folders, mboxes and single messages, in any mix. */
#pragma once

#include "archive/folder.h"
#include "archive/output.h"

/* Visits all that is under the open @folder. False only for an error that ends the run. */
bool folders_visit(Folder *folder, Output *listing, GError **error);
