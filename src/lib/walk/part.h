/* An entity in its place in a message: what it inherits, and its number. */
#pragma once

#include "base/scope.h"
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

Syntax syntax_of_entity(const Entity *entity);

static inline bool syntax_is_markup(Syntax syntax)
{
    return syntax == SYNTAX_HTML || syntax == SYNTAX_XML;
}

typedef struct Part Part;

/* The parts of one tree lie in an array, in the order of their entities. */
struct Part {
    const Entity *entity;
    const Part *parent; /* NULL only for the outermost message */
    unsigned depth;
    unsigned position;  /* among the parts of its multipart, from 1 */
    unsigned decodings; /* how many of the messages around it had to be decoded */
    Syntax syntax;
    Scope scope;
    Protection protection;
    Related *related; /* the group that it is in; set once the walk has entered that group */
    Body *decoded;    /* of an attached message in a transfer encoding, while it is being walked */
    Related *content_ids; /* of a message, once a cid: URL has been looked for outside a group */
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

/* Appends its IMAP part number (RFC 3501 section 6.4.5), such as "2.1" or "2.TEXT". */
void part_append_number(const Part *part, Buffer *out);

/* The part that @link, which stands in @part, names by its location or Content-ID; or NULL. */
const Part *link_find_target(const Link *link, const Part *part, Call *call);

void part_clear(Part *part);
