/* Stores and containers of mail that basemail cannot read. Each is named, with what to do. */
#pragma once

#include "bytes/span.h"

/* What the file that starts with @opening is, or NULL. */
const char *foreign_describe_file(Span opening);

/* The same for a file that nothing says is mail, and that may well be a letter or a spreadsheet. */
const char *foreign_describe_stray_file(Span opening, const char *name);

/* What the open @directory is, or NULL. */
const char *foreign_describe_folder(int directory);

/* Whether @name, in any letter case, ends in one of the space-separated @extensions. */
bool name_has_extension(Span name, const char *extensions);
