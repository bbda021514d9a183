#include "mime/tree.h"

#include "bytes/search.h"
#include "mime/field.h"
#include "mime/header.h"
#include "mime/parameter.h"

/* The boundary of a multipart that is still open. */
typedef struct Boundary {
    Span text;
    guint hash;
    const struct Boundary *outer;
} Boundary;

/* A boundary line, or the end of the message if it has no owner. */
typedef struct {
    const Boundary *owner;
    bool closing;
    Span line;
} Delimiter;

typedef struct {
    Tree *tree;
    const TreeLimits *limits;
    const char *end;
    const Boundary *open;
    TreeStatus status;
} Walker;

static Delimiter walk_entity(Walker *walker, const char *start, Entity entity);

Tree tree_new(Memory *memory)
{
    return (Tree){buffer_new(memory), buffer_new(memory), NULL};
}

void tree_clear(Tree *tree)
{
    buffer_clear(&tree->entities);
    buffer_clear(&tree->field_ends);
    g_clear_pointer(&tree->decoded_boundaries, g_ptr_array_unref);
}

static Delimiter end_of_message(const Walker *walker)
{
    return (Delimiter){.line = {walker->end, 0}};
}

static Delimiter stop(Walker *walker, TreeStatus status)
{
    walker->status = status;
    return end_of_message(walker);
}

/* Spares a line that merely starts with "--" a comparison at each of a hundred levels. */
static guint hash_boundary(Span text)
{
    guint hash = 0;

    for (size_t i = 0; i < text.length; i++)
        hash = hash * 31 + (unsigned char)text.data[i];
    return hash;
}

/* Reads the line at @at, which starts with "--". */
static Delimiter read_delimiter(const Walker *walker, const char *at)
{
    Span line = span_between(at, search_next_line(at, walker->end));
    Span text = span_trim_end(span_skip(line, 2));
    Span closed = span_ends(text, SPAN("--")) ? span_head(text, text.length - 2) : SPAN("");
    guint text_hash = hash_boundary(text);
    guint closed_hash = hash_boundary(closed);

    for (const Boundary *open = walker->open; open != NULL; open = open->outer) {
        if (open->hash == text_hash && span_equal(open->text, text))
            return (Delimiter){open, false, line};
        if (open->hash == closed_hash && span_equal(open->text, closed))
            return (Delimiter){open, true, line};
    }
    return (Delimiter){NULL, false, line};
}

/* The first delimiter from the line at @at, which is not the first line of the message. */
static Delimiter find_delimiter(const Walker *walker, const char *at)
{
    while (walker->open != NULL &&
           (at = search_text(at - 1, walker->end, SPAN("\n--"))) < walker->end) {
        Delimiter delimiter = read_delimiter(walker, at + 1);

        if (delimiter.owner != NULL)
            return delimiter;
        at = span_end(delimiter.line);
    }
    return end_of_message(walker);
}

static bool at_header_end(const Walker *walker, const char *at)
{
    Span rest = span_between(at, walker->end);

    if (rest.length > 0 && *at > '-')
        return false;
    return rest.length == 0 || span_starts_with_line_end(rest) ||
           (span_starts(rest, SPAN("--")) && read_delimiter(walker, at).owner != NULL);
}

/* Notes @field in @entity, and returns its end, which may be later than it seemed. */
static const char *read_field(Walker *walker, Entity *entity, Span field)
{
    KnownField known = header_classify(field);

    entity->field_count++;
    if (known == FIELD_COUNT || entity_has(entity, known))
        return span_end(field);
    entity->known[known] = (guint32)entity->field_count;
    if (known == FIELD_CONTENT_TYPE)
        field = span_between(field.data, header_content_type_end(field, walker->end));
    if (known <= FIELD_BASE && span_chomp(field).length > walker->limits->header_size)
        walker->status = TREE_HEADER_TOO_LONG;
    else if (known == FIELD_CONTENT_TYPE)
        header_read_content_type(entity, field_value(field));
    else if (known == FIELD_CONTENT_TRANSFER_ENCODING)
        entity->encoding = header_read_encoding(field_value(field));
    return span_end(field);
}

static void read_header(Walker *walker, Entity *entity, const char *start)
{
    const char *at = start;
    FieldCursor cursor = {0};

    /* If the first line is no field, the sender left out the header and its blank line too. */
    if (field_name(span_between(start, walker->end)).length > 0) {
        while (!at_header_end(walker, at)) {
            at = read_field(walker, entity,
                            span_between(at, header_field_end(&cursor, at, walker->end)));

            guint32 field_end = (guint32)(at - start);
            BUFFER_PUSH(&walker->tree->field_ends, field_end);
        }
    }
    entity->header = span_between(start, at);
    entity->body = span_between(at, walker->end);
    if (span_starts_with_line_end(entity->body))
        span_take_line(&entity->body);
}

static Span read_boundary(Tree *tree, Span parameters)
{
    char *decoded = NULL;
    Span boundary = parameter_find(parameters, SPAN("boundary"), &decoded);

    if (decoded != NULL) {
        if (tree->decoded_boundaries == NULL)
            tree->decoded_boundaries = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(tree->decoded_boundaries, decoded);
    }
    return span_trim_end(boundary);
}

static void classify(Tree *tree, Entity *entity)
{
    if (span_equal_nocase(entity->type, SPAN("multipart"))) {
        entity->boundary = read_boundary(tree, entity->parameters);
        if (entity->boundary.length > 0)
            entity->kind = ENTITY_MULTIPART;
    } else if (span_equal_nocase(entity->type, SPAN("message")) &&
               span_in_list_nocase(entity->subtype, "rfc822 global news rfc2822")) {
        if (entity->encoding == ENCODING_LINES || entity->encoding == ENCODING_BINARY)
            entity->kind = ENTITY_MESSAGE;
        else if (entity->encoding != ENCODING_UNKNOWN)
            entity->kind = ENTITY_ENCODED_MESSAGE;
    }
}

/* An entity as it is before its header says otherwise (RFC 2046 section 5.1.5). */
static Entity default_entity(unsigned depth, bool is_message, bool in_digest)
{
    return (Entity){
        .depth = depth,
        .is_message = is_message,
        .type = in_digest ? SPAN("message") : SPAN("text"),
        .subtype = in_digest ? SPAN("rfc822") : SPAN("plain"),
        .parameters = SPAN(""),
        .boundary = SPAN(""),
    };
}

Entity entity_new_bare(Span body, Span content_type)
{
    Entity entity = default_entity(0, true, false);

    entity.encoding = ENCODING_BINARY;
    entity.header = span_head(body, 0);
    entity.body = body;
    header_read_content_type(&entity, content_type);
    return entity;
}

static Delimiter walk_multipart(Walker *walker, const Entity *entity)
{
    Boundary boundary = {entity->boundary, hash_boundary(entity->boundary), walker->open};
    bool digest = span_equal_nocase(entity->subtype, SPAN("digest"));

    walker->open = &boundary;
    Delimiter delimiter = find_delimiter(walker, entity->body.data);
    while (delimiter.owner == &boundary && !delimiter.closing)
        delimiter = walk_entity(walker, span_end(delimiter.line),
                                default_entity(entity->depth + 1, false, digest));
    walker->open = boundary.outer;

    if (delimiter.owner == &boundary)
        return find_delimiter(walker, span_end(delimiter.line));
    return delimiter;
}

/* Adds the entity at @start and all within it. Returns the delimiter that ends it. */
static Delimiter walk_entity(Walker *walker, const char *start, Entity entity)
{
    Buffer *entities = &walker->tree->entities;
    size_t index = BUFFER_COUNT(entities, Entity);
    Delimiter delimiter;

    if (entity.depth > walker->limits->nesting)
        return stop(walker, TREE_TOO_DEEP);
    if (index >= walker->limits->entities)
        return stop(walker, TREE_TOO_MANY_PARTS);
    read_header(walker, &entity, start);
    if (walker->status != TREE_PARSED)
        return end_of_message(walker);
    classify(walker->tree, &entity);
    BUFFER_PUSH(entities, entity);
    if (entities->memory->exhausted)
        return stop(walker, TREE_NO_MEMORY);

    if (entity.kind == ENTITY_MULTIPART)
        delimiter = walk_multipart(walker, &entity);
    else if (entity.kind == ENTITY_MESSAGE)
        delimiter = walk_entity(walker, header_skip_envelope(entity.body).data,
                                default_entity(entity.depth + 1, true, false));
    else
        delimiter = find_delimiter(walker, entity.body.data);

    Entity *stored = BUFFER_ITEMS(entities, Entity) + index;
    Span body = span_between(entity.body.data, delimiter.line.data);

    stored->body = delimiter.owner != NULL ? span_chomp(body) : body;
    stored->descendants = BUFFER_COUNT(entities, Entity) - index - 1;
    return delimiter;
}

/* Sets the pointers, now that the arrays have stopped moving. */
static void link_entities(Tree *tree)
{
    Entity *root = BUFFER_ITEMS(&tree->entities, Entity);
    size_t fields = 0;

    for (Entity *entity = root; entity < entity_after(root); entity++) {
        for (Entity *child = entity + 1; child < entity_after(entity);
             child += child->descendants + 1)
            child->parent = entity;
        if (entity->field_count > 0)
            entity->field_ends = BUFFER_ITEMS(&tree->field_ends, guint32) + fields;
        fields += entity->field_count;
    }
}

TreeStatus tree_parse(Tree *tree, Span message, const TreeLimits *limits)
{
    Walker walker = {.tree = tree, .limits = limits, .end = span_end(message)};

    walk_entity(&walker, message.data, default_entity(0, true, false));
    if (walker.status == TREE_PARSED)
        link_entities(tree);
    return walker.status;
}

Span entity_line_end(const Entity *entity)
{
    for (; entity != NULL; entity = entity->parent) {
        Span top = span_between(entity->header.data, entity->body.data);

        if (span_ends(top, SPAN("\n")))
            return span_ends(top, SPAN("\r\n")) ? SPAN("\r\n") : SPAN("\n");
    }
    return SPAN("\n");
}

bool entity_line_reads_as_boundary(const Entity *entity, Span line)
{
    if (!span_starts(line, SPAN("--")))
        return false;
    /* RFC 2046 section 5.1.1 lets a reader match a boundary as a prefix of the line. */
    while ((entity = entity->parent) != NULL) {
        if (entity->kind == ENTITY_MULTIPART && span_starts(span_skip(line, 2), entity->boundary))
            return true;
    }
    return false;
}
