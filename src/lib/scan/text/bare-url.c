#include "scan/text/bare-url.h"

#include "bytes/search.h"

#define NO_BREAK_SPACE 0xA0
/* The one-byte charsets of mail nearly all agree on the no-break space and on these marks. */
#define ONE_BYTE_MARKS "\xA0\x84\x85\x91\x92\x93\x94\x97\xAB\xBB"
#define HIRAGANA_WO 0x3092
#define USUAL_LENGTH 64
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

/* The blocks of East Asian punctuation also hold letters, such as the mark that repeats one. */
static bool is_wide_punctuation(gunichar character)
{
    return ((character >= 0x3000 && character <= 0x303F) ||
            (character >= 0xFF00 && character <= 0xFF64)) &&
           g_unichar_ispunct(character);
}

static bool ends_url(gunichar character)
{
    static const char marks[] = u8"\u00AB\u00BB\u2018\u201C\u201D\u201E" /* quotation marks */
                                u8"\u2014\u2026"                         /* long dash, ellipsis */
                                u8"\u200B\uFEFF"                         /* spaces of no width */
                                u8"\u200E\u200F\u061C"                   /* marks of direction */
                                u8"\u060C\u061B\u061F\u06D4";            /* Arabic punctuation */

    return character < NO_BREAK_SPACE || g_unichar_isspace(character) ||
           is_wide_punctuation(character) || g_utf8_strchr(marks, -1, character) != NULL;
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

        if (is_utf8 ? ends_url(character) : *at == '\0' || byte_is_one_of(*at, ONE_BYTE_MARKS))
            break;
        at = is_utf8 ? g_utf8_next_char(at) : at + 1;
    }
    return at;
}

/* Whether prose in the script of @character may follow a URL with no space between them. */
static bool is_written_close(gunichar character)
{
    GUnicodeScript script = g_unichar_get_script(character);

    return script == G_UNICODE_SCRIPT_HAN || script == G_UNICODE_SCRIPT_HIRAGANA ||
           script == G_UNICODE_SCRIPT_KATAKANA || script == G_UNICODE_SCRIPT_HANGUL ||
           script == G_UNICODE_SCRIPT_THAI || script == G_UNICODE_SCRIPT_ARABIC;
}

/*
 * Such a script is part of the URL where it starts a label, a segment or a value, and is prose
 * where it follows one that is in ASCII. The Japanese particle "wo" starts no word at all.
 */
static bool starts_prose(const char *url, const char *at, gunichar character)
{
    const char *start = at;

    if (!is_written_close(character))
        return false;
    while (start > url && (g_ascii_isalnum(start[-1]) || byte_is_one_of(start[-1], ",;!")))
        start--;
    return (start < at || character == HIRAGANA_WO) && start > url && (guchar)start[-1] < 0x80;
}

/* The first bracket that @url did not open, or the first prose. */
static const char *find_surroundings(Span url)
{
    const char *end = span_end(url);
    const char *at = url.data;

    for (size_t open = 0; (at = search_unprintable_or(at, end, "()[]{}")) < end; at++) {
        if (byte_is_one_of(*at, "([{")) {
            open++;
        } else if (byte_is_one_of(*at, ")]}")) {
            if (open-- == 0)
                break;
        } else if (starts_prose(url.data, at, g_utf8_get_char_validated(at, end - at))) {
            break;
        }
    }
    return at;
}

Span bare_url_trim(Span url, bool is_underlined)
{
    url = span_between(url.data, find_surroundings(url));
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

/* The end of the ASCII host at @at if it has two labels and ends in letters; otherwise @at. */
static const char *find_host_end(const char *at, const char *end)
{
    Span host = span_between(at, search_word_end(at, end, ".-"));
    size_t letters = 0;

    while (span_ends(host, SPAN(".")) || span_ends(host, SPAN("-")))
        host.length--;

    const char *dot = memrchr(host.data, '.', host.length);
    if (dot == NULL || !g_ascii_isalnum(*at) || span_has_text(host, SPAN("..")))
        return at;

    Span last = span_between(dot + 1, span_end(host));
    while (letters < last.length && byte_is_letter(last.data[letters]))
        letters++;
    return letters >= 2 && (letters == last.length || last.data[letters] == '-') ? span_end(host)
                                                                                 : at;
}

/* Whether the byte before @at belongs to a word or a path that would be cut in two there. */
static bool follows_word(Span text, const char *at)
{
    if (at == text.data)
        return false;
    if ((guchar)at[-1] < 0x80)
        return g_ascii_isalnum(at[-1]) || byte_is_one_of(at[-1], "@./\\-=");

    const char *before = g_utf8_find_prev_char(text.data, at);
    gunichar character = before != NULL ? g_utf8_get_char_validated(before, at - before) : 0;
    return g_unichar_isalpha(character) && !is_written_close(character);
}

/* Whether a name that stops at @at goes on in letters outside ASCII, and so has been cut. */
static bool precedes_letter(const char *at, const char *end)
{
    gunichar character = at < end ? g_utf8_get_char_validated(at, end - at) : 0;

    return g_unichar_isalpha(character) && !is_written_close(character);
}

static Span read_address(Span text, const char *at_sign)
{
    const char *start = at_sign;
    const char *end = find_host_end(at_sign + 1, span_end(text));

    while (start > text.data && (g_ascii_isalnum(start[-1]) || byte_is_one_of(start[-1], "._+-'")))
        start--;

    bool is_whole = !follows_word(text, start) && !precedes_letter(end, span_end(text));
    while (start < at_sign && !g_ascii_isalnum(*start))
        start++;
    return is_whole && start < at_sign && end > at_sign + 1 ? span_between(start, end)
                                                            : span_head(text, 0);
}

/* One word may hold many hosts, so it is read only about as far as the first of them goes. */
static Span find_word(Span text)
{
    for (size_t reach = USUAL_LENGTH;; reach *= 2) {
        Span window = span_head_utf8(text, reach);
        Span word = span_between(text.data, bare_url_find_end(text.data, span_end(window)));

        if (word.length < window.length || reach >= text.length ||
            find_surroundings(word) < span_end(word))
            return word;
    }
}

static Span read_www_host(Span text, const char *start)
{
    const char *end = span_end(text);
    const char *name = start + strlen("www.");
    const char *host_end = follows_word(text, start) ? name : find_host_end(name, end);

    if (host_end == name || precedes_letter(host_end, end) || (host_end < end && *host_end == '@'))
        return span_head(text, 0);
    if (host_end == end || !byte_is_one_of(*host_end, "/?#:"))
        return span_between(start, host_end);
    return bare_url_trim(find_word(span_between(start, end)),
                         start > text.data && start[-1] == '_');
}

BareName bare_name_find(Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data; (at = search_any(at, end, "@.")) < end; at++) {
        BareName name = {span_head(text, 0), SPAN("mailto:")};

        if (*at == '@')
            name.text = read_address(text, at);
        else if (at - text.data >= 3 && span_equal_nocase((Span){at - 3, 3}, SPAN("www")))
            name = (BareName){read_www_host(text, at - 3), SPAN("https://")};
        if (name.text.length > 0)
            return name;
    }
    return (BareName){{end, 0}, SPAN("")};
}
