/* The links that a text numbers, for a host that lists them. */
#pragma once

#include "call/call.h"
#include "walk/problem.h"

/* Reports one reference for each note, in their order. Returns what the text would lack. */
Problems shown_links_report(GBytes *input, BasemailPageFlags flags, Call *call,
                            BasemailReferenceFunc report, gpointer data);
