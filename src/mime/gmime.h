/* Starting GMime without disturbing the program that hosts the library. */
#pragma once

#include <gmime/gmime.h>

/* Call before any GMime function that needs g_mime_init(). Most messages never get here. */
void gmime_start(void);
