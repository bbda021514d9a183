#include "walk/linkless.h"

#include "mime/parameter.h"
#include "scan/text/text.h"

/* No byte of a field becomes more than this many of a base, by decoding and percent-encoding. */
#define MOST_EXPANSION 16

/* Other fields can give a base or a syntax too, and a long one must be refused by the walk. */
static bool declares_only_short_base(const Entity *message, const BasemailOptions *options)
{
    size_t length =
        entity_field(message, FIELD_BASE).length + entity_field(message, FIELD_CONTENT_BASE).length;

    return length > 0 && length <= options->limits.base_size / MOST_EXPANSION &&
           options->base_headers == NULL && !entity_has(message, FIELD_X_RSS_URL) &&
           !entity_has(message, FIELD_X_RSS_LINK) && !entity_has(message, FIELD_ARCHIVED_AT);
}

/* Whether ASCII is ASCII in @charset, which may be NULL, and no text in it counts as damaged. */
static bool is_plain(const Charset *charset)
{
    return charset == NULL || charset->family == CHARSET_UNDECLARED ||
           charset->family == CHARSET_SINGLE_BYTE || charset->family == CHARSET_UTF_8;
}

bool message_has_idle_base(const LinkFinder *finder, const Entity *message)
{
    const BasemailOptions *options = finder->call->options;
    const char *end = span_end(message->body);

    return declares_only_short_base(message, options) && message->encoding == ENCODING_LINES &&
           syntax_of_entity(message) == SYNTAX_TEXT && is_plain(options->charset) &&
           is_plain(parameters_charset(message->parameters)) &&
           is_plain(charset_of_text(message->body, NULL)) &&
           search_text_nocase(message->body.data, end, TEXT_WRAPPER_OPENING) == end &&
           !links_may_be_in_header(finder, message);
}
