/* The renderer that only notes which part is shown first as the text of the message. */
#pragma once

#include "present/presentation.h"

/* Appends the number of that part of @input, if there is one. */
void first_body_append_number(Span input, BasemailPageFlags flags, Call *call, Buffer *out);
