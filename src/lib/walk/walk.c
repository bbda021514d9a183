#include "walk/walk.h"

#include "formats/invitation.h"
#include "mime/header.h"
#include "mime/other-formats.h"
#include "mime/tree.h"
#include "scan/text/text.h"
#include "walk/links.h"
#include "walk/loose-text.h"

/* What the outermost entity of a tree inherits. */
typedef struct {
    const Part *part; /* the attached message that was decoded to give the tree, or NULL */
    const Scope *scope;
    Protection protection;
} Surroundings;

static void walk_message(LinkFinder *finder, Span message, Surroundings outer);
static void walk_part(LinkFinder *finder, Part *part);

static void find_links_in_text(LinkFinder *finder, const Part *part, Span text, TextOrigin origin,
                               Syntax syntax)
{
    g_auto(Document) document;
    StandIn stand_in;

    stand_in_init(&stand_in, part, text, origin);
    stand_in.part.syntax = syntax;
    document_open(&document, &stand_in.part, DOCUMENT_FOR_EDITING, finder->call);
    links_find_in_document(finder, &document);
}

static void find_links_in_loose_text(const Part *part, Span text, void *data)
{
    find_links_in_text(data, part, text, TEXT_AS_WRITTEN, SYNTAX_TEXT);
}

/* A line that has a name and a <URL:...> has been scanned as a field, and may be edited as one. */
static void find_links_before_content(const Part *part, Span text, void *data)
{
    const char *start = text.data;

    /* With no blank line before it, a base64 body is all in the header. */
    if (part->entity->encoding == ENCODING_BASE64 && part->syntax != SYNTAX_NONE &&
        span_trim(part->entity->body).length == 0) {
        g_auto(Buffer) content = buffer_new(((LinkFinder *)data)->call->memory);

        base64_decode(text, SPAN("\n"), &content);
        find_links_in_text(data, part, buffer_span(&content), TEXT_AS_WRITTEN, part->syntax);
    }
    for (Span rest = text; rest.length > 0 && text.data < part->entity->body.data;) {
        Span line = span_take_line(&rest);

        while (rest.length > 0 && byte_is_blank(*rest.data))
            line.length += span_take_line(&rest).length;
        if (field_name(line).length > 0 &&
            search_text_nocase(line.data, rest.data, TEXT_WRAPPER_OPENING) < rest.data) {
            find_links_in_loose_text(part, span_between(start, line.data), data);
            start = rest.data;
        }
    }
    find_links_in_loose_text(part, span_between(start, span_end(text)), data);
}

static bool wants_all_links(const LinkFinder *finder)
{
    return finder->consumer->only_reads && finder->consumer->link != NULL;
}

static bool enter(LinkFinder *finder, const Part *part, const Document *document)
{
    Consumer *consumer = finder->consumer;

    if (!call_may_go_on(finder->call) ||
        (consumer->enter != NULL && !consumer->enter(consumer, part, document)))
        return false;
    links_find_in_header(finder, part);
    if (wants_all_links(finder))
        loose_text_find_before(part, find_links_before_content, finder);
    return true;
}

static void leave(LinkFinder *finder, const Part *part)
{
    if (wants_all_links(finder))
        loose_text_find_after(part, finder->call->memory, find_links_in_loose_text, finder);
    if (finder->consumer->leave != NULL && !call_has_failed(finder->call))
        finder->consumer->leave(finder->consumer, part);
}

/* Markup is opened even without a base, since it may name one itself. */
static bool is_worth_opening(const LinkFinder *finder, const Part *part)
{
    Syntax syntax = part->syntax;

    return syntax != SYNTAX_NONE && finder->consumer->link != NULL &&
           (syntax_is_markup(syntax) ||
            links_are_wanted(finder, scope_may_have_base(&part->scope)));
}

/* Enters @leaf and reports its links. False if the consumer skips it. */
G_GNUC_NO_INLINE static bool enter_leaf(LinkFinder *finder, const Part *leaf)
{
    if (!is_worth_opening(finder, leaf))
        return enter(finder, leaf, NULL);

    g_auto(Document) document;
    document_open(&document, leaf, DOCUMENT_FOR_EDITING, finder->call);
    /* A rewrite does not read such a body, so its links pin nothing. It does edit the header. */
    if (leaf->entity->encoding == ENCODING_UNKNOWN) {
        document.passage.keep = BASEMAIL_REASON_READ_ONLY;
        document.passage.related = NULL;
    }
    if (!enter(finder, leaf, &document))
        return false;
    links_find_in_document(finder, &document);
    return true;
}

/* Appends the entity that @leaf holds, if it is a container. */
static void unpack(LinkFinder *finder, Part *leaf, Buffer *inside)
{
    ContainerKind kind = container_guess(leaf->entity, inside->memory);
    Body body;

    if (kind == CONTAINER_NONE)
        return;
    body_decode(&body, leaf->entity, inside->memory);
    /* The links in the text around uuencoded files are found where a rewrite finds them. */
    leaf->outcome =
        container_unpack(kind, leaf->entity, body.content, !wants_all_links(finder), inside);
    if (body.doubtful && leaf->outcome == OUTCOME_READ)
        leaf->outcome = OUTCOME_DAMAGED;
    leaf->container = inside->length > 0 ? kind : CONTAINER_NONE;
    call_derive(finder->call, inside->length);
    body_clear(&body);
}

typedef struct {
    LinkFinder *finder;
    const Part *part;
} Calendar;

static void find_links_in_row(const InvitationRow *row, void *data)
{
    const Calendar *calendar = data;

    find_links_in_text(calendar->finder, calendar->part, row->text, TEXT_IN_UTF8, SYNTAX_TEXT);
}

/* A reader is shown these too, although no scanner knows their syntax. */
static void find_links_in_other_text(LinkFinder *finder, Part *leaf)
{
    const Entity *entity = leaf->entity;
    Call *call = finder->call;
    bool is_calendar = entity_is_calendar(entity);
    bool is_page = entity_is_named_as_page(entity, call->memory);
    Body body;

    if (!is_calendar && !is_page && !entity_is_readable(entity))
        return;
    body_decode(&body, entity, call->memory);
    if (is_calendar)
        leaf->outcome = invitation_read(body.content,
                                        content_charset(leaf, body.content, call->options->charset),
                                        call->memory, find_links_in_row, &(Calendar){finder, leaf});
    else
        find_links_in_text(finder, leaf, body.content, TEXT_AS_WRITTEN,
                           is_page ? SYNTAX_HTML : SYNTAX_TEXT);
    body_clear(&body);
}

static void read_leaf(LinkFinder *finder, Part *leaf)
{
    g_auto(Buffer) inside = buffer_new(finder->call->memory);
    Surroundings outer = {leaf, &leaf->scope, leaf->protection};

    unpack(finder, leaf, &inside);
    if (!enter_leaf(finder, leaf))
        return;
    if (outer.protection.reason == BASEMAIL_REASON_NONE)
        outer.protection.reason = leaf->container == CONTAINER_SIGNED_DATA
                                      ? BASEMAIL_REASON_SIGNED
                                      : BASEMAIL_REASON_READ_ONLY;
    if (leaf->container != CONTAINER_NONE)
        walk_message(finder, buffer_span(&inside), outer);
    else if (leaf->syntax == SYNTAX_NONE && wants_all_links(finder))
        find_links_in_other_text(finder, leaf);
    leave(finder, leaf);
}

/* It is kept apart, so that each level of nesting takes little of the stack. */
G_GNUC_NO_INLINE static void walk_leaf(LinkFinder *finder, Part *leaf)
{
    if (finder->consumer->only_reads)
        read_leaf(finder, leaf);
    else if (enter_leaf(finder, leaf))
        leave(finder, leaf);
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
        if (part->syntax != SYNTAX_NONE && part->entity->encoding != ENCODING_UNKNOWN) {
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
        related_add_locations(&related, part->entity, scope_location_base(&part->scope),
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

    if (entity->kind == ENTITY_LEAF)
        walk_leaf(finder, part);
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

static void part_init(Part *part, const Entity *entity, Surroundings outer, LinkFinder *finder)
{
    const Part *parent = outer.part;
    Call *call = finder->call;
    bool is_known = entity->encoding != ENCODING_UNKNOWN;

    *part = (Part){.entity = entity, .parent = parent, .serial = call->entities++};
    if (parent != NULL) {
        part->depth = parent->depth + 1;
        part->decodings = parent->decodings + (entity->parent == NULL ? 1 : 0);
    }
    scope_init(&part->scope, call, entity, outer.scope);
    part->syntax =
        is_known || finder->consumer->only_reads ? syntax_of_entity(entity) : SYNTAX_NONE;
    if (part->syntax == SYNTAX_TEXT && part->scope.has_markdown)
        part->syntax = SYNTAX_FEED_TEXT;
    part->protection = protection_of(entity, outer.protection, &part->scope, call->options);
}

/* Sets up @part and all within it, which follow it in the array. */
static void parts_init(Part *part, const Entity *entity, Surroundings outer, LinkFinder *finder)
{
    unsigned position = 0;

    part_init(part, entity, outer, finder);
    for (const Entity *child = entity + 1; child < entity_after(entity);
         child = entity_after(child)) {
        parts_init(part + (child - entity), child,
                   (Surroundings){part, &part->scope, part->protection}, finder);
        part[child - entity].position = ++position;
    }
}

static void walk_tree(LinkFinder *finder, const Entity *root, Surroundings outer)
{
    size_t count = root->descendants + 1;
    Part only;
    g_autofree Part *many =
        count > 1 ? memory_allocate(finder->call->memory, count * sizeof *many) : NULL;
    Part *parts = count > 1 ? many : &only;

    if (parts == NULL)
        return;
    parts_init(parts, root, outer, finder);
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

    /* A listing says what a rewrite does, so its header must end where the rewriter's does. */
    bool joins = finder->consumer->only_reads && !wants_all_links(finder);
    for (size_t i = 0; joins && i <= tree_root(&tree)->descendants; i++)
        loose_text_join_body(BUFFER_ITEMS(&tree.entities, Entity) + i);
    walk_tree(finder, tree_root(&tree), outer);
}

/* Without a @content_type, @input is a message. */
static void walk_outermost(Span input, const Span *content_type, Consumer *consumer, Call *call)
{
    g_autofree Base *retrieval = base_new_from_options(call);
    Surroundings outer = {.scope = &(Scope){.base = retrieval}};
    LinkFinder finder;

    finder.call = call;
    finder.consumer = consumer;
    link_reader_init(&finder.reader, call->memory);
    if (content_type != NULL) {
        Entity part = entity_new_bare(input, *content_type);

        walk_tree(&finder, &part, outer);
    } else {
        walk_message(&finder, input, outer);
    }
    link_reader_clear(&finder.reader);
}

void walk_bare_part(Span input, Span content_type, Consumer *consumer, Call *call)
{
    walk_outermost(input, &content_type, consumer, call);
}

bool walk_input(Span input, Consumer *consumer, Call *call)
{
    if (call->options->content_type != NULL) {
        walk_bare_part(input, span_of_string(call->options->content_type), consumer, call);
        return true;
    }

    Span message = header_skip_preamble(input);
    const char *other_format = other_format_describe(input);

    if (other_format != NULL)
        call_fail(call, BASEMAIL_ERROR_UNSUPPORTED, other_format);
    else if (header_is_present(message))
        walk_outermost(message, NULL, consumer, call);
    else
        return false;
    return true;
}
