/* Plain text, in the flow of a text. */
#pragma once

#include "text/links.h"

void plain_write(Source *source, Links *links);
