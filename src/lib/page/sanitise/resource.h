/* What becomes of a sender's URL: embedded data, a link that is safe to click, or nothing. */
#pragma once

#include "page/page.h"

/* Stands where a URL must be written and nothing may load. */
#define NO_RESOURCE "data:,"

typedef enum {
    RESOURCE_IMAGE, /* or a font */
    RESOURCE_MEDIA,
} ResourceKind;

typedef enum {
    RESOURCE_WRITTEN,
    RESOURCE_REMOTE, /* held back */
    RESOURCE_MISSING,
} ResourceOutcome;

/*
 * Adds the URL from which the page may load @reference to the value of the last attribute, or adds
 * nothing. It never has a fragment, with which a browser might load it as a document.
 */
ResourceOutcome resource_write(Source *source, const Reference *reference, ResourceKind kind,
                               Writer *out);

/* The same for an image or a font in CSS. This always appends a whole url(). */
ResourceOutcome resource_append_css_url(Source *source, const Reference *reference, Buffer *css);

/* Appends a url() that holds @sheet, which has been disarmed. */
void resource_append_css_sheet(Page *page, Span sheet, Buffer *css);

/* Appends @text as a CSS string in which nothing could start a token, were it read as code. */
void resource_append_css_string(Span text, Buffer *css);

/* Adds @file, as a data URL for an image or for a download, to the value of the last attribute. */
void resource_write_file(Page *page, const File *file, bool is_image, Writer *out);

/*
 * Appends the href for the link to @referent, not escaped; false if the link must not work.
 * A link to a place in its own document starts with "#".
 */
bool resource_append_href(Source *source, const Referent *referent, Buffer *href);

/* Writes the id attribute of the place where @part is shown or listed. */
void resource_write_part_id(const Part *part, Writer *out);

/* A part of text, such as a frame or a style sheet, while it is written into another. */
typedef struct {
    Embedding embedding;
    Source source;
} Inclusion;

/* False if @part may not be embedded. There is then nothing to end. */
bool inclusion_begin(Inclusion *inclusion, Page *page, const Part *part);
void inclusion_end(Inclusion *inclusion, size_t written);
