#include "scan/text/bare-url.h"

#include "bytes/search.h"

#define NO_BREAK_SPACE 0xA0
#define APOSTROPHE SPAN("\xE2\x80\x99")

/* The schemes that are found at the end of a longer word, as in "Read morehttps://". */
static const Span common_schemes[] = {
    SPAN_INIT("https"),
    SPAN_INIT("http"),
    SPAN_INIT("ftp"),
    SPAN_INIT("mailto"),
};

/* Real schemes that end in one of those. */
static const char longer_schemes[] = "sftp tftp shttp git+* svn+* hg+* bzr+*";

static Span word_before(const char *start, const char *colon)
{
    const char *at = colon;

    while (at > start && (g_ascii_isalnum(at[-1]) || at[-1] == '+'))
        at--;
    while (at < colon && !byte_is_letter(*at))
        at++;
    return span_between(at, colon);
}

static Span drop_glued_word(Span word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(common_schemes); i++) {
        Span scheme = common_schemes[i];
        Span tail = span_skip(word, word.length - MIN(scheme.length, word.length));

        if (span_equal_nocase(tail, scheme))
            return tail.data > word.data && span_in_list_nocase(word, longer_schemes) ? word : tail;
    }
    return word;
}

Span bare_url_find_scheme(Span text)
{
    const char *end = span_end(text);

    for (const char *from = text.data, *colon; (colon = search_byte(from, end, ':')) < end;
         from = colon + 1) {
        bool slashes = span_starts(span_between(colon, end), SPAN("://"));

        if (!slashes && (colon == from || byte_lower(colon[-1]) != 'o'))
            continue;

        Span name = drop_glued_word(word_before(from, colon));
        if (slashes ? name.length > 0 : span_equal_nocase(name, SPAN("mailto")))
            return span_between(name.data, colon + 1);
    }
    return (Span){end, 0};
}

/* Chinese and Japanese put no space after a URL, only their own punctuation. */
static bool ends_url(gunichar character)
{
    static const char marks[] = u8"\u00AB\u00BB\u2018\u201C\u201D\u201E" /* quotation marks */
                                u8"\u2014\u2026"                         /* long dash, ellipsis */
                                u8"\u200B\uFEFF"                         /* spaces of no width */
                                u8"\u3001\u3002\u300C\u300D\u3010\u3011\uFF08\uFF09\uFF0C";

    return character < NO_BREAK_SPACE || g_unichar_isspace(character) ||
           g_utf8_strchr(marks, -1, character) != NULL;
}

const char *bare_url_find_ascii_end(const char *at, const char *end)
{
    return search_unprintable_or(at, end, " <>\"`");
}

const char *bare_url_find_end(const char *at, const char *end)
{
    while ((at = bare_url_find_ascii_end(at, end)) < end) {
        gunichar character = g_utf8_get_char_validated(at, end - at);
        bool is_utf8 = g_unichar_validate(character);

        /* The one-byte charsets of mail nearly all have their no-break space at the same place. */
        if (is_utf8 ? ends_url(character) : *at == '\0' || (guchar)*at == NO_BREAK_SPACE)
            break;
        at = is_utf8 ? g_utf8_next_char(at) : at + 1;
    }
    return at;
}

static const char *find_unopened_bracket(const char *at, const char *end)
{
    for (size_t open = 0; (at = search_any(at, end, "()[]{}")) < end; at++) {
        if (byte_is_one_of(*at, "([{"))
            open++;
        else if (open-- == 0)
            break;
    }
    return at;
}

Span bare_url_trim(Span url, bool is_underlined)
{
    url = span_between(url.data, find_unopened_bracket(url.data, span_end(url)));
    while (url.length > 0) {
        char last = url.data[url.length - 1];

        if (byte_is_one_of(last, ".,;:!?'*([{") || (last == '_' && is_underlined))
            url.length--;
        else if (span_ends(url, APOSTROPHE))
            url.length -= APOSTROPHE.length;
        else
            break;
    }
    return url;
}
