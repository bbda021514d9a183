#include "page/choice.h"

#include "mime/field.h"
#include "mime/parameter.h"
#include "page/source.h"

static bool is_made_for_programs(const Entity *entity)
{
    return entity_is(entity, "text",
                     "calendar x-vcalendar vcard x-vcard directory rtf css xml javascript");
}

Display choice_display(const Part *leaf)
{
    const Entity *entity = leaf->entity;

    if (entity_is_attachment(entity) || is_made_for_programs(entity))
        return DISPLAY_AS_FILE;
    if (entity_is_html(entity))
        return DISPLAY_AS_HTML;
    if (entity_is(entity, "text", "enriched richtext"))
        return DISPLAY_AS_ENRICHED;
    if (entity_is(entity, "text", "plain markdown x-markdown"))
        return DISPLAY_AS_TEXT;
    if (entity_is(entity, "image", "png apng gif jpeg jpg pjpeg webp avif bmp svg+xml"))
        return entity->encoding != ENCODING_UNKNOWN ? DISPLAY_AS_IMAGE : DISPLAY_AS_FILE;
    if (span_in_list_nocase(entity->type, "text multipart") ||
        entity_is(entity, "message",
                  "delivery-status disposition-notification "
                  "feedback-report global-* external-body partial") ||
        entity_is(entity, "application", "pgp"))
        return DISPLAY_AS_SOURCE;
    return DISPLAY_AS_FILE;
}

/* AMP is HTML that needs its script, so any other alternative reads better. */
static Display rank(const Part *part)
{
    Display best = DISPLAY_AS_FILE;

    if (part->entity->kind == ENTITY_LEAF)
        return entity_is(part->entity, "text", "x-amp-html") ? DISPLAY_AS_SOURCE
                                                             : choice_display(part);
    if (part->entity->kind != ENTITY_MULTIPART || part->entity->descendants == 0)
        return DISPLAY_AS_SOURCE;
    if (entity_is(part->entity, "multipart", "related"))
        return rank(choice_start(part));
    for (const Part *child = part + 1; child < part_end(part); child = part_end(child)) {
        Display display = rank(child);

        best = MAX(best, display);
    }
    return best;
}

const Part *choice_alternative(const Part *multipart, unsigned worse_than)
{
    const Part *best = NULL;
    Display best_rank = DISPLAY_AS_FILE;

    for (const Part *child = multipart + 1; child < part_end(multipart); child = part_end(child)) {
        Display display = rank(child);

        if (display >= best_rank && display < worse_than) {
            best = child;
            best_rank = display;
        }
    }
    return best;
}

static Span without_brackets(Span id)
{
    id = span_trim(id);
    id = span_skip(id, span_starts(id, SPAN("<")) ? 1 : 0);
    return span_between(id.data, search_byte(id.data, span_end(id), '>'));
}

const Part *choice_start(const Part *multipart)
{
    g_autofree char *decoded = NULL;
    Span start =
        without_brackets(parameter_find(multipart->entity->parameters, SPAN("start"), &decoded));

    for (const Part *child = multipart + 1; child < part_end(multipart) && start.length > 0;
         child = part_end(child)) {
        if (span_equal(without_brackets(field_value(entity_field(child->entity, FIELD_CONTENT_ID))),
                       start))
            return child;
    }
    /* Some senders put the images first and name no start. */
    for (const Part *child = multipart + 1; child < part_end(multipart); child = part_end(child)) {
        if (!entity_is(child->entity, "image", "*"))
            return child;
    }
    return multipart + 1;
}

static bool has_field(const Entity *entity, Span name)
{
    return entity_find_field(entity, name).length > 0;
}

/* A sender cannot pass for a saved page, and so hide the headers: delivery adds one of these. */
static bool was_sent(const Entity *entity)
{
    for (size_t i = 0; i < entity->field_count; i++) {
        if (span_in_list_nocase(field_name(entity_field_at(entity, i)),
                                "received return-path delivered-to to cc bcc newsgroups"))
            return true;
    }
    return false;
}

/* Browsers write a From with no address, such as "<Saved by Blink>", and Office writes none. */
const Part *choice_saved_page(const Part *root)
{
    const Entity *entity = root->entity;
    bool is_group = entity->descendants > 0 && entity_is(entity, "multipart", "related");
    const Part *page = is_group ? choice_start(root) : root;

    if (!entity_is_html(page->entity) || was_sent(entity))
        return NULL;
    if (entity->header.length == 0)
        return page;

    Span from = entity_find_field(entity, SPAN("from"));
    bool is_located = entity_has(page->entity, FIELD_CONTENT_LOCATION);
    if (from.length > 0)
        return !span_has(from, '@') && (is_group || is_located) ? page : NULL;
    return is_located && (is_group || !has_field(entity, SPAN("subject"))) ? page : NULL;
}
