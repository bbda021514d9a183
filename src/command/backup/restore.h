/* Turning a converted message back into its original, with all that has happened to it since. */
#pragma once

#include "backup/record.h"

/*
 * Appends to @out what @message was before the conversion of @record, whose fingerprint it has.
 * False, with nothing appended, if its header shows that it is another message. *@differences is
 * the number of things, other than flags and the like, in which it has changed since.
 */
bool restore_message(const Layout *message, bool in_mbox, const Record *record, Span original,
                     Buffer *out, unsigned *differences);
