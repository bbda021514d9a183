#include "cli/link-json.h"

#include "convert/long-text.h"
#include "io/text.h"

static inline void append_member(Buffer *out, const char *opening, const char *value)
{
    text_append(out, opening);
    if (value != NULL)
        text_append_json(out, value);
    else
        text_append(out, "null");
}

/*
 * Most of an object is the same as in the one before it, or says again what it has said. So each of
 * these runs of members is written once and then copied.
 */
struct JsonWriter {
    Memory memory;
    Buffer opening; /* for the whole message */
    Buffer closing;
    Buffer verdict; /* from the base to the kind */
    Buffer base;    /* these two are what the verdict was written from */
    unsigned codes;
};

JsonWriter *json_writer_new(void)
{
    JsonWriter *writer = g_new0(JsonWriter, 1);

    writer->opening = writer->closing = writer->verdict = writer->base =
        buffer_new(&writer->memory);
    return writer;
}

void json_writer_free(void *data)
{
    JsonWriter *writer = data;

    buffer_clear(&writer->opening);
    buffer_clear(&writer->closing);
    buffer_clear(&writer->verdict);
    buffer_clear(&writer->base);
    g_free(writer);
}

void json_writer_begin_message(JsonWriter *writer)
{
    writer->opening.length = writer->closing.length = 0;
}

static void write_common_members(JsonWriter *writer, const Message *message,
                                 const BasemailReference *reference)
{
    append_member(&writer->opening, "{\"source\":", message->path);
    text_append(&writer->opening, ",\"message\":");
    buffer_append_number(&writer->opening, message->number);
    append_member(&writer->closing, "],\"message_id\":", reference->message_id);
    append_member(&writer->closing, ",\"date\":", reference->date);
    text_append(&writer->closing, "}\n");
}

static Span verdict_of(JsonWriter *writer, const BasemailReference *reference)
{
    unsigned codes = reference->base_source << 24 | reference->action << 16 |
                     reference->reason << 8 | reference->kind;
    Span base = span_of_string(reference->base != NULL ? reference->base : "");
    Buffer *out = &writer->verdict;

    if (out->length > 0 && codes == writer->codes && span_equal(base, buffer_span(&writer->base)))
        return buffer_span(out);
    writer->codes = codes;
    writer->base.length = out->length = 0;
    buffer_append(&writer->base, base);
    append_member(out, ",\"base\":", reference->base);
    append_member(out, ",\"base_source\":", basemail_source_name(reference->base_source));
    append_member(out, ",\"action\":", basemail_action_name(reference->action));
    if (reference->reason != BASEMAIL_REASON_NONE)
        append_member(out, ",\"reason\":", basemail_reason_name(reference->reason));
    append_member(out, ",\"kind\":", basemail_kind_name(reference->kind));
    return buffer_span(out);
}

/* The last URL that has been written, and where in the report. */
typedef struct {
    const char *url; /* NULL if the report may have been passed on since */
    size_t offset;
    size_t length;
} LastUrl;

static void append_url(Message *message, const char *url, LastUrl *last)
{
    Buffer *out = message->out;

    if (url != NULL && last->url != NULL && (url == last->url || strcmp(url, last->url) == 0)) {
        if (buffer_reserve(out, last->length) != NULL)
            buffer_append(out, (Span){out->data + last->offset, last->length});
        return;
    }
    last->offset = out->length;
    last->url = message_append_json(message, url) ? url : NULL;
    last->length = out->length - last->offset;
}

static void append_lists(Buffer *out, const BasemailReference *reference)
{
    const char *separator = "";

    text_append(out, ",\"wrappers\":[");
    for (const char *const *name = reference->wrappers; *name != NULL; name++)
        append_member(out, name > reference->wrappers ? "," : "", *name);
    text_append(out, "],\"warnings\":[");
    for (BasemailWarnings warning = 1; warning <= reference->warnings; warning <<= 1) {
        if ((reference->warnings & warning) != 0) {
            append_member(out, separator, basemail_warning_name(warning));
            separator = ",";
        }
    }
}

void json_writer_append(JsonWriter *writer, Message *message, const BasemailReference *reference)
{
    Buffer *out = message->out;
    LastUrl last = {0};

    if (writer->opening.length == 0)
        write_common_members(writer, message, reference);
    buffer_append(out, buffer_span(&writer->opening));
    append_member(out, ",\"part\":", reference->part);
    append_member(out, ",\"where\":", reference->where);
    text_append(out, ",\"raw\":");
    append_url(message, reference->raw, &last);
    text_append(out, ",\"url\":");
    append_url(message, reference->url, &last);
    buffer_append(out, verdict_of(writer, reference));
    append_member(out, ",\"text\":", reference->text);
    append_member(out, ",\"target\":", reference->target);
    text_append(out, ",\"destination\":");
    append_url(message, reference->destination, &last);
    append_member(out, ",\"host\":", reference->host);
    append_lists(out, reference);
    buffer_append(out, buffer_span(&writer->closing));
    out->memory->exhausted |= writer->memory.exhausted;
}
