/* Outlook writes smileys and arrows as letters in the font Wingdings, which few systems have. */
#pragma once

#include "bytes/buffer.h"

/* Appends @html with the Unicode characters in their place. False if it has none of them. */
bool wingdings_replace(Span html, bool xml, Buffer *out);
