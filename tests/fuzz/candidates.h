/* Holds the search for candidates to the reader that takes every token. */
#pragma once

#include "scan/html/html.h"
#include "url/split.h"

/* The search may pass over a style that can hold no URL and, if so asked, an absolute URL. */
static inline bool attribute_matters(const Attribute *attribute, HtmlFlags flags)
{
    Span value = attribute->value;

    if (attribute->rule->syntax == VALUE_CSS)
        return search_any(value.data, span_end(value), "(@&") < span_end(value);
    return attribute->rule->syntax != VALUE_URL || !(flags & HTML_SKIP_ABSOLUTE) ||
           !url_is_absolute(value, URL_RFC3986);
}

/* A digest of where the attributes that matter are; 0 if there are none. */
static inline size_t digest_attributes(const Token *tag, HtmlFlags flags)
{
    size_t digest = 0;

    for (size_t i = 0; i < tag->kept_count; i++) {
        if (attribute_matters(&tag->kept[i], flags))
            digest = digest * 65599 + (size_t)(tag->kept[i].name.data - tag->source.data);
    }
    return digest;
}

static inline bool tag_matters(const Token *tag, HtmlFlags flags)
{
    return digest_attributes(tag, flags) != 0 ||
           (tag->element->traits & (TRAIT_BASE | TRAIT_STYLE));
}

static inline bool find_tag_that_matters(HtmlReader *reader, Token *tag)
{
    while (html_reader_find(reader, tag)) {
        if (tag_matters(tag, reader->flags))
            return true;
    }
    return false;
}

/* Aborts unless both ways find the same tags. Returns how many that is. */
static inline size_t check_candidates(Markup markup, HtmlFlags flags)
{
    HtmlReader whole;
    HtmlReader leaping;
    Token token;
    Token found;
    size_t count = 0;

    html_read(&whole, markup, flags);
    html_read(&leaping, markup, flags);
    while (html_reader_next(&whole, &token) != TOKEN_END) {
        if (token.kind != TOKEN_START_TAG || !tag_matters(&token, flags))
            continue;
        g_assert_true(find_tag_that_matters(&leaping, &found));
        g_assert_true(found.source.data == token.source.data);
        g_assert_cmpuint(found.source.length, ==, token.source.length);
        g_assert_cmpuint(digest_attributes(&found, flags), ==, digest_attributes(&token, flags));
        g_assert_true(found.foreign == token.foreign && found.inert == token.inert);
        count++;
    }
    g_assert_false(find_tag_that_matters(&leaping, &found));
    return count;
}
