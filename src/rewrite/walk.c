#include "rewrite/walk.h"

#include "mime/header.h"
#include "mime/other-formats.h"
#include "mime/size-fields.h"
#include "rewrite/content.h"
#include "rewrite/headers.h"
#include "rewrite/report.h"

/* One message: the input, or an attached one that had to be decoded. */
typedef struct {
    Job *job;
    const Entity *root;
    Scope *scopes; /* one for each entity, in the same order */
    const Scope *outer;
    unsigned depth; /* of the root */
    Edits *edits;
} Walk;

static void walk_message(Job *job, Span message, const Scope *outer, unsigned depth, Edits *edits);
static void walk_entity(const Walk *walk, const Entity *entity, Related *related);

static const Scope *scope_of(const Walk *walk, const Entity *entity)
{
    return entity != NULL ? &walk->scopes[entity - walk->root] : walk->outer;
}

/* Extends the part number (RFC 3501 section 6.4.5). 0 stands for a message's own multipart. */
static void enter_part(Job *job, size_t number)
{
    if (!job_is_listening(job) && job->visitor.on_entity == NULL)
        return;
    if (job->part.length > 0)
        buffer_append_byte(&job->part, '.');
    if (number > 0)
        buffer_append_number(&job->part, number);
    else
        buffer_append(&job->part, SPAN("TEXT"));
}

static void walk_header(const Walk *walk, const Entity *entity, const Base *base, Related *related)
{
    report_entity(walk->job, entity, walk->depth + entity->depth, base,
                  base == scope_of(walk, entity->parent)->base && walk->depth + entity->depth > 0);
    headers_rewrite(walk->job, entity, scope_of(walk, entity), related, walk->edits);
}

static void walk_leaf(const Walk *walk, const Entity *entity, Related *related)
{
    g_auto(Content) content;

    content_open(&content, walk->job, entity, scope_of(walk, entity), job_is_listening(walk->job));
    walk_header(walk, entity, content.base, related);
    content_rewrite(&content, related, walk->edits);
}

static void walk_encoded_message(const Walk *walk, const Entity *entity)
{
    Job *job = walk->job;
    Scope scope = *scope_of(walk, entity);
    g_auto(Edits) edits = edits_new(&job->memory);
    Body body;

    body_decode(&body, entity, &job->memory);
    job_unpack(job, body.content.length);
    if (body.doubtful && scope.keep == BASEMAIL_REASON_NONE)
        scope.keep = BASEMAIL_REASON_ENCODING;
    walk_message(job, header_skip_envelope(span_skip_bom(body.content)), &scope,
                 walk->depth + entity->depth + 1, &edits);
    content_apply_edits(job, &body, &edits, walk->edits);
    body_clear(&body);
}

static void walk_children(const Walk *walk, const Entity *entity, Related *related)
{
    size_t first_edit = edits_count(walk->edits);
    size_t own_number = walk->job->part.length;
    size_t number = 0;

    for (const Entity *child = entity + 1;
         child < entity_after(entity) && !job_has_failed(walk->job); child = entity_after(child)) {
        if (!child->is_message)
            enter_part(walk->job, ++number);
        walk_entity(walk, child, related);
        walk->job->part.length = own_number;
    }
    if (edits_count(walk->edits) > first_edit && !job_has_failed(walk->job))
        size_fields_update_container(entity, walk->edits, first_edit);
}

static void survey_related(const Walk *walk, const Entity *root, Related *related)
{
    for (const Entity *entity = root + 1; entity < entity_after(root) && !job_has_failed(walk->job);
         entity++) {
        g_auto(Content) content;

        content_open(&content, walk->job, entity, scope_of(walk, entity), true);
        content_survey(&content, related);
    }
}

/* Groups within a group may refer to its parts (RFC 2557 section 7), so all count as one. */
static void walk_related(const Walk *walk, const Entity *entity)
{
    Related related;

    related_init(&related, walk->job, entity, scope_of(walk, entity));
    if (related.has_movable)
        survey_related(walk, entity, &related);
    walk_children(walk, entity, &related);
    related_clear(&related);
}

static void walk_entity(const Walk *walk, const Entity *entity, Related *related)
{
    bool multipart = entity->kind == ENTITY_MULTIPART;
    size_t outer_number = walk->job->part.length;

    if (entity->is_message)
        enter_part(walk->job, multipart ? 0 : 1);
    if (entity->kind == ENTITY_LEAF) {
        walk_leaf(walk, entity, related);
        return;
    }
    walk_header(walk, entity, scope_of(walk, entity)->base, related);
    if (multipart)
        walk->job->part.length = outer_number;

    if (entity->kind == ENTITY_ENCODED_MESSAGE)
        walk_encoded_message(walk, entity);
    else if (multipart && related == NULL && span_equal_nocase(entity->subtype, SPAN("related")))
        walk_related(walk, entity);
    else
        walk_children(walk, entity, related);
}

static void walk_tree(Job *job, const Entity *root, const Scope *outer, unsigned depth,
                      Edits *edits)
{
    Walk walk = {job, root, g_try_new0(Scope, root->descendants + 1), outer, depth, edits};
    size_t ready = 0;

    job->memory.exhausted |= walk.scopes == NULL;
    for (; ready <= root->descendants && !job_has_failed(job); ready++)
        scope_init(&walk.scopes[ready], job, root + ready, scope_of(&walk, root[ready].parent));
    if (!job_has_failed(job))
        walk_entity(&walk, root, NULL);
    while (ready > 0)
        scope_clear(&walk.scopes[--ready]);
    g_free(walk.scopes);
}

static void walk_message(Job *job, Span message, const Scope *outer, unsigned depth, Edits *edits)
{
    const BasemailLimits *limits = &job->options->limits;
    g_auto(Tree) tree = tree_new(&job->memory);

    if (depth > limits->nesting)
        job_exceed(job, LIMIT_NESTING);
    if (job_has_failed(job))
        return;

    /* The message itself is an entity but not a part. */
    TreeLimits left = {limits->nesting - depth, (size_t)limits->parts + 1 - job->entities,
                       limits->header_size};
    switch (tree_parse(&tree, message, &left)) {
    case TREE_PARSED:
        job->entities += tree_root(&tree)->descendants + 1;
        walk_tree(job, tree_root(&tree), outer, depth, edits);
        break;
    case TREE_TOO_DEEP:
        job_exceed(job, LIMIT_NESTING);
        break;
    case TREE_TOO_MANY_PARTS:
        job_exceed(job, LIMIT_PARTS);
        break;
    case TREE_HEADER_TOO_LONG:
        job_exceed(job, LIMIT_HEADER);
        break;
    case TREE_NO_MEMORY:
        break;
    }
}

void walk_input(Job *job, Span input, Edits *edits)
{
    g_autofree Base *retrieval = base_new_from_options(job);
    const Scope outer = {.base = retrieval};
    const char *content_type = job->options->content_type;

    if (content_type != NULL) {
        Entity part = entity_new_bare(input, span_of_string(content_type));

        walk_tree(job, &part, &outer, 0, edits);
        return;
    }

    Span message = header_skip_preamble(input);
    const char *misfit = other_format_describe(input);

    if (misfit != NULL)
        job_fail(job, BASEMAIL_ERROR_UNSUPPORTED, misfit);
    else if (header_is_present(message))
        walk_message(job, message, &outer, 0, edits);
}
