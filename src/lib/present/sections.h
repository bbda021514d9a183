/* What has a heading: a message, with rows from its header, and the events of an invitation. */
#pragma once

#include "present/presentation.h"

/* Begins the section of @message. */
void sections_begin_message(Presentation *presentation, const Part *message, SectionKind kind);

/*
 * Shows each event of the calendar @part, unless they are those of the calendar before it, whose
 * lines @previous keeps. False if there is none to show.
 */
bool sections_show_invitation(Presentation *presentation, const Part *part, Buffer *previous);

/* Appends the fields that are the body of @part, decoded and each on one line. */
void sections_append_returned_header(Presentation *presentation, const Part *part, Buffer *out);
