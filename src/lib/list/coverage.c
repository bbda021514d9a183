#include "list/coverage.h"

#include "formats/invitation.h"
#include "walk/problem.h"

static void ignore_row(G_GNUC_UNUSED const InvitationRow *row, G_GNUC_UNUSED void *data)
{
}

/* A host hears of a part before its links, and so before the walk has read an invitation. */
static void check_invitation(Problems *problems, const Part *part, Call *call)
{
    Body body;

    body_decode(&body, part->entity, call->memory);
    problems_check_body(problems, &body);
    problems_check_outcome(
        problems,
        invitation_read(body.content, content_charset(part, body.content, call->options->charset),
                        call->memory, ignore_row, NULL));
    body_clear(&body);
}

static bool is_encrypted(const Part *part, const Document *document)
{
    if (document != NULL)
        return part->syntax == SYNTAX_TEXT &&
               span_has_text(document->view.text, SPAN("-----BEGIN PGP MESSAGE-----"));
    return entity_is(part->entity, "multipart", "encrypted") ||
           (part->container == CONTAINER_NONE &&
            entity_is(part->entity, "application", "pkcs7-mime x-pkcs7-mime"));
}

/* Pictures, sounds and signatures hold no links, so nothing is missed in them. */
static bool is_opaque(const Part *part)
{
    const Entity *entity = part->entity;

    return entity->kind == ENTITY_LEAF && part->syntax == SYNTAX_NONE &&
           part->container == CONTAINER_NONE && !entity_is_readable(entity) &&
           !span_in_list_nocase(entity->type, "image audio video font") &&
           !entity_is(entity, "application", "pgp-* pkcs7-signature x-pkcs7-signature") &&
           (entity->parent == NULL || !entity_is(entity->parent, "multipart", "encrypted"));
}

Coverage coverage_of(const Part *part, const Document *document, Call *call, Buffer *cause)
{
    bool is_calendar = document == NULL && entity_is_calendar(part->entity);
    Problems problems = {0};

    problems_check_part(&problems, part, call);
    if (document != NULL)
        problems_check_body(&problems, &document->body);
    if (is_calendar)
        check_invitation(&problems, part, call);
    if (problems.bits != 0) {
        g_autofree char *sentences = problems_describe(problems, call);

        buffer_append(cause, span_of_string(sentences));
        return COVERAGE_FAULTY;
    }
    if (is_encrypted(part, document)) {
        buffer_append(cause, SPAN("It is encrypted."));
        return COVERAGE_FAULTY;
    }
    if (is_calendar || !is_opaque(part) || entity_is_named_as_page(part->entity, call->memory))
        return COVERAGE_FULL;
    buffer_append(cause, SPAN("Files of its type are not searched."));
    return COVERAGE_OPAQUE;
}
