/* The RTF body of an Outlook message, as [MS-OXRTFCP] compresses it. */
#pragma once

#include "bytes/buffer.h"

/* Appends the RTF, which is at most eight times the size of @compressed. False if damaged. */
bool compressed_rtf_read(Span compressed, Buffer *out);
