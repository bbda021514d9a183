#include "list/copies.h"

#include <stddef.h>

#define STRING_AT(structure, offset) (*(const char **)(void *)((char *)(structure) + (offset)))

static const size_t reference_strings[] = {
    offsetof(BasemailReference, part),        offsetof(BasemailReference, where),
    offsetof(BasemailReference, raw),         offsetof(BasemailReference, url),
    offsetof(BasemailReference, base),        offsetof(BasemailReference, text),
    offsetof(BasemailReference, target),      offsetof(BasemailReference, message_id),
    offsetof(BasemailReference, destination), offsetof(BasemailReference, host),
    offsetof(BasemailReference, date),
};

static const size_t entity_strings[] = {
    offsetof(BasemailEntity, part),
    offsetof(BasemailEntity, content_type),
    offsetof(BasemailEntity, base),
    offsetof(BasemailEntity, charset),
    offsetof(BasemailEntity, content_id),
    offsetof(BasemailEntity, disposition),
    offsetof(BasemailEntity, filename),
    offsetof(BasemailEntity, base_header),
    offsetof(BasemailEntity, suggested_header),
    offsetof(BasemailEntity, unsearched),
};

/* Copies the @size bytes of @structure, then @extra, then the strings at @count @offsets. */
static void *copy_with_strings(const void *structure, size_t size, Span extra,
                               const size_t *offsets, size_t count, Memory *memory)
{
    size_t total = size + extra.length;

    for (size_t i = 0; i < count; i++) {
        if (STRING_AT(structure, offsets[i]) != NULL)
            total += strlen(STRING_AT(structure, offsets[i])) + 1;
    }

    char *copy = memory_allocate(memory, total);
    if (copy == NULL)
        return NULL;

    char *at = mempcpy(mempcpy(copy, structure, size), extra.data, extra.length);
    for (size_t i = 0; i < count; i++) {
        const char *string = STRING_AT(structure, offsets[i]);

        if (string != NULL) {
            STRING_AT(copy, offsets[i]) = at;
            at = g_stpcpy(at, string) + 1;
        }
    }
    return copy;
}

BasemailReference *reference_copy(const BasemailReference *reference, Memory *memory)
{
    size_t count = 0;

    while (reference->wrappers[count] != NULL)
        count++;

    /* The names themselves are static. */
    Span names = {(const char *)reference->wrappers, (count + 1) * sizeof *reference->wrappers};
    BasemailReference *copy =
        copy_with_strings(reference, sizeof *reference, names, reference_strings,
                          G_N_ELEMENTS(reference_strings), memory);

    if (copy != NULL)
        copy->wrappers = (const char *const *)(copy + 1);
    return copy;
}

BasemailEntity *entity_copy(const BasemailEntity *entity, Memory *memory)
{
    const DescribedEntity *original = (const DescribedEntity *)entity;
    Span body = original->input == NULL ? original->body : SPAN("");
    DescribedEntity *copy = copy_with_strings(original, sizeof *original, body, entity_strings,
                                              G_N_ELEMENTS(entity_strings), memory);

    if (copy == NULL)
        return NULL;
    if (copy->input != NULL)
        g_bytes_ref(copy->input);
    else
        copy->body.data = (const char *)(copy + 1);
    return &copy->public;
}
