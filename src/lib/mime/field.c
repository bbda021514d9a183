#include "mime/field.h"

#include "bytes/search.h"

Span field_name(Span text)
{
    const char *end = span_end(text);
    const char *at = search_unprintable_or(text.data, end, ": ");

    /* RFC 5322 would allow the name "<URL", but that is the start of a body. */
    if (span_starts(text, SPAN("<")))
        return span_head(text, 0);

    /* RFC 5322 section 4.5 allows blanks before the colon. */
    const char *colon = skip_blanks(at, end);
    return span_between(text.data, colon < end && *colon == ':' ? at : text.data);
}

Span field_value(Span field)
{
    const char *colon = search_any(field.data, span_end(field), ":");

    return span_trim(span_skip(span_between(colon, span_end(field)), 1));
}

bool field_number(Span field, guint64 *number)
{
    Span digits = field_value(field);
    char text[sizeof "18446744073709551615"] = "";

    if (digits.length >= sizeof text || span_has(digits, '\0'))
        return false;
    memcpy(text, digits.data, digits.length);
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, number, NULL);
}

G_GNUC_NO_INLINE const char *field_skip_comment(const char *at, const char *end)
{
    size_t depth = 0;

    for (; at < end; at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (*at == '(')
            depth++;
        else if (*at == ')' && --depth == 0)
            return at + 1;
    }
    return end;
}

const char *field_skip_quoted(const char *at, const char *end)
{
    for (at++; (at = search_any(at, end, "\"\\")) < end; at = MIN(at + 2, end)) {
        if (*at == '"')
            return at + 1;
    }
    return end;
}

NEVER_INLINE const char *skip_any_comments(const char *at, const char *end)
{
    while ((at = skip_spaces(at, end)) < end && UNLIKELY(*at == '('))
        at = field_skip_comment(at, end);
    return at;
}

static inline const char *skip_comments(const char *at, const char *end)
{
    at = skip_spaces(at, end);
    return UNLIKELY(at < end && *at == '(') ? skip_any_comments(at, end) : at;
}

#define TOKEN_SIGNS "!#$%&'*+.^_`{|}~"

NEVER_INLINE const char *skip_rest_of_token(const char *at, const char *end)
{
    return search_word_end(at, end, "-" TOKEN_SIGNS);
}

Span field_take_token(Span *rest)
{
    const char *end = span_end(*rest);
    const char *start = skip_comments(rest->data, end);
    const char *at = search_word_end(start, end, "-");

    if (UNLIKELY(at != end && *at > ' ' && !byte_is_one_of(*at, "/;=\"")))
        at = skip_rest_of_token(at, end);
    *rest = span_between(at, end);
    return span_between(start, at);
}

bool field_take_delimiter(Span *rest, char delimiter)
{
    *rest = span_between(skip_comments(rest->data, span_end(*rest)), span_end(*rest));
    if (rest->length == 0 || *rest->data != delimiter)
        return false;
    *rest = span_skip(*rest, 1);
    return true;
}

/*
 * Readers drop any space beside a fold. After a fold, "(" would open a comment and "=" an
 * encoded-word.
 */
static bool can_fold_url(const char *at)
{

    return !byte_continues_utf8(*at) && !byte_is_one_of(*at, "(=") && !byte_is_space(*at) &&
           !byte_is_space(at[-1]);
}

static bool is_between_words(const char *at)
{
    return byte_is_blank(*at) ? !byte_is_space(at[1]) : *at == '<' && !byte_is_blank(at[-1]);
}

/* The last place after @start where @line may be folded, or NULL. */
static const char *find_fold(Span line, const char *start, bool (*suits)(const char *at))
{
    for (const char *at = line.data + MAX_LINE_LENGTH - 1; at > start; at--) {
        if (suits(at))
            return at;
    }
    return NULL;
}

/*
 * Folds between two words or items, else inside the URL, whose readers drop the whitespace
 * (RFC 2369 section 2, RFC 2557 section 4.4.2). With @one_url, spaces are part of that URL.
 */
static void append_folded(Buffer *out, Span line, Span line_end, bool one_url)
{
    const char *start = skip_blanks(span_end(field_name(line)), span_end(line));

    while (span_trim_end(line).length >= MAX_LINE_LENGTH) {
        const char *fold = one_url ? NULL : find_fold(line, start, is_between_words);

        if (fold == NULL && (fold = find_fold(line, start, can_fold_url)) == NULL)
            break;
        buffer_append(out, span_between(line.data, fold));
        buffer_append(out, line_end);
        if (!byte_is_blank(*fold))
            buffer_append_byte(out, ' ');
        line = span_between(fold, span_end(line));
        start = fold + 1;
    }
    buffer_append(out, line);
}

void field_apply_edits(Span field, Span line_end, const Edits *edits, Edits *out)
{
    g_auto(Buffer) edited = buffer_new(out->text.memory);

    for (Splice line = {span_head(field, 0), edits, 0, 0}; splice_next_line(&line, field);) {
        if (splice_line_length(&line) <= MAX_LINE_LENGTH) {
            edits_add_splice(out, &line);
            continue;
        }
        edited.length = 0;
        splice_append(&line, &edited);
        /* An edit that writes encoded-words has put each on a line of its own. */
        for (Span rest = buffer_span(&edited); rest.length > 0;)
            append_folded(&out->text, span_take_line(&rest), line_end,
                          field_is(field, SPAN("content-location")));
        edits_commit(out, line.source);
    }
}
