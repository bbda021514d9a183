#include "judge/protection.h"

static BasemailReason find_signature(const Entity *entity, const BasemailOptions *options)
{
    const Entity *parent = entity->parent;

    if (parent != NULL && parent->kind == ENTITY_MULTIPART &&
        span_in_list_nocase(parent->subtype, "signed encrypted"))
        return BASEMAIL_REASON_SIGNED;
    if (options->keep_dkim && entity->is_message &&
        (entity_has(entity, FIELD_DKIM_SIGNATURE) ||
         entity_has(entity, FIELD_ARC_MESSAGE_SIGNATURE)))
        return BASEMAIL_REASON_DKIM;
    return BASEMAIL_REASON_NONE;
}

Protection protection_of(const Entity *entity, Protection outer, const Scope *scope,
                         const BasemailOptions *options)
{
    BasemailReason own = find_signature(entity, options);
    /* DKIM is the only reason that an option lifts, so it is named only if it is the only one. */
    bool inherits = outer.reason != BASEMAIL_REASON_NONE && own != BASEMAIL_REASON_SIGNED;
    bool attached = (outer.is_attached_file && !entity->is_message) || entity_is_attachment(entity);

    return (Protection){inherits ? outer.reason : own,
                        attached && !options->attachments && !scope_has_own_base(scope)};
}
