#include "mailbox/mail-writer.h"

#include "mailbox/maildir.h"
#include "mime/field.h"

/* Held bytes are looked at only this often, so that moving the rest up costs little. */
#define LEAST_HELD ((size_t)256 << 10)

typedef struct {
    guint64 offset; /* among all the bytes that were held */
    size_t length;
    bool raises_uid_validity;
    bool length_overshoots;
    MboxSearch search;
} Mark;

/* Digits of a header that are to be written differently. */
typedef struct {
    Span digits;
    guint64 number;
    char padding;
} Mend;

bool mail_writer_start(MailWriter *writer, const MailFile *file, Output *output, GError **error)
{
    *writer = (MailWriter){
        .file = file,
        .output = output,
        .marks = buffer_new(&output->memory),
        .held = buffer_new(&output->memory),
        .counts_lines = mail_file_is_in_maildir(file) && maildir_name_needs_lines(file->name),
    };
    return file->compression == NULL || output_compress(output, file->compression, error);
}

void mail_writer_clear(MailWriter *writer)
{
    buffer_clear(&writer->marks);
    buffer_clear(&writer->held);
}

static void count_lines(MailWriter *writer, Span bytes)
{
    const char *end = span_end(bytes);

    for (const char *at = bytes.data; (at = search_byte(at, end, '\n')) < end; at++) {
        if ((at > bytes.data ? at[-1] : writer->last_byte) != '\r')
            writer->bare_line_feeds++;
    }
    if (bytes.length > 0)
        writer->last_byte = end[-1];
}

/* Writes @text up to the end of what @mend concerns, and returns the rest. */
static Span write_mended(Output *output, Span text, Mend mend)
{
    if (mend.digits.length == 0 || mend.digits.data < text.data)
        return text;

    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, mend.number);

    output_write(output, span_between(text.data, mend.digits.data));
    for (size_t length = strlen(number); length < mend.digits.length; length++)
        output_write(output, (Span){&mend.padding, 1});
    output_write(output, span_of_string(number));
    return span_between(span_end(mend.digits), span_end(text));
}

/* Dovecot trusts the sizes in its index for as long as the UIDVALIDITY stays. */
static Mend raise_uid_validity(Span message)
{
    Span digits = mbox_find_uid_validity(message);
    guint64 number = 0;

    for (size_t i = 0; i < digits.length; i++)
        number = number * 10 + (guint64)(digits.data[i] - '0');
    return (Mend){digits, number % G_MAXUINT32 + 1, '0'};
}

/* The length of the body, without the empty line before the next message. */
static Mend correct_length(Span message)
{
    Span field = mbox_find_field(message, MBOX_LENGTH_FIELD);
    Span body = mbox_find_body(message);

    if (span_ends(span_chomp(body), SPAN("\n")))
        body = span_chomp(body);
    return (Mend){field.length > 0 ? field_value(field) : field, body.length, ' '};
}

/*
 * Writes the message that opens @text, unless it takes more text to judge it. A Content-Length that
 * was wrong can come to land on a separator when messages change size. Readers would then believe
 * it, and take several messages for one.
 */
static bool write_marked(Output *output, Mark *mark, Span text, bool at_end)
{
    if (text.length < MAX(mark->length, mark->search.wanted) && !at_end)
        return false;

    Span message = span_head(text, mark->length);
    size_t apparent =
        mark->length_overshoots ? mbox_find_end(text, at_end, &mark->search) : mark->length;
    if (apparent == 0)
        return false;

    Mend first = mark->raises_uid_validity ? raise_uid_validity(message) : (Mend){0};
    Mend second = apparent != mark->length ? correct_length(message) : (Mend){0};
    bool is_reversed = first.digits.length > 0 && second.digits.length > 0 &&
                       second.digits.data < first.digits.data;

    message = write_mended(output, message, is_reversed ? second : first);
    output_write(output, write_mended(output, message, is_reversed ? first : second));
    return true;
}

static void drop_front(Buffer *buffer, size_t length)
{
    buffer->length -= length;
    if (length > 0)
        memmove(buffer->data, buffer->data + length, buffer->length);
}

static void release_held(MailWriter *writer, bool at_end)
{
    Mark *marks = BUFFER_ITEMS(&writer->marks, Mark);
    Span held = buffer_span(&writer->held);
    size_t count = BUFFER_COUNT(&writer->marks, Mark);
    size_t written = 0;
    size_t done = 0;

    if (writer->output->memory.exhausted)
        return;
    for (;; done++) {
        size_t next =
            done < count ? (size_t)(marks[done].offset - writer->held_offset) : held.length;

        output_write(writer->output, span_skip(span_head(held, next), written));
        written = next;
        if (done == count ||
            !write_marked(writer->output, &marks[done], span_skip(held, next), at_end))
            break;
        written += marks[done].length;
    }
    drop_front(&writer->marks, done * sizeof(Mark));
    drop_front(&writer->held, written);
    writer->held_offset += written;
}

void mail_writer_announce(MailWriter *writer, Slice slice, size_t length)
{
    const MailFile *file = writer->file;
    Mark mark = {.offset = writer->held_offset + writer->held.length,
                 .length = length,
                 .raises_uid_validity = file->has_uid_validity && !writer->has_started,
                 .length_overshoots = slice.length_overshoots};

    if (file->kind == MAIL_EMLX) {
        g_autofree char *line = emlx_make_count_line(&file->emlx, length);

        mail_writer_write(writer, span_of_string(line));
    }
    if (mark.raises_uid_validity || mark.length_overshoots)
        BUFFER_PUSH(&writer->marks, mark);
    writer->has_started = true;
}

G_GNUC_NO_INLINE void mail_writer_write(MailWriter *writer, Span bytes)
{
    if (writer->counts_lines)
        count_lines(writer, bytes);
    if (writer->marks.length == 0) {
        output_write(writer->output, bytes);
        return;
    }

    size_t before = writer->held.length;
    buffer_append(&writer->held, bytes);
    if (writer->held.length / LEAST_HELD > before / LEAST_HELD)
        release_held(writer, false);
}

bool mail_writer_finish(MailWriter *writer, GError **error)
{
    if (writer->marks.length > 0)
        release_held(writer, true);
    return mail_file_finish_output(writer->file, writer->output, error);
}

char *mail_writer_new_name(const MailWriter *writer)
{
    guint64 size = writer->output->size;

    if (!mail_file_is_named_by_size(writer->file))
        return g_strdup(writer->file->name);
    return maildir_resized_name(writer->file->name, writer->size_read, size,
                                size + writer->bare_line_feeds);
}
