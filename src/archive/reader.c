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
    Span pending = buffer_span(&reader->source->pending);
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

/* Hands the pending buffer over, rather than copying it, and keeps only its unused end. */
static void hand_over(Buffer *pending, size_t used, Buffer *bytes)
{
    Span rest = span_skip(buffer_span(pending), used);
    Buffer spare = {bytes->data, 0, bytes->capacity, pending->exhausted};

    if (spare.capacity > 8 * BATCH_SIZE)
        buffer_clear(&spare);
    *bytes = (Buffer){pending->data, used, pending->capacity, bytes->exhausted};
    *pending = spare;
    if (rest.length > 0)
        buffer_append(pending, rest);
}

bool reader_next(Reader *reader, Buffer *bytes, Buffer *slices, GError **error)
{
    Source *source = reader->source;
    size_t used = 0;

    slices->length = 0;
    while (used == 0 && !(source->at_end && source->pending.length == 0)) {
        if (!source_fill(source, MAX(reader->search.wanted, source->pending.length + BATCH_SIZE),
                         error))
            return false;
        used = slice(reader, slices);
    }
    if (used > 0)
        hand_over(&source->pending, used, bytes);
    return !(source->exhausted || *slices->exhausted) || fail_memory(error, source->path);
}
