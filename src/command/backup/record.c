#include "backup/record.h"

#include "bytes/search.h"
#include "io/text.h"

#define FORMAT_VERSION 1
#define DIGEST_DIGITS 32

static void append_edit(Buffer *out, const BasemailEdit *edit, bool is_first)
{
    g_autofree char *text = g_base64_encode((const guchar *)edit->text, edit->text_length);

    text_append(out, is_first ? "[" : ",[");
    buffer_append_number(out, edit->offset);
    text_append(out, ",");
    buffer_append_number(out, edit->length);
    text_append(out, ",\"");
    text_append(out, text);
    text_append(out, "\"]");
}

/* Returns the offset in the original that corresponds to @body in the converted message. */
static size_t append_header_edits(const BasemailResult *result, size_t body, Buffer *out)
{
    size_t in_original = 0;
    size_t in_converted = 0;
    BasemailEdit edit;

    for (gsize i = 0; basemail_result_get_edit(result, i, &edit) &&
                      in_converted + (edit.offset - in_original) < body;
         i++) {
        in_converted += edit.offset - in_original;
        edit.text_length = MIN(edit.text_length, body - in_converted);
        append_edit(out, &edit, i == 0);
        in_converted += edit.text_length;
        in_original = edit.offset + edit.length;
    }
    return in_original + (body - in_converted);
}

void record_describe(Record *record, Span original, const BasemailResult *result, Buffer *out)
{
    g_autoptr(GBytes) bytes = basemail_result_get_bytes(result, NULL);

    if (bytes == NULL) {
        out->memory->exhausted = true;
        return;
    }

    Span converted = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    Layout layout = layout_of(converted);

    record->length = original.length;
    record->original = digest_of(original);
    record->fingerprint = fingerprint_of(&layout);
    record->converted_body = digest_of(layout.body);
    record->body = append_header_edits(result, converted.length - layout.body.length, out);
}

static void append_number(Buffer *out, const char *opening, guint64 number)
{
    text_append(out, opening);
    buffer_append_number(out, number);
}

static void append_text(Buffer *out, const char *opening, Span text)
{
    text_append(out, opening);
    buffer_append(out, text);
}

static void append_digest(Buffer *out, const char *opening, Digest digest)
{
    char digits[DIGEST_DIGITS];

    for (size_t i = 0; i < DIGEST_DIGITS; i++) {
        guint64 half = i < DIGEST_DIGITS / 2 ? digest.high : digest.low;

        digits[i] = "0123456789abcdef"[half << (i % (DIGEST_DIGITS / 2) * 4) >> 60];
    }
    append_text(out, opening, (Span){digits, sizeof digits});
}

void record_append(const Record *record, Buffer *out)
{
    size_t start = out->length;

    append_number(out, "{\"version\":", FORMAT_VERSION);
    append_text(out, ",\"time\":\"", record->time);
    append_text(out, "\",\"source\":", record->source);
    append_number(out, ",\"message\":", record->message);
    append_text(out, ",\"file\":\"", record->file);
    append_number(out, "\",\"offset\":", record->offset);
    append_number(out, ",\"length\":", record->length);
    append_digest(out, ",\"original\":\"", record->original);
    append_digest(out, "\",\"fingerprint\":\"", record->fingerprint);
    append_digest(out, "\",\"converted_body\":\"", record->converted_body);
    append_number(out, "\",\"body\":", record->body);
    append_text(out, ",\"header_edits\":[", record->header_edits);
    append_digest(out, "],\"check\":\"", digest_of(span_skip(buffer_span(out), start)));
    text_append(out, "\"}\n");
}

/* A line is read only as it was written: the check at its end rules out any other form. */
static bool take_literal(Span *rest, const char *literal)
{
    bool is_there = span_starts(*rest, span_of_string(literal));

    *rest = span_skip(*rest, is_there ? strlen(literal) : 0);
    return is_there;
}

static bool take_number(Span *rest, const char *opening, guint64 *number)
{
    if (!take_literal(rest, opening))
        return false;
    for (*number = 0; rest->length > 0 && g_ascii_isdigit(*rest->data) && *number < G_MAXINT64 / 16;
         *rest = span_skip(*rest, 1))
        *number = *number * 10 + (guint64)(*rest->data - '0');
    return true;
}

/* Takes the text between @opening and the next @closing, which stays. */
static bool take_text(Span *rest, const char *opening, const char *closing, Span *text)
{
    if (!take_literal(rest, opening))
        return false;
    *text =
        span_between(rest->data, search_text(rest->data, span_end(*rest), span_of_string(closing)));
    *rest = span_skip(*rest, text->length);
    return true;
}

static bool take_digest(Span *rest, const char *opening, Digest *digest)
{
    if (!take_literal(rest, opening) || rest->length < DIGEST_DIGITS)
        return false;
    *digest = (Digest){0};
    for (size_t i = 0; i < DIGEST_DIGITS; i++) {
        guint64 *half = i < DIGEST_DIGITS / 2 ? &digest->high : &digest->low;
        unsigned digit = (guchar)rest->data[i];

        *half = *half << 4 | ((digit > '9' ? digit - 'a' + 10 : digit - '0') & 0xF);
    }
    *rest = span_skip(*rest, DIGEST_DIGITS);
    return true;
}

/* Only the names that backups are given count, so that an index cannot name another file. */
static bool is_file_name(Span name)
{
    guint64 number = 0;

    return take_number(&name, "", &number) && number > 0 &&
           (span_equal(name, SPAN(".eml")) || span_equal(name, SPAN(".mbox")));
}

RecordState record_parse(Span line, Record *record)
{
    Span rest = line;
    guint64 version = 0;
    Digest check;

    if (take_number(&rest, "{\"version\":", &version) && version > FORMAT_VERSION)
        return RECORD_TOO_NEW;
    if (!take_text(&rest, ",\"time\":\"", "\",", &record->time) ||
        !take_text(&rest, "\",\"source\":", ",\"message\":", &record->source) ||
        !take_number(&rest, ",\"message\":", &record->message) ||
        !take_text(&rest, ",\"file\":\"", "\",", &record->file) ||
        !take_number(&rest, "\",\"offset\":", &record->offset) ||
        !take_number(&rest, ",\"length\":", &record->length) ||
        !take_digest(&rest, ",\"original\":\"", &record->original) ||
        !take_digest(&rest, "\",\"fingerprint\":\"", &record->fingerprint) ||
        !take_digest(&rest, "\",\"converted_body\":\"", &record->converted_body) ||
        !take_number(&rest, "\",\"body\":", &record->body) ||
        !take_text(&rest, ",\"header_edits\":[", "],\"check\":", &record->header_edits))
        return RECORD_DAMAGED;

    Digest found = digest_of(span_between(line.data, rest.data));
    return take_digest(&rest, "],\"check\":\"", &check) && span_equal(rest, SPAN("\"}")) &&
                   digest_equal(found, check) && is_file_name(record->file) &&
                   record->body <= record->length
               ? RECORD_SOUND
               : RECORD_DAMAGED;
}

static size_t append_decoded(Buffer *out, Span base64)
{
    guchar *room = (guchar *)buffer_reserve(out, base64.length + 3);
    int state = 0;
    guint saved = 0;
    size_t length = room != NULL && base64.length > 0
                        ? g_base64_decode_step(base64.data, base64.length, room, &state, &saved)
                        : 0;

    out->length += length;
    return length;
}

bool record_apply_edits(const Record *record, Span original, Buffer *head, Buffer *edits)
{
    Span rest = record->header_edits;
    guint64 done = 0;

    while (rest.length > 0) {
        guint64 offset = 0;
        guint64 length = 0;
        Span text;

        if (!take_number(&rest, edits->length == 0 ? "[" : ",[", &offset) ||
            !take_number(&rest, ",", &length) || !take_text(&rest, ",\"", "\"]", &text) ||
            !take_literal(&rest, "\"]") || offset < done || offset + length > record->body)
            return false;
        buffer_append(head, span_skip(span_head(original, (size_t)offset), (size_t)done));

        HeaderEdit edit = {(size_t)offset, (size_t)length, append_decoded(head, text)};
        BUFFER_PUSH(edits, edit);
        done = offset + length;
    }
    buffer_append(head, span_skip(span_head(original, (size_t)record->body), (size_t)done));
    return true;
}
