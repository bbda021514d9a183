/* An HTML document, in the flow of a text. */
#pragma once

#include "text/links.h"

void document_write_text(Source *source, Links *links);
