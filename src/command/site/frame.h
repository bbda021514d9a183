/*
 * The navigation around a page. It stays outside the main element, which no sender's content can
 * leave. It is put around the finished bytes, so that it can be renewed when the mail has gone.
 */
#pragma once

#include "page/writer.h"
#include "site/lists.h"

/* Changes whenever frame_message() would put something else around @letter. */
guint64 frame_sign(const Lists *lists, const Letter *letter);

/* Appends @page with the navigation of @letter in place of any it has. False if it is not ours. */
bool frame_message(const Lists *lists, const Letter *letter, Span page, Buffer *out);

/* Appends the @page of a list in @section. @up leads from it to the top of the site. */
void frame_list(SiteSection section, const char *up, Span page, Buffer *out);

/* What the navigation and the lists both write: */

const char *section_title(SiteSection section);

/* Opens a link. */
void write_link_to(Writer *out, const char *up, SitePath path);

/* Text from a message, which cannot turn the direction of what is around it. */
void write_isolated(Writer *out, Span text);

void write_subject(Writer *out, const Letter *letter);
void write_sender(Writer *out, Span name);
void write_date(Writer *out, const Letter *letter);

/* Indents the element that has just been opened. */
void write_depth(Writer *out, guint depth);
