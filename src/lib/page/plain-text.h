/* Plain text as HTML: its layout kept, its quotes set off, its URLs as links. */
#pragma once

#include "page/page.h"

void plain_text_write(Source *source, Writer *out);
