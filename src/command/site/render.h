/* One message of a run as a page. */
#pragma once

#include "convert/run.h"

/* The page of @message, or NULL. If it lacks something, the run is told, as of a refusal. */
GBytes *site_render(Run *run, Message *message, BasemailPageFlags flags, GError **error);
