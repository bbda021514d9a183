/* A message or one of its parts, as spans over the bytes of the input. */
#pragma once

#include "bytes/span.h"

typedef enum {
    FIELD_CONTENT_TYPE,
    FIELD_CONTENT_TRANSFER_ENCODING,
    FIELD_CONTENT_DISPOSITION,
    FIELD_CONTENT_ID,
    FIELD_CONTENT_LOCATION,
    FIELD_CONTENT_BASE,
    FIELD_BASE,
    FIELD_CONTENT_LENGTH,
    FIELD_CONTENT_MD5,
    FIELD_LINES,
    FIELD_MIME_VERSION,
    FIELD_DKIM_SIGNATURE,
    FIELD_ARC_MESSAGE_SIGNATURE,
    FIELD_X_RSS_URL,
    FIELD_X_RSS_LINK,
    FIELD_ARCHIVED_AT,
    FIELD_COUNT,
} KnownField;

typedef enum {
    ENCODING_LINES, /* 7bit and 8bit */
    ENCODING_BINARY,
    ENCODING_QUOTED_PRINTABLE,
    ENCODING_BASE64,
    ENCODING_UNKNOWN,
} Encoding;

typedef enum {
    ENTITY_LEAF,
    ENTITY_MULTIPART,
    ENTITY_MESSAGE,
    ENTITY_ENCODED_MESSAGE,
} EntityKind;

/* One bit for each of the first fields of a header. All later fields count as being in the set. */
typedef guint64 FieldSet;

#define FIELDS_IN_SET 64

static inline FieldSet field_set_of(size_t index)
{
    return index < FIELDS_IN_SET ? (FieldSet)1 << index : 0;
}

static inline bool field_set_has(FieldSet set, size_t index)
{
    return index >= FIELDS_IN_SET || (set >> index & 1);
}

/* The first field of @set from @index on. */
static inline size_t field_set_next(FieldSet set, size_t index)
{
    if (index >= FIELDS_IN_SET)
        return index;
    return set >> index != 0 ? index + (size_t)__builtin_ctzll(set >> index) : FIELDS_IN_SET;
}

typedef struct Entity Entity;

struct Entity {
    const Entity *parent;
    size_t descendants; /* they follow this entity in the tree's array */
    unsigned depth;
    EntityKind kind;
    Encoding encoding;
    bool is_message;      /* its header is that of a message, not of a body part */
    bool has_only_fields; /* its header is known to hold no stray line of text */
    Span header;          /* without the blank line */
    Span body;            /* without the line end that belongs to the next boundary */
    Span type;
    Span subtype;
    Span parameters;
    Span boundary;
    const guint32 *field_ends; /* as offsets into the header */
    size_t field_count;
    FieldSet linking;           /* the fields that may have one of the link_field_names */
    FieldSet bracketed;         /* those that may hold "<URL:" */
    guint32 known[FIELD_COUNT]; /* one more than the index of the first such field, or 0 */
};

/* The entity after @entity and all its descendants. */
static inline const Entity *entity_after(const Entity *entity)
{
    return entity + entity->descendants + 1;
}

static inline Span entity_field_at(const Entity *entity, size_t index)
{
    return span_between(entity->header.data + (index > 0 ? entity->field_ends[index - 1] : 0),
                        entity->header.data + entity->field_ends[index]);
}

static inline bool entity_has(const Entity *entity, KnownField field)
{
    return entity->known[field] != 0;
}

/* The first such field; empty if there is none. */
static inline Span entity_field(const Entity *entity, KnownField field)
{
    return entity_has(entity, field) ? entity_field_at(entity, entity->known[field] - 1) : SPAN("");
}

/* The first field with the lower-case @name; empty if there is none. */
Span entity_find_field(const Entity *entity, Span name);

/* The Content-Disposition as a type, which is empty if there is none, and its @parameters. */
Span entity_disposition(const Entity *entity, Span *parameters);

/* RFC 2183 section 2.8 makes an attachment of any disposition that is not known. */
bool entity_is_attachment(const Entity *entity);

/* The line end for lines that are added to @entity. */
Span entity_line_end(const Entity *entity);

/* Whether some reader could take @line, inside @entity, for a boundary. */
bool entity_line_reads_as_boundary(const Entity *entity, Span line);
