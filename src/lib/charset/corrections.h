/* The Chinese characters for which the C library's tables differ from the Encoding Standard's. */
#pragma once

#include "charset/charset.h"

/* The character that the two bytes @pair stand for in Big5 or GB18030; 0 if iconv has it right. */
gunichar corrections_find(Decoder decoder, guint16 pair);
