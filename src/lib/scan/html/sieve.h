/*
 * Passing over the tags that cannot matter, without reading them one by one.
 *
 * Most tags hold no URL and are written in the plainest way. The sieve looks at 64 bytes at a time
 * and stops at the first tag that has a name of interest or is written in any other way. It
 * decides nothing about that tag, which it leaves to the reader.
 */
#pragma once

#include "bytes/wide.h"
#include "scan/html/names.h"

/*
 * Returns a position from which the reader can go on, having missed no tag with one of the
 * @endings. @at is in the text between tags, and at least one tag comes before it.
 */
DECLARE_WIDE(const char *, html_sieve, const char *at, const char *end, const NameEndings *endings);
#define html_sieve WIDE(html_sieve)
