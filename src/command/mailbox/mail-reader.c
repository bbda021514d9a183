#include "mailbox/mail-reader.h"

/* Large enough to hide the cost of handing a batch over, small enough for a core's own cache. */
#define BATCH_SIZE ((size_t)256 << 10)

/* As mbox_find_end(), for any kind of file. */
static size_t find_end(MailReader *reader, Span text)
{
    const MailFile *file = reader->file;
    bool at_end = input_is_complete(file->input);

    if (file->kind == MAIL_MBOX)
        return mbox_find_end(text, at_end, &reader->search);
    if (file->kind == MAIL_EMLX && !reader->search.headless && text.length >= file->emlx.count)
        return file->emlx.count;
    reader->search.searched = text.length;
    reader->search.wanted =
        text.length + MIN(input_remaining(file->input), reader->message_limit) + 1;
    return at_end ? text.length : 0;
}

/* Slices what has come. Returns how many bytes that takes. */
static size_t slice(MailReader *reader, Buffer *slices)
{
    Span pending = input_peek(reader->file->input);
    MboxSearch *search = &reader->search;
    size_t used = 0;

    while (used < pending.length) {
        size_t length = find_end(reader, span_skip(pending, used));
        bool overflows =
            length == 0 && search->searched > (search->headless ? 0 : reader->message_limit);
        Slice next = {overflows ? search->searched : length, !search->headless,
                      search->length_overshoots && !overflows};

        if (next.length == 0)
            break;
        BUFFER_PUSH(slices, next);
        used += next.length;
        *search = (MboxSearch){.headless = overflows || reader->file->kind == MAIL_EMLX};
    }
    return used;
}

static bool skip_count_line(MailReader *reader, GError **error)
{
    const MailFile *file = reader->file;
    size_t length = file->kind == MAIL_EMLX && !reader->has_started ? file->emlx.line_length : 0;

    reader->has_started = true;
    if (!input_fill(file->input, length + (length > 0 ? file->emlx.count : 0), error))
        return false;
    input_skip(file->input, length);
    return true;
}

bool mail_reader_next(MailReader *reader, Slices *slices, GError **error)
{
    Input *input = reader->file->input;
    size_t used = 0;

    slices->slices.length = 0;
    if (!skip_count_line(reader, error))
        return false;
    while (used == 0 && !(input_is_complete(input) && input_peek(input).length == 0)) {
        if (!input_fill(input, MAX(reader->search.wanted, input_peek(input).length + BATCH_SIZE),
                        error))
            return false;
        used = slice(reader, &slices->slices);
    }
    if (slices->slices.memory->exhausted)
        return fail_memory(error, reader->file->path);
    return used == 0 || input_take(input, used, &slices->chunk, error);
}
