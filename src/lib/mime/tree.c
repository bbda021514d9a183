#include "mime/tree.h"

#include "bytes/search.h"
#include "mime/field.h"
#include "mime/header-lines.h"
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
} Parser;

/* What an entity is by where it stands. */
typedef enum {
    STANDING_MESSAGE,
    STANDING_PART,
    STANDING_IN_DIGEST,
} Standing;

static Delimiter parse_entity(Parser *parser, const char *start, unsigned depth, Standing standing);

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

static Delimiter end_of_message(const Parser *parser)
{
    return (Delimiter){.line = {parser->end, 0}};
}

static Delimiter stop(Parser *parser, TreeStatus status)
{
    parser->status = status;
    return end_of_message(parser);
}

/* Spares a line that merely starts with "--" a comparison at each of a hundred levels. */
static guint hash_boundary(Span text)
{
    guint64 hash = 0;

    for (size_t i = 0; i < text.length; i += 8)
        hash = (hash + bytes_pack(text.data + i, MIN(text.length - i, 8))) *
               G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
    return (guint)(hash >> 32);
}

/* Reads the line at @at, which starts with "--". */
NEVER_INLINE Delimiter read_delimiter(const Parser *parser, const char *at)
{
    Span line = span_between(at, search_next_line(at, parser->end));
    Span text = span_trim_end(span_skip(line, 2));
    Span closed = span_ends(text, SPAN("--")) ? span_head(text, text.length - 2) : SPAN("");
    guint text_hash = hash_boundary(text);
    guint closed_hash = hash_boundary(closed);

    for (const Boundary *open = parser->open; open != NULL; open = open->outer) {
        if (open->hash == text_hash && span_equal(open->text, text))
            return (Delimiter){open, false, line};
        if (open->hash == closed_hash && span_equal(open->text, closed))
            return (Delimiter){open, true, line};
    }
    return (Delimiter){NULL, false, line};
}

/* The first delimiter from the line at @at, which is not the first line of the message. */
static Delimiter find_delimiter(const Parser *parser, const char *at)
{
    while (parser->open != NULL &&
           (at = search_text(at - 1, parser->end, SPAN("\n--"))) < parser->end) {
        Delimiter delimiter = read_delimiter(parser, at + 1);

        if (delimiter.owner != NULL)
            return delimiter;
        at = span_end(delimiter.line);
    }
    return end_of_message(parser);
}

NEVER_INLINE Span read_boundary(Tree *tree, Span parameters)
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

static bool at_header_end(const Parser *parser, const Entity *entity, const char *at)
{
    Span rest = span_between(at, parser->end);

    if (rest.length > 0 && *at > '-')
        return false;
    if (!span_starts(rest, SPAN("--")))
        return rest.length == 0 || span_starts_with_line_end(rest);

    /* Some senders leave out the blank line before the first boundary. */
    Span line = span_trim_end(span_skip(span_take_line(&rest), 2));
    return read_delimiter(parser, at).owner != NULL ||
           (entity->boundary.length > 0 && span_equal(line, entity->boundary));
}

/* Signatures are only noticed, and a size field that is too long is simply wrong. */
static bool is_interpreted(KnownField known)
{
    return known == FIELD_CONTENT_TYPE || known == FIELD_CONTENT_TRANSFER_ENCODING ||
           known == FIELD_CONTENT_DISPOSITION || known == FIELD_CONTENT_ID ||
           known == FIELD_CONTENT_LOCATION || known == FIELD_CONTENT_BASE || known == FIELD_BASE;
}

/* Reads the first @field of a @known kind. Returns its end, which may be later than it seemed. */
static const char *read_known_field(Parser *parser, Entity *entity, KnownField known, Span field)
{
    if (known == FIELD_CONTENT_TYPE)
        field = span_between(field.data, header_content_type_end(field, parser->end));
    if (is_interpreted(known) && !field_fits(field, parser->limits->header_size)) {
        entity->known[known] = 0;
        parser->status = TREE_HEADER_TOO_LONG;
    } else if (known == FIELD_CONTENT_TYPE) {
        header_read_content_type(entity, field_value(field));
        if (span_equal_nocase(entity->type, SPAN("multipart")))
            entity->boundary = read_boundary(parser->tree, entity->parameters);
    } else if (known == FIELD_CONTENT_TRANSFER_ENCODING) {
        entity->encoding = header_read_encoding(field_value(field));
    }
    return span_end(field);
}

/* Reads the field at @at and some of those after it, and returns the end of the last. */
static const char *read_fields(Parser *parser, Entity *entity, const char *header, const char *at)
{
    size_t before = entity->field_count;
    FieldEnds found;

    header_find_field_ends(span_between(at, parser->end), &found);
    for (FieldSet named = found.named; named != 0; named &= named - 1) {
        size_t i = field_set_next(named, 0);
        Span field = span_between(at + (i > 0 ? found.ends[i - 1] : 0), at + found.ends[i]);
        KnownField known = header_classify(field);

        if (known == FIELD_COUNT || entity_has(entity, known))
            continue;
        entity->known[known] = (guint32)(before + i) + 1;
        if (!known_field_holds_links(known))
            found.named &= ~field_set_of(i);

        const char *end = read_known_field(parser, entity, known, field);
        if (UNLIKELY(end != span_end(field))) {
            found.ends[i] = (guint32)(end - at);
            found.count = i + 1;
            break;
        }
    }
    if (before < FIELDS_IN_SET) {
        entity->linking |= found.named << before;
        entity->bracketed |= found.bracketed << before;
    }
    entity->field_count += found.count;
    for (size_t i = 0; at > header && i < found.count; i++)
        found.ends[i] += (guint32)(at - header);
    buffer_append(&parser->tree->field_ends,
                  (Span){(const char *)found.ends, found.count * sizeof *found.ends});
    return header + found.ends[found.count - 1];
}

/* Inlined into the recursion, it would cost the stack a list of ends at each level. */
FLATTENED NEVER_INLINE void read_header(Parser *parser, Entity *entity, const char *start)
{
    const char *at = start;

    /* If the first line is no field, the sender left out the header and its blank line too. */
    if (field_name(span_between(start, parser->end)).length > 0) {
        while (!at_header_end(parser, entity, at))
            at = read_fields(parser, entity, start, at);
    }
    entity->header = span_between(start, at);
    entity->body = span_between(at, parser->end);
    if (span_starts_with_line_end(entity->body))
        span_take_line(&entity->body);
}

static void classify(Entity *entity)
{
    if (entity->boundary.length > 0) {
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
static inline void entity_init(Entity *entity, unsigned depth, Standing standing)
{
    *entity = (Entity){0};
    entity->depth = depth;
    entity->is_message = standing == STANDING_MESSAGE;
    entity->type = standing == STANDING_IN_DIGEST ? SPAN("message") : SPAN("text");
    entity->subtype = standing == STANDING_IN_DIGEST ? SPAN("rfc822") : SPAN("plain");
    entity->parameters = SPAN("");
    entity->boundary = SPAN("");
}

Entity entity_new_bare(Span body, Span content_type)
{
    Entity entity;

    entity_init(&entity, 0, STANDING_MESSAGE);
    entity.encoding = ENCODING_BINARY;
    entity.header = span_head(body, 0);
    entity.body = body;
    header_read_content_type(&entity, content_type);
    return entity;
}

/* @entity moves once a part is added. */
static Delimiter parse_multipart(Parser *parser, const Entity *entity)
{
    Boundary boundary = {entity->boundary, hash_boundary(entity->boundary), parser->open};
    bool digest = span_equal_nocase(entity->subtype, SPAN("digest"));
    unsigned depth = entity->depth + 1;

    parser->open = &boundary;
    Delimiter delimiter = find_delimiter(parser, entity->body.data);
    while (delimiter.owner == &boundary && !delimiter.closing)
        delimiter = parse_entity(parser, span_end(delimiter.line), depth,
                                 digest ? STANDING_IN_DIGEST : STANDING_PART);
    parser->open = boundary.outer;

    if (delimiter.owner == &boundary)
        return find_delimiter(parser, span_end(delimiter.line));
    return delimiter;
}

/* Adds the entity at @start and all within it. Returns the delimiter that ends it. */
static Delimiter parse_entity(Parser *parser, const char *start, unsigned depth, Standing standing)
{
    Buffer *entities = &parser->tree->entities;
    size_t index = BUFFER_COUNT(entities, Entity);
    Delimiter delimiter;

    if (depth > parser->limits->nesting)
        return stop(parser, TREE_TOO_DEEP);
    if (index >= parser->limits->entities)
        return stop(parser, TREE_TOO_MANY_PARTS);

    Entity *entity = (Entity *)(void *)buffer_reserve(entities, sizeof *entity);
    if (entity == NULL)
        return stop(parser, TREE_NO_MEMORY);
    entities->length += sizeof *entity;
    entity_init(entity, depth, standing);
    read_header(parser, entity, start);
    classify(entity);
    if (entities->memory->exhausted)
        return stop(parser, TREE_NO_MEMORY);

    if (entity->kind == ENTITY_MULTIPART)
        delimiter = parse_multipart(parser, entity);
    else if (entity->kind == ENTITY_MESSAGE)
        delimiter = parse_entity(parser, header_skip_envelope(entity->body).data, depth + 1,
                                 STANDING_MESSAGE);
    else
        delimiter = find_delimiter(parser, entity->body.data);

    Entity *stored = BUFFER_ITEMS(entities, Entity) + index;
    Span body = span_between(stored->body.data, delimiter.line.data);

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
    Parser parser = {.tree = tree, .limits = limits, .end = span_end(message)};

    parse_entity(&parser, message.data, 0, STANDING_MESSAGE);
    if (parser.status != TREE_NO_MEMORY && tree->entities.length > 0)
        link_entities(tree);
    return parser.status;
}
