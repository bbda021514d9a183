#include "scan/header.h"

#include "bytes/search.h"
#include "mime/encoded-words.h"
#include "mime/field.h"
#include "scan/text/bare-url.h"
#include "scan/text/text.h"

static const char untouchable_headers[] =
    /* addresses */
    "from sender reply-to to cc bcc resent-* mail-followup-to mail-reply-to errors-to "
    "disposition-notification-to return-receipt-to original-recipient apparently-to "
    /* identifiers */
    "message-id in-reply-to references supersedes content-id list-id "
    /* trace */
    "return-path received* x-received delivered-to envelope-to x-original-to x-envelope-* path "
    /* signatures */
    "dkim-signature domainkey-signature x-google-dkim-signature arc-* authentication-results "
    "autocrypt* x-pgp-sig "
    /* structure, bases, and a name that an edit could turn into a boundary */
    "content-type content-transfer-encoding content-disposition content-length content-md5 lines "
    "mime-version base content-base --*";

bool header_is_untouchable(Span name)
{
    return span_in_list_nocase(name, untouchable_headers);
}

static Span skip_url_label(Span text)
{
    text = span_trim(text);
    return span_starts_nocase(text, SPAN("url:")) ? span_trim(span_skip(text, 4)) : text;
}

/* A file name may start with a parenthesis too, so a comment must stand apart. */
static Span skip_leading_comments(Span value)
{
    const char *end = span_end(value);

    while (span_starts(value, SPAN("("))) {
        const char *after = field_skip_comment(value.data, end);

        if (after < end && !byte_is_space(*after) && !byte_is_one_of(*after, "<\""))
            break;
        value = span_between(skip_spaces(after, end), end);
    }
    return value;
}

static Span drop_trailing_comment(Span value)
{
    if (!span_ends(value, SPAN(")")))
        return value;
    for (size_t i = 1; i < value.length; i++) {
        if (value.data[i] == '(' && byte_is_space(value.data[i - 1]))
            return span_trim_end(span_head(value, i));
    }
    return value;
}

Reference header_value_url(Span value, HeaderKind kind)
{
    Reference reference = {.role = kind == HEADER_LOCATION ? ROLE_LOCATION : ROLE_PROSE};
    Span url = skip_leading_comments(span_trim(value));

    if (span_starts(url, SPAN("\"")))
        url = span_trim(span_between(url.data + 1, search_byte(url.data + 1, span_end(url), '"')));
    else if (!span_starts(url, SPAN("<")))
        url = drop_trailing_comment(url);

    if (span_starts(url, SPAN("<")))
        url = span_between(url.data + 1, search_byte(url.data, span_end(url), '>'));
    else
        /* Browsers and Word write file names here, spaces and all. */
        reference.place.keeps_spaces = kind == HEADER_LOCATION;
    reference.raw = skip_url_label(url);
    return reference;
}

Reference header_single_url(Span field, HeaderKind kind)
{
    Span value = field_value(field);
    Reference reference = header_kind_has_items(kind)
                              ? (Reference){.raw = value, .role = ROLE_PROSE}
                              : header_value_url(value, kind);

    reference.name = field_name(field);
    return reference;
}

/* RFC 2369 section 2 and RFC 8288 section 3: brackets in comments and strings are not items. */
static void scan_items(Span value, Emitter *emitter)
{
    const char *end = span_end(value);

    for (const char *at = value.data; (at = search_any(at, end, "<(\"")) < end;) {
        if (*at == '(') {
            at = field_skip_comment(at, end);
        } else if (*at == '"') {
            at = field_skip_quoted(at, end);
        } else {
            const char *start = at + 1;

            at = search_any(start, end, "<>");
            if (at < end && *at == '>')
                emit(emitter, skip_url_label(span_between(start, at)));
        }
    }
}

/* Without its brackets only an absolute URL counts, for "List-Post: NO" is none. */
static bool starts_with_bare_url(Span value)
{
    if (value.length == 0 || !byte_is_letter(*value.data))
        return false;

    const char *end = search_any(value.data, span_end(value), " \t\n<");
    Span scheme = bare_url_find_scheme(span_between(value.data, end));

    return scheme.length > 0 && scheme.data == value.data;
}

/* Reports the items at the start of @value that lack their brackets, and returns the rest. */
static Span scan_bare_items(Span value, Emitter *emitter)
{
    const char *end = span_end(value);

    while (starts_with_bare_url(value)) {
        const char *after = search_any(value.data, end, " \t\r\n<");

        emit(emitter, span_between(value.data, after[-1] == ',' ? after - 1 : after));
        value = span_between(skip_spaces(after, end), end);
    }
    return value;
}

/* Text inserted in an encoded-word would corrupt it, so only what lies between them is scanned. */
static void scan_wrappers(Span value, const Emitter *emitter)
{
    TextScanner scanner = text_scanner_new(value, (TextRules){.bare = false}, emitter->sink);

    scanner.emitter = *emitter;
    while (value.length > 0) {
        Span word = words_find(value);

        text_scanner_scan(&scanner, span_between(value.data, word.data));
        value = span_between(span_end(word), span_end(value));
    }
}

bool header_has_encoded_items(Span value)
{
    Span word = words_find(value);
    Span before = span_trim_end(span_between(value.data, word.data));

    return word.length > 0 && words_are_in_url(value) &&
           (before.length == 0 || span_ends(before, SPAN(",")));
}

void header_scan(Span name, Span value, HeaderKind kind, const Sink *sink)
{
    Emitter emitter = {
        .sink = sink,
        .reference.name = name,
        .reference.role = kind == HEADER_LIST ? ROLE_LIST_ITEM : ROLE_PROSE,
    };

    if (kind == HEADER_ARCHIVED_AT && starts_with_bare_url(value))
        emit(&emitter, drop_trailing_comment(value));
    else if (kind != HEADER_OTHER)
        scan_items(scan_bare_items(value, &emitter), &emitter);
    else if (name.length > 0 && !header_is_untouchable(name))
        scan_wrappers(value, &emitter);
}
