/* The one walk over a message. It takes each part in order and hands it to a consumer. */
#pragma once

#include "walk/consumer.h"

/* @input is a message or, if the options give it a type, a bare part. False if neither. */
bool walk_input(Span input, Consumer *consumer, Call *call);

/* Takes @input for a bare part, whatever the options say. */
void walk_bare_part(Span input, Span content_type, Consumer *consumer, Call *call);
