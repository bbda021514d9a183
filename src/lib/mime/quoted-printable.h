/*
 * Writing quoted-printable (RFC 2045 section 6.7). GMime's codec is of no use for editing: it has
 * no way back to source positions, changes line ends, and can start a line with a boundary.
 */
#pragma once

#include "bytes/edits.h"
#include "mime/entity.h"

/* Turns @edits of the @decoded text into edits of its @source, with their text encoded. */
void quoted_printable_translate_edits(Span source, const Buffer *trail, Span decoded, Edits *edits);

/* Adds such @edits to @out. Only the lines that they touch are wrapped again. */
void quoted_printable_apply_edits(const Entity *entity, const Edits *edits, Edits *out);

/* Appends the encoding of @text, a whole body for @entity. */
void quoted_printable_encode(const Entity *entity, Span text, Buffer *out);
