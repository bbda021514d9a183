/* The headers of a message, as its reader wants them. */
#pragma once

#include "page/page.h"

/* Writes the subject, sender, recipients and date. Writes nothing if @message has none of them. */
void headers_write(Page *page, const Part *message);

/* Makes the subject of @message the title of the page. */
void headers_offer_title(Page *page, const Part *message);
