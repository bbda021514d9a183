/* What basemail would be if it were written in the obvious way, on GMime and libxml2. */
#pragma once

#include <gmime/gmime.h>

void peer_start(void);

/* Parses the next message, makes the links of its HTML absolute, and writes it to @out. */
gboolean peer_rewrite(GMimeParser *parser, GMimeStream *out);
