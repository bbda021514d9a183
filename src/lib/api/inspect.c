/* Looking at a message without changing it. */
#include "list/copies.h"
#include "list/lister.h"
#include "mime/field.h"
#include "mime/header-text.h"
#include "mime/header.h"
#include "mime/tree.h"

static gboolean visit(const BasemailOptions *options, GBytes *input, Listener listener,
                      GError **error)
{
    Memory memory;
    g_auto(Call) call;

    call_init(&call, options, span_of_bytes(input), &memory);
    list_input(input, &listener, &call);
    return call_may_go_on(&call) || call_finish(&call, error);
}

gboolean basemail_visit(const BasemailOptions *options, GBytes *input, BasemailEntityFunc on_entity,
                        gpointer entity_data, BasemailReferenceFunc on_reference,
                        gpointer reference_data, GError **error)
{
    g_return_val_if_fail(input != NULL, FALSE);
    g_return_val_if_fail(error == NULL || *error == NULL, FALSE);

    return visit(options, input, (Listener){on_entity, entity_data, on_reference, reference_data},
                 error);
}

/* The copies belong to the caller, so they do not count against the memory limit of the call. */
typedef struct {
    Memory memory;
    GList *backwards;
} Copies;

static void add_entity(const BasemailEntity *entity, void *data)
{
    Copies *copies = data;

    if (!copies->memory.exhausted)
        copies->backwards = g_list_prepend(copies->backwards, entity_copy(entity, &copies->memory));
}

static void add_reference(const BasemailReference *reference, void *data)
{
    Copies *copies = data;

    if (!copies->memory.exhausted)
        copies->backwards =
            g_list_prepend(copies->backwards, reference_copy(reference, &copies->memory));
}

static void free_entity(void *entity)
{
    basemail_entity_free(entity);
}

static GList *make_list(const BasemailOptions *options, GBytes *input, Listener listener,
                        GDestroyNotify free_copy, GError **error)
{
    Copies copies = {0};

    listener.entity_data = listener.reference_data = &copies;

    bool visited = visit(options, input, listener, error);
    if (visited && !copies.memory.exhausted)
        return g_list_reverse(copies.backwards);
    if (visited)
        set_memory_error(error);
    g_list_free_full(copies.backwards, free_copy);
    return NULL;
}

GList *basemail_list_entities(const BasemailOptions *options, GBytes *input, GError **error)
{
    g_return_val_if_fail(input != NULL, NULL);
    g_return_val_if_fail(error == NULL || *error == NULL, NULL);

    return make_list(options, input, (Listener){.on_entity = add_entity}, free_entity, error);
}

GList *basemail_list_references(const BasemailOptions *options, GBytes *input, GError **error)
{
    g_return_val_if_fail(input != NULL, NULL);
    g_return_val_if_fail(error == NULL || *error == NULL, NULL);

    return make_list(options, input, (Listener){.on_reference = add_reference}, g_free, error);
}

BasemailEntity *basemail_entity_copy(const BasemailEntity *entity)
{
    g_return_val_if_fail(entity != NULL, NULL);

    return entity_copy(entity, &(Memory){0});
}

void basemail_entity_free(BasemailEntity *entity)
{
    if (entity != NULL)
        g_bytes_unref(((DescribedEntity *)entity)->input);
    g_free(entity);
}

BasemailReference *basemail_reference_copy(const BasemailReference *reference)
{
    g_return_val_if_fail(reference != NULL, NULL);

    return reference_copy(reference, &(Memory){0});
}

void basemail_reference_free(BasemailReference *reference)
{
    g_free(reference);
}

GBytes *basemail_entity_get_content(const BasemailEntity *entity, GError **error)
{
    g_return_val_if_fail(entity != NULL, NULL);

    const DescribedEntity *described = (const DescribedEntity *)entity;
    Entity bare = entity_new_bare(described->body, SPAN(""));
    Memory memory = {0};
    Body body;

    bare.encoding = described->encoding;
    if (bare.encoding == ENCODING_UNKNOWN) {
        g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED,
                            "the transfer encoding of this part is not known");
        return NULL;
    }
    body_decode(&body, &bare, &memory);

    bool is_as_written = body.content.data == described->body.data;
    if (is_as_written && described->input != NULL)
        return g_bytes_new_from_bytes(
            described->input, (gsize)(body.content.data - span_of_bytes(described->input).data),
            body.content.length);
    if (is_as_written)
        buffer_append(&body.storage, body.content);

    GBytes *content = NULL;
    if (memory.exhausted)
        set_memory_error(error);
    else
        content = g_bytes_new_take(g_steal_pointer(&body.storage.data), body.storage.length);
    body_clear(&body);
    return content;
}

char *basemail_read_header(GBytes *message, const char *name)
{
    g_return_val_if_fail(message != NULL && name != NULL, NULL);

    g_autofree char *lower = g_ascii_strdown(name, -1);
    Span field =
        header_find_field(header_skip_preamble(span_of_bytes(message)), span_of_string(lower));
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    if (field.length == 0)
        return NULL;
    header_text_append_from(
        span_of_bytes(message),
        span_head(field_value(field), options_or_defaults(NULL)->limits.header_size), NULL, &text);
    return g_strdup(buffer_string(&text));
}
