/* The one walk over a message. It takes each part in order and hands it to a consumer. */
#pragma once

#include "walk/consumer.h"

/* @input is a message or, if the options give it a type, a bare part. */
void walk_input(Span input, Consumer *consumer, Call *call);
