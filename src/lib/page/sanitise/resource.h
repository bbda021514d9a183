/* What becomes of a sender's URL: embedded data, a link that is safe to click, or nothing. */
#pragma once

#include "page/escape.h"
#include "page/source.h"

/* Stands where a URL must be written and nothing may load. */
#define NO_RESOURCE "data:,"

typedef enum {
    RESOURCE_IMAGE,
    RESOURCE_FONT,
    RESOURCE_MEDIA,
} ResourceKind;

typedef enum {
    RESOURCE_WRITTEN,
    RESOURCE_REMOTE, /* held back */
    RESOURCE_MISSING,
} ResourceOutcome;

/* Appends the URL from which the page may load @reference. Appends nothing if there is none. */
ResourceOutcome resource_append(Source *source, const Reference *reference, ResourceKind kind,
                                UrlContext context, Buffer *out);

/* Appends the content of @part as a data URL. Returns its size before encoding. */
size_t resource_append_part(Page *page, const Part *part, Buffer *out);

/* The same for a link that saves it. */
size_t resource_append_download(Page *page, const Part *part, Buffer *out);

/* Appends the media type that @entity claims, with nothing but letters, digits and "-.+/" in it. */
void resource_append_type(const Entity *entity, Buffer *out);

/* Appends @text as a data URL of the UTF-8 media @type. */
void resource_append_text(Page *page, Span type, Span text, Buffer *out);

/*
 * Appends the href for the link @reference, for an attribute; false if the link must not work.
 * A link to a place in its own document starts with "#".
 */
bool resource_append_hyperlink(Source *source, const Reference *reference, Buffer *out);

/* Appends the id of the place where @part is shown or listed. */
void resource_append_part_id(const Page *page, const Part *part, Buffer *out);
