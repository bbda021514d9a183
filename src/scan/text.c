#include "scan/text.h"

#include "bytes/search.h"

static bool has_blank_line(Span text)
{
    span_take_line(&text);
    while (text.length > 0) {
        Span line = span_take_line(&text);

        if (span_ends(line, SPAN("\n")) && span_trim(line).length == 0)
            return true;
    }
    return false;
}

Span text_find_wrapper(Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data;
         (at = search_text_nocase(at, end, TEXT_WRAPPER_OPENING)) < end;) {
        const char *start = at + TEXT_WRAPPER_OPENING.length;

        at = search_any(start, end, "<>");
        /* One left open must not be closed by the quote mark of a later paragraph. */
        if (at < end && *at == '>' && !has_blank_line(span_between(start, at)))
            return span_between(start, at);
    }
    return (Span){NULL, 0};
}

static size_t count_byte(Span text, char byte)
{
    size_t count = 0;

    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == byte ? 1 : 0;
    return count;
}

/* Drops the punctuation of the sentence around @url, and brackets that it did not open. */
static Span trim_punctuation(Span url)
{
    bool bracketed = false;

    for (; url.length > 0; url.length--) {
        char last = url.data[url.length - 1];

        if (!bracketed && (last == ')' || last == ']')) {
            bracketed = true;
            if (count_byte(url, last) <= count_byte(url, last == ')' ? '(' : '['))
                break;
        } else if (!byte_is_one_of(last, ".,;:!?'*")) {
            break;
        }
    }
    return url;
}

static const char *scheme_start(const char *start, const char *colon)
{
    const char *at = colon;

    while (at > start && (g_ascii_isalnum(at[-1]) || at[-1] == '+'))
        at--;
    while (at < colon && !g_ascii_isalpha(*at))
        at++;
    return at;
}

static void scan_bare(Span text, Emitter *emitter)
{
    const char *end = span_end(text);
    const char *from = text.data;

    for (const char *colon; (colon = search_byte(from, end, ':')) < end;) {
        bool slashes = span_starts(span_between(colon, end), SPAN("://"));
        bool may_be_mail = colon > from && byte_lower(colon[-1]) == 'o';
        const char *start = slashes || may_be_mail ? scheme_start(from, colon) : colon;

        from = colon + 1;
        if (start == colon ||
            (!slashes && !span_equal_nocase(span_between(start, colon), SPAN("mailto"))))
            continue;
        from = search_any(from, end, " \n\r\t<>\"");

        Span url = trim_punctuation(span_between(start, from));
        if (span_end(url) > colon + 3)
            emit(emitter, url);
    }
}

static Emitter text_emitter(const Sink *sink, Role role)
{
    return (Emitter){
        .sink = sink,
        .reference = {.name = SPAN("text"), .place.language = LANGUAGE_TEXT, .role = role},
    };
}

void text_scan(Span text, bool bare, const Sink *sink)
{
    Emitter emitter = text_emitter(sink, ROLE_PROSE);

    for (Span inside; (inside = text_find_wrapper(text)).data != NULL;) {
        if (bare)
            scan_bare(span_between(text.data, inside.data - TEXT_WRAPPER_OPENING.length), &emitter);
        emit(&emitter, inside);
        text = span_between(span_end(inside), span_end(text));
    }
    if (bare)
        scan_bare(text, &emitter);
}

void uri_list_scan(Span text, const Sink *sink)
{
    Emitter emitter = text_emitter(sink, ROLE_RESOURCE);

    for (text = span_skip_bom(text); text.length > 0;) {
        Span line = span_trim(span_take_line(&text));

        if (line.length > 0 && *line.data != '#')
            emit(&emitter, line);
    }
}
