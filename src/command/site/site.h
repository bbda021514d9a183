/* Mail as HTML pages: one message, or an archive as a folder of pages with an index. */
#pragma once

#include "convert/run.h"

/* The page of @message, or NULL. If it lacks something, the run is told, as of a refusal. */
GBytes *site_render(Run *run, Message *message, BasemailPageFlags flags, GError **error);

/* From a file or tree to the new folder @target, which appears whole or not at all. */
bool site_write(Run *run, const char *path, const char *target, BasemailPageFlags flags,
                GError **error);
