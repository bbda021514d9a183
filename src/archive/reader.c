#include "archive/reader.h"

/* Large enough to hide the cost of handing a batch over, small enough for a core's own cache. */
#define BATCH_SIZE ((size_t)256 << 10)

static size_t find_end(Reader *reader, Span text)
{
    const Source *source = reader->source;

    if (reader->is_mbox)
        return mbox_find_end(text, source->at_end, &reader->search);
    reader->search.searched = text.length;
    reader->search.wanted = text.length + MIN(source_remaining(source), reader->message_limit) + 1;
    return source->at_end ? text.length : 0;
}

/* Slices what is pending. Returns how many bytes that takes. */
static size_t slice(Reader *reader, Buffer *slices)
{
    Span pending = source_pending(reader->source);
    MboxSearch *search = &reader->search;
    size_t used = 0;

    while (used < pending.length) {
        Slice next = {find_end(reader, span_skip(pending, used)), search->headless};
        bool overflows =
            next.length == 0 && search->searched > (search->headless ? 0 : reader->message_limit);

        if (overflows)
            next.length = search->searched;
        if (next.length == 0)
            break;
        BUFFER_PUSH(slices, next);
        used += next.length;
        *search = (MboxSearch){.headless = overflows};
    }
    return used;
}

bool reader_next(Reader *reader, Messages *messages, GError **error)
{
    Source *source = reader->source;
    size_t used = 0;

    messages->slices.length = 0;
    while (used == 0 && !(source->at_end && source_pending(source).length == 0)) {
        size_t wanted = MAX(reader->search.wanted, source_pending(source).length + BATCH_SIZE);

        if (!source_fill(source, wanted, error))
            return false;
        used = slice(reader, &messages->slices);
    }
    if (used > 0)
        messages->text = source_take(source, used, &messages->storage, messages->text);
    return !(source->memory.exhausted || messages->slices.memory->exhausted) ||
           fail_memory(error, source->path);
}
