#include "backup/restore.h"

#include "mailbox/separator.h"
#include "mime/field.h"

/* Fields that mail programs change or drop when they store, flag or move a message. */
#define BOOKKEEPING                                                                                \
    "status x-status x-keywords x-label x-uid x-uidl x-tuid x-imap x-imapbase x-mozilla-* "        \
    "x-evolution* x-gmail-labels x-gnus-* x-kmail-* x-sylpheed-* x-claws-* content-length lines "  \
    "return-path delivered-to x-from-line"

/* The message as it is now, as it was converted, and as it was before. */
typedef struct {
    const Layout *now;
    Layout converted; /* without its body */
    Span original_head;
    Span original_body;
    Buffer edits; /* of HeaderEdit */
    bool is_body_untouched;
    Span restored_body;
    unsigned *differences;
} Restoration;

/*
 * Follows the header edits, to find the place in the original that corresponds to a place in the
 * converted message.
 */
typedef struct {
    const HeaderEdit *edit;
    size_t edits_left;
    size_t in_original;
    size_t in_converted;
} Tracer;

static size_t trace(Tracer *tracer, size_t offset)
{
    for (; tracer->edits_left > 0; tracer->edit++, tracer->edits_left--) {
        size_t start = tracer->in_converted + (tracer->edit->offset - tracer->in_original);

        if (start >= offset)
            break;
        tracer->in_converted = start + tracer->edit->text_length;
        tracer->in_original = tracer->edit->offset + tracer->edit->length;
    }
    return tracer->in_original + (MAX(offset, tracer->in_converted) - tracer->in_converted);
}

static bool is_same_but_for_spaces(Span left, Span right)
{
    const char *first = left.data;
    const char *second = right.data;

    if (span_equal(left, right))
        return true;
    for (;; first++, second++) {
        first = skip_spaces(first, span_end(left));
        second = skip_spaces(second, span_end(right));
        if (first == span_end(left) || second == span_end(right))
            return first == span_end(left) && second == span_end(right);
        if (*first != *second)
            return false;
    }
}

static Span line_end_of(Span line)
{
    return span_skip(line, span_chomp(line).length);
}

/* An empty @line_end leaves the lines as they are. */
static void append_lines(Buffer *out, Span text, Span line_end)
{
    while (line_end.length > 0 && span_has(text, '\n')) {
        buffer_append(out, span_chomp(span_take_line(&text)));
        buffer_append(out, line_end);
    }
    buffer_append(out, text);
}

static bool has_only(Span text, Span line_end)
{
    while (text.length > 0) {
        Span found = line_end_of(span_take_line(&text));

        if (found.length > 0 && found.length != line_end.length)
            return false;
    }
    return true;
}

static size_t count_from_lines(Span body)
{
    const char *line = NULL;
    size_t count = 0;

    for (const char *at = body.data; (at = layout_find_from_line(body, at, &line)) < span_end(body);
         at++)
        count++;
    return count;
}

/* Appends the original body, with the stored one's line ends, "From " quoting and ending. */
static void restyle_body(const Restoration *restoration, Buffer *out)
{
    const Layout *now = restoration->now;
    Span model = layout_trim_body(now->body);
    Span body = layout_trim_body(restoration->original_body);
    bool is_restyled =
        !span_equal(now->gap, restoration->converted.gap) || has_only(model, now->gap);
    bool follows_model = count_from_lines(body) == count_from_lines(model);
    const char *written = body.data;
    const char *in_model = model.data;

    for (const char *at = body.data;; at++, in_model += follows_model ? 1 : 0) {
        const char *line = NULL;

        at = layout_find_from_line(body, at, &line);
        append_lines(out, span_between(written, line), is_restyled ? now->gap : SPAN(""));
        if (at == span_end(body))
            break;
        if (follows_model)
            in_model = layout_find_from_line(model, in_model, &line);
        buffer_append(out, span_between(line, follows_model ? in_model : at));
        written = at;
    }
    buffer_append(out, span_skip(now->body, model.length));
}

/* Takes @text up to its next line that starts with "From ", and returns what it took. */
static Span take_until_from_line(Span *text, bool skips_first)
{
    const char *found = !skips_first && span_starts(*text, SPAN("From "))
                            ? text->data
                            : search_text(text->data, span_end(*text), SPAN("\nFrom "));
    Span taken =
        span_between(text->data, found < span_end(*text) && *found == '\n' ? found + 1 : found);

    *text = span_skip(*text, taken.length);
    return taken;
}

/* Whether @text has no unquoted "From " line, and no separator, that @model does not have too. */
static bool divides_as(Span text, Span model)
{
    for (bool is_later = false;; is_later = true) {
        take_until_from_line(&text, is_later);
        take_until_from_line(&model, is_later);
        if (text.length == 0 || model.length == 0)
            return text.length == 0;
        if (separator_opens(text) && !separator_opens(model))
            return false;
    }
}

/*
 * A line that was part of a URL may be one that starts a message in an mbox. Quotes the "From "
 * lines in @out from @start on, unless @model, which that text replaces, has the same ones
 * unquoted.
 */
static bool quote_from_lines(Buffer *out, size_t start, Span model)
{
    if (divides_as(span_skip(buffer_span(out), start), model))
        return false;

    g_auto(Buffer) unquoted = buffer_new(out->memory);
    buffer_append(&unquoted, span_skip(buffer_span(out), start));
    out->length = start;

    Span rest = buffer_span(&unquoted);
    buffer_append(out, take_until_from_line(&rest, false));
    while (rest.length > 0) {
        buffer_append_byte(out, '>');
        buffer_append(out, take_until_from_line(&rest, true));
    }
    return true;
}

/* The same for all that precedes the body, in which the first such line is the separator. */
static void quote_head(const Layout *now, Buffer *out, size_t start)
{
    Span model = span_between(now->preamble.data, now->body.data);
    Span head = span_skip_bom(span_skip(buffer_span(out), start));

    model = span_skip_bom(model);
    take_until_from_line(&model, false);
    take_until_from_line(&head, false);
    span_take_line(&model);
    span_take_line(&head);
    quote_from_lines(out, out->length - head.length, model);
}

static size_t measure_bytes(Span body)
{
    return body.length;
}

static size_t measure_lines(Span body)
{
    size_t lines = 0;

    for (; body.length > 0; lines++)
        span_take_line(&body);
    return lines;
}

static Span find_value(Span header, Span name)
{
    while (header.length > 0) {
        Span field = layout_take_field(&header);

        if (field_is(field, name))
            return field_value(field);
    }
    return SPAN("");
}

/* A Content-Length or Lines field follows the body, if it was right. */
static void append_size_field(const Restoration *restoration, Span field, Span name,
                              size_t (*measure)(Span body), Buffer *out)
{
    Span body = restoration->now->body;
    Span value = field_value(field);
    guint64 number = 0;

    buffer_append(out, span_between(field.data, value.data));
    if (restoration->is_body_untouched &&
        span_equal(value, find_value(restoration->converted.header, name)))
        buffer_append(out, find_value(layout_of(restoration->original_head).header, name));
    else if (field_number(field, &number) && number >= measure(layout_trim_body(body)) &&
             number <= measure(body))
        buffer_append_number(out, number + measure(restoration->restored_body) - measure(body));
    else
        buffer_append(out, value);
    buffer_append(out, span_between(span_end(value), span_end(field)));
}

static void append_kept_field(const Restoration *restoration, Span field, Buffer *out)
{
    if (field_is(field, SPAN("content-length")))
        append_size_field(restoration, field, SPAN("content-length"), measure_bytes, out);
    else if (field_is(field, SPAN("lines")))
        append_size_field(restoration, field, SPAN("lines"), measure_lines, out);
    else
        buffer_append(out, field);
}

/* Appends @original for @field, which is what @converted has become. */
static void append_original_field(Span field, Span converted, Span original, Buffer *out)
{
    Span line_end = line_end_of(field);

    if (span_equal(converted, original)) {
        buffer_append(out, field);
    } else if (span_equal(line_end, line_end_of(converted)) || original.length == 0) {
        buffer_append(out, original);
    } else {
        append_lines(out, span_chomp(original), line_end);
        buffer_append(out, line_end);
    }
}

static bool is_bookkeeping(Span field)
{
    return span_in_list_nocase(field_name(field), BOOKKEEPING);
}

/* Copies fields off @fields up to one that is @wanted, and returns that; or nothing. */
static Span copy_fields_until(const Restoration *restoration, Span *fields, Span wanted,
                              Buffer *out)
{
    while (fields->length > 0) {
        Span field = layout_take_field(fields);

        if (wanted.length > 0 && is_same_but_for_spaces(field, wanted))
            return field;
        *restoration->differences += is_bookkeeping(field) ? 0 : 1;
        append_kept_field(restoration, field, out);
    }
    return SPAN("");
}

static bool comes_next(Span fields, Span field)
{
    return span_equal(layout_take_field(&fields), field);
}

/* Where a message has no header, lines of text that look like separators may have been edited. */
static bool restore_preamble(Span preamble, Span converted, Span original, Buffer *out)
{
    bool is_edited = !span_equal(converted, original);

    if (is_edited && !span_ends(preamble, converted))
        return false;
    buffer_append(out, span_head(preamble, preamble.length - (is_edited ? converted.length : 0)));
    buffer_append(out, is_edited ? original : SPAN(""));
    return true;
}

/* Each field of the conversion must still be there, in order. Any others were added since. */
static bool restore_header(const Restoration *restoration, Buffer *out)
{
    const Layout *converted = &restoration->converted;
    Tracer tracer = {BUFFER_ITEMS(&restoration->edits, HeaderEdit),
                     BUFFER_COUNT(&restoration->edits, HeaderEdit), 0, 0};
    Span unwritten =
        span_skip(restoration->original_head, trace(&tracer, converted->preamble.length));
    Span fields = restoration->now->header;

    if (!restore_preamble(restoration->now->preamble, converted->preamble,
                          span_between(restoration->original_head.data, unwritten.data), out))
        return false;

    for (Span rest = converted->header; rest.length > 0;) {
        Span wanted = layout_take_field(&rest);
        Span traced = span_head(restoration->original_head,
                                trace(&tracer, (size_t)(rest.data - converted->preamble.data)));
        /* An edit can add a field in the middle of a line of the original. */
        const char *end = span_ends(wanted, SPAN("\n"))
                              ? search_line_start(unwritten.data, span_end(traced))
                              : span_end(traced);
        Span original = span_between(unwritten.data, end);

        unwritten = span_skip(unwritten, original.length);
        if (is_bookkeeping(wanted) &&
            !(restoration->is_body_untouched && comes_next(fields, wanted)))
            continue;

        Span field = copy_fields_until(restoration, &fields, wanted, out);
        if (field.length == 0)
            return false;
        append_original_field(field, wanted, original, out);
    }
    copy_fields_until(restoration, &fields, SPAN(""), out);
    append_original_field(restoration->now->gap, converted->gap, unwritten, out);
    return true;
}

bool restore_message(const Layout *message, bool in_mbox, const Record *record, Span original,
                     Buffer *out, unsigned *differences)
{
    g_auto(Buffer) head = buffer_new(out->memory);
    g_auto(Buffer) body = buffer_new(out->memory);
    size_t start = out->length;
    Restoration restoration = {
        .now = message,
        .differences = differences,
        .original_head = span_head(original, (size_t)record->body),
        .original_body = span_skip(original, (size_t)record->body),
        .edits = buffer_new(out->memory),
        .is_body_untouched = digest_equal(digest_of(message->body), record->converted_body),
    };
    bool is_restored =
        record_apply_edits(record, original, &head, &restoration.edits) && !out->memory->exhausted;

    restoration.converted = layout_of(buffer_span(&head));
    *differences = (restoration.is_body_untouched ? 0U : 1U) +
                   (span_equal(message->preamble, restoration.converted.preamble) ? 0U : 1U);
    if (restoration.is_body_untouched)
        buffer_append(&body, restoration.original_body);
    else if (is_restored)
        restyle_body(&restoration, &body);
    if (in_mbox && quote_from_lines(&body, 0, message->body))
        restoration.is_body_untouched = false;
    restoration.restored_body = buffer_span(&body);
    is_restored = is_restored && restore_header(&restoration, out);
    if (is_restored && in_mbox)
        quote_head(message, out, start);
    if (is_restored)
        buffer_append(out, restoration.restored_body);
    else
        out->length = start;
    buffer_clear(&restoration.edits);
    return is_restored;
}
