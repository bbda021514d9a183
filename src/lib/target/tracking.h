/* The parameters that tell a site who clicked and in which mail, and nothing about the page. */
#pragma once

#include "bytes/buffer.h"

/* Appends @url without them, if it has any. @rest is all of it that follows the host. */
bool tracking_strip(Span url, Span rest, Buffer *out);
