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

const char *field_skip_comment(const char *at, const char *end)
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

static const char *skip_comments(const char *at, const char *end)
{
    while ((at = skip_spaces(at, end)) < end && *at == '(')
        at = field_skip_comment(at, end);
    return at;
}

Span field_take_token(Span *rest)
{
    const char *end = span_end(*rest);
    const char *start = skip_comments(rest->data, end);
    const char *at = search_unprintable_or(start, end, " ;/=\"()<>@,:\\[]?");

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
 * Where to fold a line that is too long: between two words or items, else inside the URL, whose
 * readers drop the whitespace (RFC 2369 section 2, RFC 2557 section 4.4.2). With @keeps_spaces,
 * the spaces are part of the URL, and a fold beside one would take it along.
 */
static size_t find_fold(Span line, bool keeps_spaces)
{
    const char *text = line.data;
    size_t indent = (size_t)(skip_blanks(text, span_end(line)) - text);
    size_t last = MAX_LINE_LENGTH - 1;

    for (size_t at = last; at > indent && !keeps_spaces; at--) {
        if (byte_is_blank(text[at]) ? !byte_is_space(text[at + 1])
                                    : text[at] == '<' && !byte_is_blank(text[at - 1]))
            return at;
    }
    /* After a fold, a parenthesis would open a comment, and "=" an encoded-word. */
    while (last > indent + 1 &&
           (byte_is_one_of(text[last], "(= \t\r") || byte_is_space(text[last - 1])))
        last--;
    return last;
}

static void append_folded(Buffer *out, Span line, Span line_end, bool keeps_spaces)
{
    while (span_trim_end(line).length >= MAX_LINE_LENGTH) {
        size_t fold = find_fold(line, keeps_spaces);

        buffer_append(out, span_head(line, fold));
        buffer_append(out, line_end);
        line = span_skip(line, fold);
        if (!byte_is_blank(*line.data))
            buffer_append_byte(out, ' ');
    }
    buffer_append(out, line);
}

void field_apply_edits(Span field, Span line_end, const Edits *edits, Edits *out)
{
    g_auto(Buffer) edited = buffer_new(out->text.exhausted);

    for (Splice line = {span_head(field, 0), edits, 0, 0}; splice_next_line(&line, field);) {
        if (splice_line_length(&line) <= MAX_LINE_LENGTH) {
            edits_add_splice(out, &line);
            continue;
        }
        edited.length = 0;
        splice_append(&line, &edited);
        append_folded(&out->text, buffer_span(&edited), line_end,
                      field_is(field, SPAN("content-location")));
        edits_commit(out, line.source);
    }
}
