#include "base/feed.h"

#include "mime/field.h"
#include "mime/header.h"

/* On a mailing list, Archived-At names a copy of the message, not where its links came from. */
static bool is_from_feed2exec(const Entity *entity)
{
    Span agent = entity_find_field(entity, SPAN("user-agent"));

    return agent.length > 0 && span_starts_nocase(field_value(agent), SPAN("feed2exec"));
}

size_t feed_find_fields(const Entity *entity, Span fields[MOST_FEED_FIELDS])
{
    size_t count = 0;

    if (entity_has(entity, FIELD_X_RSS_URL))
        fields[count++] = entity_field(entity, FIELD_X_RSS_URL);
    if (entity_has(entity, FIELD_X_RSS_LINK))
        fields[count++] = entity_field(entity, FIELD_X_RSS_LINK);
    if (entity_has(entity, FIELD_ARCHIVED_AT) && is_from_feed2exec(entity))
        fields[count++] = entity_field(entity, FIELD_ARCHIVED_AT);
    return count;
}

/* Python's rss2email and feed2exec use html2text. The rss2email in Go writes X-RSS-Link. */
bool feed_has_markdown(const Entity *entity)
{
    return entity_has(entity, FIELD_X_RSS_URL) ||
           (entity_has(entity, FIELD_ARCHIVED_AT) && is_from_feed2exec(entity));
}

bool feed_is_url_field(Span field)
{
    KnownField known = header_classify(field);

    return known == FIELD_X_RSS_URL || known == FIELD_X_RSS_LINK || known == FIELD_ARCHIVED_AT;
}
