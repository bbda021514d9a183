/*
 * Calling GMime. Loading it takes longer than all the rest of a delivery, and few messages need
 * it, so it is loaded and started on first use.
 */
#pragma once

#include <gmime/gmime.h>

/* A function of GMime or GObject, as in GMIME(g_mime_param_list_parse)(NULL, text). */
#define GMIME(function) ((__typeof__(&(function)))gmime_find(#function))

void *gmime_find(const char *name);
