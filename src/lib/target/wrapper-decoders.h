/* The ways in which wrappers write a URL. Each appends it, or says that the text is damaged. */
#pragma once

#include "bytes/buffer.h"

typedef bool (*WrapperDecoder)(Span text, Buffer *out);

bool decode_percent(Span text, Buffer *out);

/* Either alphabet, with or without padding, which may itself be percent-encoded. */
bool decode_base64(Span text, Buffer *out);

/* Proofpoint v2: "_" is a slash, and "-XX" a byte. */
bool decode_dashes(Span text, Buffer *out);

/* Proofpoint v3: "/v3/__TEXT__;TABLE!...", where each "*" in TEXT takes bytes from TABLE. */
bool decode_stars(Span text, Buffer *out);

/* Check Point: the URL as it is, between "/___" and the last "___.". */
bool decode_underscores(Span text, Buffer *out);

/* Postmark: "FLAGS/URL/...", where the URL lacks its scheme, and the flag "s" means https. */
bool decode_flagged(Span text, Buffer *out);
