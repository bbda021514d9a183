#include "backup/restore.h"

#include "mime/field.h"

/* Fields that mail programs change or drop when they store, flag or move a message. */
#define BOOKKEEPING                                                                                \
    "status x-status x-keywords x-label x-uid x-uidl x-tuid x-imap x-imapbase x-mozilla-* "        \
    "x-evolution* x-gmail-labels x-gnus-* x-kmail-* x-sylpheed-* x-claws-* content-length lines "  \
    "return-path delivered-to x-from-line"

/* The message as it is now, as it was converted, and as it was before. */
typedef struct {
    const Layout *now;
    bool in_mbox;
    Layout converted; /* without its body */
    Span original_head;
    Span original_body;
    Buffer edits; /* of HeaderEdit */
    bool is_body_untouched;
    Span restored_body;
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
        if (follows_model || line < at)
            buffer_append(out, span_between(line, follows_model ? in_model : at));
        else if (restoration->in_mbox)
            buffer_append_byte(out, '>');
        written = at;
    }
    buffer_append(out, span_skip(now->body, model.length));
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

/* Copies fields off @fields up to one that is @wanted, and returns that; or nothing. */
static Span copy_fields_until(const Restoration *restoration, Span *fields, Span wanted,
                              Buffer *out)
{
    while (fields->length > 0) {
        Span field = layout_take_field(fields);

        if (wanted.length > 0 && is_same_but_for_spaces(field, wanted))
            return field;
        append_kept_field(restoration, field, out);
    }
    return SPAN("");
}

static bool is_bookkeeping(Span field)
{
    return span_in_list_nocase(field_name(field), BOOKKEEPING);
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
                     Buffer *out)
{
    g_auto(Buffer) head = buffer_new(out->memory);
    g_auto(Buffer) body = buffer_new(out->memory);
    size_t start = out->length;
    Restoration restoration = {
        .now = message,
        .in_mbox = in_mbox,
        .original_head = span_head(original, (size_t)record->body),
        .original_body = span_skip(original, (size_t)record->body),
        .edits = buffer_new(out->memory),
        .is_body_untouched = digest_equal(digest_of(message->body), record->converted_body),
    };
    bool is_restored =
        record_apply_edits(record, original, &head, &restoration.edits) && !out->memory->exhausted;

    restoration.converted = layout_of(buffer_span(&head));
    if (is_restored && !restoration.is_body_untouched)
        restyle_body(&restoration, &body);
    restoration.restored_body =
        restoration.is_body_untouched ? restoration.original_body : buffer_span(&body);
    is_restored = is_restored && restore_header(&restoration, out);
    if (is_restored)
        buffer_append(out, restoration.restored_body);
    else
        out->length = start;
    buffer_clear(&restoration.edits);
    return is_restored;
}
