/* Mail that a feed tool made of a feed's item. It names the item's URL in a header. */
#pragma once

#include "mime/entity.h"

#define MOST_FEED_FIELDS 3

/* Fills @fields with those of @entity that hold such a URL, the best first. Returns their count. */
size_t feed_find_fields(const Entity *entity, Span fields[MOST_FEED_FIELDS]);

/* Whether html2text wrote the plain text of @entity, which is then a kind of Markdown. */
bool feed_has_markdown(const Entity *entity);

/* Whether @field has the name of one of those. */
bool feed_is_url_field(Span field);
