/* The consumer of the walk that decides what a reader is shown, and in which order. */
#pragma once

#include "present/presentation.h"

/*
 * Hands all of @input to the renderer. Afterwards the problems are complete, and unless the call
 * has failed, there is memory for the renderer to write them. Past a limit, it has not failed.
 */
void present_input(Presentation *presentation, Span input);
