/*
 * Rules that say where sites have moved. Their prefixes form a tree of hosts, path segments and
 * parameters, so that finding the rule for a URL takes as long among 100,000 as among ten.
 */
#pragma once

#include "target/host.h"

#include <basemail.h>

/* It points into itself, and so must not be moved. */
struct BasemailMap {
    Memory memory;
    Buffer nodes;
    Buffer slots; /* a hash table of the nodes, by their parent and their step */
    Buffer text;
};

void map_init(BasemailMap *map);
void map_clear(BasemailMap *map);

/* Adds the rule "OLD NEW". If it is refused, the map moves every URL as it did before. */
bool map_add_rule(BasemailMap *map, Span rule, GError **error);

/* Adds the rule of each line of @text, up to the first that is refused, whose number it names. */
bool map_add_rules(BasemailMap *map, Span text, GError **error);

typedef enum {
    MOVE_NONE,
    MOVE_TO_URL,
    MOVE_TO_ARCHIVE,
} MoveKind;

typedef struct {
    MoveKind kind;
    bool is_for_any; /* its OLD is "*" */
    guint32 from;    /* these two stand for its OLD and its NEW */
    guint32 to;
    Span rest; /* what follows OLD in the URL */
} Move;

/* The rule with the longest prefix of @url, whose authority is @link. @scratch is overwritten. */
Move map_find(const BasemailMap *map, Span url, const Authority *link, Buffer *scratch);

/* Appends the URL that a MOVE_TO_URL leads to. */
void map_append_moved(const BasemailMap *map, Move move, Buffer *out);
