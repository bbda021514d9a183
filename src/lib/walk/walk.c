#include "walk/walk.h"

#include "mime/header.h"
#include "mime/other-formats.h"
#include "mime/tree.h"
#include "walk/links.h"

/* What the outermost entity of a tree inherits. */
typedef struct {
    const Part *part; /* the attached message that was decoded to give the tree, or NULL */
    const Scope *scope;
    Protection protection;
} Surroundings;

static void walk_message(LinkFinder *finder, Span message, Surroundings outer);
static void walk_part(LinkFinder *finder, Part *part);

static bool enter(LinkFinder *finder, const Part *part, const Document *document)
{
    Consumer *consumer = finder->consumer;

    if (!call_may_go_on(finder->call) ||
        (consumer->enter != NULL && !consumer->enter(consumer, part, document)))
        return false;
    links_find_in_header(finder, part);
    return true;
}

static void leave(LinkFinder *finder, const Part *part)
{
    if (finder->consumer->leave != NULL && !call_has_failed(finder->call))
        finder->consumer->leave(finder->consumer, part);
}

/* Markup is opened even without a base, since it may name one itself. */
static bool is_worth_opening(const LinkFinder *finder, const Part *part)
{
    Syntax syntax = part->syntax;

    return syntax != SYNTAX_NONE && finder->consumer->link != NULL &&
           (syntax_is_markup(syntax) || links_are_wanted(finder, part->scope.base));
}

static void walk_document(LinkFinder *finder, const Part *part)
{
    g_auto(Document) document;

    document_open(&document, part, DOCUMENT_FOR_EDITING, finder->call);
    if (enter(finder, part, &document)) {
        links_find_in_document(finder, &document);
        leave(finder, part);
    }
}

static void walk_encoded_message(LinkFinder *finder, Part *part)
{
    Surroundings outer = {part, &part->scope, part->protection};
    Body body;

    body_decode(&body, part->entity, finder->call->memory);
    call_derive(finder->call, body.content.length);
    if (body.doubtful && outer.protection.reason == BASEMAIL_REASON_NONE)
        outer.protection.reason = BASEMAIL_REASON_ENCODING;
    part->decoded = &body;
    walk_message(finder, header_skip_envelope(span_skip_bom(body.content)), outer);
    leave(finder, part);
    part->decoded = NULL;
    body_clear(&body);
}

static void walk_children(LinkFinder *finder, Part *part)
{
    for (Part *child = part + 1; child < part_end(part) && !call_has_failed(finder->call);
         child = part_end(child))
        walk_part(finder, child);
    leave(finder, part);
}

static void ignore_link(G_GNUC_UNUSED Consumer *consumer, G_GNUC_UNUSED const Part *part,
                        G_GNUC_UNUSED const Link *link)
{
}

/* Judging a link is what pins the location that it names. All must be pinned before any edit. */
static void find_pins(LinkFinder *finder, Part *group)
{
    Consumer *consumer = finder->consumer;
    Consumer judge_only = {.wants_baseless = true, .link = ignore_link};

    finder->consumer = &judge_only;
    for (Part *part = group + 1; part < part_end(group) && !call_has_failed(finder->call); part++) {
        if (part->syntax != SYNTAX_NONE) {
            g_auto(Document) document;

            document_open(&document, part, DOCUMENT_FOR_EDITING, finder->call);
            links_find_in_document(finder, &document);
        }
    }
    finder->consumer = consumer;
}

/* Groups within a group may refer to its parts (RFC 2557 section 7), so all count as one. */
static void walk_related(LinkFinder *finder, Part *group)
{
    g_auto(Related) related = related_new(finder->call);

    for (Part *part = group + 1; part < part_end(group); part++) {
        part->related = &related;
        related_add_content_id(&related, part->entity);
        related_add_locations(&related, part->entity, part->scope.location_base,
                              part->protection.reason != BASEMAIL_REASON_NONE);
    }
    related_seal(&related);
    if (related.has_movable && finder->consumer->link != NULL)
        find_pins(finder, group);
    walk_children(finder, group);
    for (Part *part = group + 1; part < part_end(group); part++)
        part->related = NULL;
}

static void walk_part(LinkFinder *finder, Part *part)
{
    const Entity *entity = part->entity;

    if (is_worth_opening(finder, part))
        walk_document(finder, part);
    else if (!enter(finder, part, NULL))
        return;
    else if (entity->kind == ENTITY_ENCODED_MESSAGE)
        walk_encoded_message(finder, part);
    else if (entity->kind == ENTITY_MULTIPART && part->related == NULL &&
             span_equal_nocase(entity->subtype, SPAN("related")))
        walk_related(finder, part);
    else
        walk_children(finder, part);
}

static void part_init(Part *part, const Entity *entity, Surroundings outer, Call *call)
{
    const Part *parent = outer.part;

    *part = (Part){.entity = entity, .parent = parent};
    if (parent != NULL) {
        part->depth = parent->depth + 1;
        part->decodings = parent->decodings + (entity->parent == NULL ? 1 : 0);
    }
    scope_init(&part->scope, call, entity, outer.scope);
    part->syntax = syntax_of_entity(entity);
    if (part->syntax == SYNTAX_TEXT && part->scope.has_markdown)
        part->syntax = SYNTAX_FEED_TEXT;
    part->protection = protection_of(entity, outer.protection,
                                     part->scope.base != outer.scope->base, call->options);
}

/* Sets up @part and all within it, which follow it in the array. */
static void parts_init(Part *part, const Entity *entity, Surroundings outer, Call *call)
{
    unsigned position = 0;

    part_init(part, entity, outer, call);
    for (const Entity *child = entity + 1; child < entity_after(entity);
         child = entity_after(child)) {
        parts_init(part + (child - entity), child,
                   (Surroundings){part, &part->scope, part->protection}, call);
        part[child - entity].position = ++position;
    }
}

static void walk_tree(LinkFinder *finder, const Entity *root, Surroundings outer)
{
    size_t count = root->descendants + 1;
    g_autofree Part *parts = memory_allocate(finder->call->memory, count * sizeof *parts);

    if (parts == NULL)
        return;
    parts_init(parts, root, outer, finder->call);
    if (!call_has_failed(finder->call))
        walk_part(finder, parts);
    for (size_t i = 0; i < count; i++)
        part_clear(&parts[i]);
}

static void walk_message(LinkFinder *finder, Span message, Surroundings outer)
{
    static const Limit limits_passed[] = {
        [TREE_TOO_DEEP] = LIMIT_NESTING,
        [TREE_TOO_MANY_PARTS] = LIMIT_PARTS,
        [TREE_HEADER_TOO_LONG] = LIMIT_HEADER,
    };
    Call *call = finder->call;
    const BasemailLimits *limits = &call->options->limits;
    unsigned depth = outer.part != NULL ? outer.part->depth + 1 : 0;
    g_auto(Tree) tree = tree_new(call->memory);

    if (depth > limits->nesting)
        call_exceed(call, LIMIT_NESTING);
    if (depth > limits->nesting || call_has_failed(call))
        return;

    /* The message itself is an entity but not a part. */
    TreeLimits left = {limits->nesting - depth, (size_t)limits->parts + 1 - call->entities,
                       limits->header_size};
    TreeStatus status = tree_parse(&tree, message, &left);

    if (status != TREE_PARSED && status != TREE_NO_MEMORY)
        call_exceed(call, limits_passed[status]);
    if (call_has_failed(call) || tree.entities.length == 0)
        return;
    call->entities += tree_root(&tree)->descendants + 1;
    walk_tree(finder, tree_root(&tree), outer);
}

static void walk_file(LinkFinder *finder, Span input, Surroundings outer)
{
    Span message = header_skip_preamble(input);
    const char *other_format = other_format_describe(input);

    if (other_format != NULL)
        call_fail(finder->call, BASEMAIL_ERROR_UNSUPPORTED, other_format);
    else if (header_is_present(message))
        walk_message(finder, message, outer);
}

void walk_input(Span input, Consumer *consumer, Call *call)
{
    g_autofree Base *retrieval = base_new_from_options(call);
    Surroundings outer = {.scope = &(Scope){.base = retrieval}};
    const char *content_type = call->options->content_type;
    LinkFinder finder;

    finder.call = call;
    finder.consumer = consumer;
    link_reader_init(&finder.reader, call->memory);
    if (content_type != NULL) {
        Entity part = entity_new_bare(input, span_of_string(content_type));

        walk_tree(&finder, &part, outer);
    } else {
        walk_file(&finder, input, outer);
    }
    link_reader_clear(&finder.reader);
}
