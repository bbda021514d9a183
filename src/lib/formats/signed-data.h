/* The SignedData of RFC 5652, in which S/MIME can wrap a message. No signature is checked. */
#pragma once

#include "bytes/buffer.h"
#include "formats/outcome.h"

/* Appends what @der signs. Encrypted data, and certificates alone, are OUTCOME_NOT_FOUND. */
FormatOutcome signed_data_read(Span der, Buffer *out);
