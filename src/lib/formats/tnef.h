/*
 * Outlook's winmail.dat, as [MS-OXTNEF] describes it. libytnef is not used, because it prints to
 * standard output when its input is damaged, which is where a page goes.
 */
#pragma once

#include "bytes/buffer.h"
#include "formats/outcome.h"

/* Appends a MIME entity with the body and the files of @stream. */
FormatOutcome tnef_unpack(Span stream, Buffer *out);
