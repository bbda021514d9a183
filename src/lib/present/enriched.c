#include "present/enriched.h"

#include "charset/to-utf8.h"
#include "mime/gmime.h"

/* GMime aborts if it runs out of memory, so it is given nothing large. */
#define MAX_ENRICHED ((size_t)1 << 20)

bool enriched_append_html(const Entity *entity, Span text, Buffer *out)
{
    if (!entity_is(entity, "text", "enriched richtext") || text.length > MAX_ENRICHED)
        return false;

    bool is_rich_text = entity_is(entity, "text", "richtext");
    GMimeFilter *filter =
        GMIME(g_mime_filter_enriched_new)(is_rich_text ? GMIME_FILTER_ENRICHED_IS_RICHTEXT : 0);
    /* The filter wants its input writable, and looks one byte beyond it. */
    g_autofree char *copy = g_strndup(text.data, text.length);
    char *html = NULL;
    size_t length = 0;
    size_t unused = 0;

    GMIME(g_mime_filter_complete)(filter, copy, text.length, 0, &html, &length, &unused);
    if (length > 0)
        charset_append_utf8(out, charset_utf8(), (Span){html, length});
    GMIME(g_object_unref)(filter);
    return true;
}
