/* An entity in its place in a message: what it inherits, and its number. */
#pragma once

#include "base/scope.h"
#include "formats/container.h"
#include "judge/protection.h"
#include "judge/verdict.h"
#include "mime/body.h"

typedef enum {
    SYNTAX_NONE, /* it is not text that has references */
    SYNTAX_TEXT,
    SYNTAX_FEED_TEXT, /* only a Document has this, in place of SYNTAX_TEXT */
    SYNTAX_MARKDOWN,
    SYNTAX_URI_LIST,
    SYNTAX_CSS,
    SYNTAX_HTML,
    SYNTAX_XML,
} Syntax;

/* By its media type alone. */
Syntax syntax_of_entity(const Entity *entity);

/* Whether @entity has this @type and one of the @subtypes, a list for span_in_list_nocase(). */
static inline bool entity_is(const Entity *entity, const char *type, const char *subtypes)
{
    return span_equal_nocase(entity->type, span_of_string(type)) &&
           span_in_list_nocase(entity->subtype, subtypes);
}

bool entity_is_html(const Entity *entity);

/* Whether @entity would open in a browser once it is saved, whatever its type. */
bool entity_is_named_as_page(const Entity *entity, Memory *memory);

/* Whether @entity is of a type whose text a person can read, if only as it is written. */
bool entity_is_readable(const Entity *entity);

static inline bool syntax_is_markup(Syntax syntax)
{
    return syntax == SYNTAX_HTML || syntax == SYNTAX_XML;
}

typedef struct Part Part;

/* The parts of one tree lie in an array, in the order of their entities. */
struct Part {
    const Entity *entity;
    const Part *parent; /* NULL only for the outermost message */
    size_t serial;      /* no other part of the input has the same */
    unsigned depth;
    unsigned position;  /* among the parts of its multipart, from 1 */
    unsigned decodings; /* how many of the messages around it had to be decoded */
    Syntax syntax;
    Scope scope;
    Protection protection;
    Related *related; /* the group that it is in; set once the walk has entered that group */
    Body *decoded;    /* of an attached message in a transfer encoding, while it is being walked */
    Related *content_ids; /* of a message, once a cid: URL has been looked for outside a group */

    /* These are set only for a consumer that only reads. */
    ContainerKind container; /* if the parts that it holds are walked */
    FormatOutcome outcome;   /* of reading it as a container or an invitation */
    bool is_stand_in;        /* it is in no tree */
    bool is_in_utf8;         /* its text is ours, so no charset of the user's applies */
};

/* The part of @entity, which is in the same tree as @near. */
static inline const Part *part_of(const Part *near, const Entity *entity)
{
    return near + (entity - near->entity);
}

/* What follows @part and all within it. As with strchr(), it is as writable as @part was. */
static inline Part *part_end(const Part *part)
{
    return (Part *)part + part->entity->descendants + 1;
}

/* What follows @part if the parts of an attached message are left out. */
static inline const Part *part_next_in_message(const Part *part)
{
    return part->entity->kind == ENTITY_MULTIPART ? part + 1 : part_end(part);
}

/* @multipart must have one. */
const Part *part_last_child(const Part *multipart);

/* Appends its IMAP part number (RFC 3501 section 6.4.5), such as "2.1" or "2.TEXT". */
void part_append_number(const Part *part, Buffer *out);

/* The part that @link, which stands in @part, names by its location or Content-ID; or NULL. */
const Part *link_find_target(const Link *link, const Part *part, Call *call);

void part_clear(Part *part);
