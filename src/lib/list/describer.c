#include "list/describer.h"

#include "charset/to-utf8.h"
#include "list/coverage.h"
#include "mime/date.h"
#include "mime/field.h"
#include "mime/parameter.h"
#include "scan/header.h"
#include "scan/purpose.h"

#define MOST_STRINGS 8
#define MOST_ID_LENGTH 998

/* Strings that are written one after another. The buffer may move, so they are pointed to last. */
typedef struct {
    Buffer *text;
    size_t start; /* of the one being written */
    size_t count;
    const char **fields[MOST_STRINGS];
    size_t offsets[MOST_STRINGS];
} Strings;

static void strings_init(Strings *strings, Buffer *text)
{
    text->length = 0;
    strings->text = text;
    strings->start = strings->count = 0;
}

/* Ends the string that has just been appended, which is for @field. */
static inline void end_string(Strings *strings, const char **field)
{
    buffer_append_byte(strings->text, '\0');
    strings->fields[strings->count] = field;
    strings->offsets[strings->count++] = strings->start;
    strings->start = strings->text->length;
}

/* The same, but @field stays NULL if nothing was appended. */
static void end_optional_string(Strings *strings, const char **field)
{
    if (strings->text->length > strings->start)
        end_string(strings, field);
}

/* What has been written of the current string. It lasts until more is appended. */
static Span current_string(const Strings *strings)
{
    return span_skip(buffer_span(strings->text), strings->start);
}

static bool strings_finish(const Strings *strings, const Call *call)
{
    if (call_has_failed(call))
        return false;
    for (size_t i = 0; i < strings->count; i++)
        *strings->fields[i] = strings->text->data + strings->offsets[i];
    return true;
}

Describer describer_new(Call *call, GBytes *input)
{
    Memory *memory = call->memory;

    return (Describer){.call = call,
                       .input = input,
                       .strings = buffer_new(memory),
                       .destination = destination_new(memory),
                       .part_number = buffer_new(memory),
                       .message_id = buffer_new(memory),
                       .date_field = SPAN(""),
                       .date = buffer_new(memory)};
}

void describer_clear(Describer *describer)
{
    buffer_clear(&describer->strings);
    buffer_clear(&describer->part_number);
    buffer_clear(&describer->message_id);
    buffer_clear(&describer->date);
    destination_clear(&describer->destination);
}

static void append_identifier(Buffer *out, Span field)
{
    if (field.length > 0)
        charset_append_utf8(
            out, charset_undeclared(),
            span_head(header_value_url(field_value(field), HEADER_URL).raw, MOST_ID_LENGTH));
}

/* One pass finds both, since they come after all the Received fields. */
static void read_outermost_header(Describer *describer, const Entity *message)
{
    static const Span names[] = {SPAN_INIT("message-id"), SPAN_INIT("date")};
    Span found[] = {SPAN(""), SPAN(""), SPAN("")};

    for (size_t i = 0; i < message->field_count && (found[0].length == 0 || found[1].length == 0);
         i++) {
        Span field = entity_field_at(message, i);
        size_t name = field_find_name(field, names, G_N_ELEMENTS(names));

        if (found[name].length == 0)
            found[name] = field;
    }
    append_identifier(&describer->message_id, found[0]);
    describer->date_field = found[1];
}

/* Parts come in order, so the first one is the outermost message. */
void describer_enter(Describer *describer, const Part *part)
{
    describer->part_number.length = 0;
    part_append_number(part, &describer->part_number);
    if (part->parent == NULL && !part->is_stand_in)
        read_outermost_header(describer, part->entity);
}

/* A base that is only assumed is none that the message has. */
static const Base *real_base(const Base *base)
{
    return base != NULL && !base->is_assumed ? base : NULL;
}

static void describe_header(Strings *strings, const Entity *entity, BasemailEntity *out)
{
    Buffer *text = strings->text;
    Span parameters;

    buffer_append(text, entity->type);
    buffer_append_byte(text, '/');
    buffer_append(text, entity->subtype);
    lower_from(text, strings->start);
    end_string(strings, &out->content_type);

    append_identifier(text, entity_field(entity, FIELD_CONTENT_ID));
    end_optional_string(strings, &out->content_id);

    buffer_append(text, entity_disposition(entity, &parameters));
    lower_from(text, strings->start);
    end_optional_string(strings, &out->disposition);

    parameters_append_file_name(entity, text);
    end_optional_string(strings, &out->filename);
}

static const char *find_charset_name(const Part *part, const Document *document, const Call *call)
{
    const Entity *entity = part->entity;
    const Charset *charset =
        document != NULL ? document->view.charset
        : span_equal_nocase(entity->type, SPAN("text"))
            ? content_charset(part, span_head(entity->body, 0), call->options->charset)
            : charset_undeclared();

    if (document != NULL && charset_is_silent_on(charset, document->view.source))
        return NULL;
    return charset != charset_undeclared() ? charset->name : NULL;
}

bool describe_part(Describer *describer, const Part *part, const Document *document,
                   DescribedEntity *out)
{
    const Base *base =
        real_base(document != NULL ? passage_base(&document->passage) : scope_base(&part->scope));
    Strings strings;

    *out = (DescribedEntity){
        .public = {.part = buffer_string(&describer->part_number),
                   .depth = part->depth,
                   .base = base != NULL ? base->url.text.data : NULL,
                   .base_source = base != NULL ? base->source : BASEMAIL_SOURCE_NONE,
                   .inherited = base != NULL && part->parent != NULL &&
                                base == scope_base(&part->parent->scope),
                   .charset = find_charset_name(part, document, describer->call)},
        .input = part->decodings == 0 ? describer->input : NULL,
        .body = part->entity->body,
        .encoding = part->entity->encoding,
    };
    strings_init(&strings, &describer->strings);
    describe_header(&strings, part->entity, &out->public);
    if (base == NULL && part->entity->is_message)
        out->public.suggested_header = scope_suggest_header(part->entity);
    if (base != NULL && base->header_name.length > 0) {
        buffer_append(strings.text, base->header_name);
        end_string(&strings, &out->public.base_header);
    }
    out->public.is_opaque =
        coverage_of(part, document, describer->call, strings.text) == COVERAGE_OPAQUE;
    end_optional_string(&strings, &out->public.unsearched);
    return strings_finish(&strings, describer->call);
}

/* Why a host's answer is not written in the place of @link; NONE if it is. */
static BasemailReason find_refusal(const Describer *describer, const Part *part, const Link *link,
                                   const Part *target)
{
    /* Of a bare part, only the host knows what a cid: URL names. */
    if (span_starts_nocase(link->url, SPAN("cid:")) &&
        describer->call->options->content_type == NULL)
        return BASEMAIL_REASON_CONTENT_ID;
    if (target != NULL || (link->reference->role == ROLE_LOCATION && part->related != NULL))
        return BASEMAIL_REASON_RELATED;
    return link_refusal(link);
}

static void describe_place(Strings *strings, const Link *link, BasemailReference *out)
{
    const Reference *reference = link->reference;
    Buffer *text = strings->text;

    if (reference->element.length > 0) {
        charset_append_utf8(text, charset_utf8(), reference->element);
        buffer_append_byte(text, '@');
    }
    buffer_append(text, reference->name);
    if (reference->element.length > 0)
        lower_from(text, strings->start);
    end_string(strings, &out->where);

    if (link->own == link->utf8)
        buffer_append(text, reference->raw);
    else
        ascii_view_append_utf8(link->passage->view, reference->raw, text);
    end_string(strings, &out->raw);
}

static void describe_destination(Describer *describer, Strings *strings, const Link *link,
                                 BasemailReference *out)
{
    Destination *destination = &describer->destination;
    Buffer *text = strings->text;
    size_t text_start = strings->start;

    reference_append_text(link->reference, link->passage->view, text);

    size_t text_length = out->kind == BASEMAIL_KIND_LINK ? current_string(strings).length : 0;
    end_optional_string(strings, &out->text);
    destination->wrappers.names[0] = NULL;
    if (!link_append_url(link, text))
        return;
    destination_find(destination, current_string(strings),
                     span_head(span_skip(buffer_span(text), text_start), text_length));
    end_string(strings, &out->url);
    if (destination->wrappers.names[0] != NULL) {
        buffer_append(text, destination->url);
        end_string(strings, &out->destination);
    }
    if (link->retargeted.removed.names[0] != NULL)
        destination->wrappers = link->retargeted.removed;
    buffer_append(text, destination->host);
    end_optional_string(strings, &out->host);
    out->warnings = destination->warnings;
}

/* The call would search the header for the Date field again, and so is asked only if that fails. */
static const char *describe_date(Describer *describer)
{
    MailDate date;

    if (!describer->has_read_date && (date_parse(field_value(describer->date_field), &date) ||
                                      call_find_date(describer->call, &date.time)))
        date_append(date.time, "%Y-%m-%dT%H:%M:%SZ", &describer->date);
    describer->has_read_date = true;
    return describer->date.length > 0 ? buffer_string(&describer->date) : NULL;
}

bool describe_link(Describer *describer, const Part *part, const Link *link, BasemailReference *out)
{
    const Base *base = real_base(link->base);
    const Part *target = link_find_target(link, part, describer->call);
    BasemailReason refusal = find_refusal(describer, part, link, target);
    Strings strings;

    *out = (BasemailReference){
        .part = buffer_string(&describer->part_number),
        .base = base != NULL ? base->url.text.data : NULL,
        .base_source = base != NULL ? base->source : BASEMAIL_SOURCE_NONE,
        .action = link->action,
        .reason = link->action == BASEMAIL_ACTION_ABSOLUTE ? refusal : link->reason,
        .kind = reference_kind(link->reference),
        .changes = link->retargeted.changes,
        .message_id =
            describer->message_id.length > 0 ? buffer_string(&describer->message_id) : NULL,
        .wrappers = describer->destination.wrappers.names,
        .date = describe_date(describer),
        .replaceable = refusal == BASEMAIL_REASON_NONE,
    };
    strings_init(&strings, &describer->strings);
    describe_place(&strings, link, out);
    describe_destination(describer, &strings, link, out);
    if (target != NULL)
        part_append_number(target, strings.text);
    end_optional_string(&strings, &out->target);
    if (!strings_finish(&strings, describer->call))
        return false;
    if (out->destination == NULL)
        out->destination = out->url;
    return true;
}
