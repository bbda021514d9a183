/* What a reference is for: its kind, and the text that a reader sees for it. */
#pragma once

#include "charset/ascii-view.h"
#include "scan/reference.h"

#include <basemail.h>

/* Only while the scanner is reporting @reference. */
BasemailKind reference_kind(const Reference *reference);

/*
 * Appends the text of a link or the alternative text of an image, as one line of UTF-8 that has at
 * most 200 characters. @reference is being reported from a scan of @view.
 */
void reference_append_text(const Reference *reference, const AsciiView *view, Buffer *out);
