#include "target/map.h"

#include "call/call.h"
#include "target/query.h"
#include "url/ascii.h"
#include "url/whatwg.h"

/* The nodes that every map has. No node has ANY as its child or its NEW, so it also means none. */
enum {
    ANY,
    ARCHIVE,
    FIRST_NODE
};

#define FEWEST_SLOTS 64

typedef struct {
    size_t offset;
    size_t length;
} Stored;

/* How a prefix has been written. "/a" and "/a/" are one node, but only the first matches "/a". */
typedef enum {
    WRITTEN_NOT,
    WRITTEN_WITH_SLASH,
    WRITTEN_BARE,
} Written;

/* One prefix: that of its parent, and one more step. */
typedef struct {
    guint32 parent;
    guint32 hash;
    Stored step;
    Written as_old;
    Written as_new;
    guint32 next;    /* the NEW of its rule */
    guint32 further; /* some node further along that chain, to find a cycle quickly */
    Stored new_url;
    bool takes_slash; /* the OLD of that rule ends in one */
} Node;

static Node *node_at(const BasemailMap *map, guint32 index)
{
    return BUFFER_ITEMS(&map->nodes, Node) + index;
}

static Span stored_text(const BasemailMap *map, Stored stored)
{
    return span_head(span_skip(buffer_span(&map->text), stored.offset), stored.length);
}

static Stored store(BasemailMap *map, Span text)
{
    Stored stored = {map->text.length, text.length};

    buffer_append(&map->text, text);
    return stored;
}

/* The steps of a URL, each in one spelling: the origin, "/segment", "?a", "&b" and "#fragment". */
typedef struct {
    Buffer *text; /* of the current one */
    UrlParts left;
} Steps;

static bool has_default_port(const Authority *link)
{
    Span usual = span_equal_nocase(link->scheme, SPAN("https"))  ? SPAN(":443")
                 : span_equal_nocase(link->scheme, SPAN("http")) ? SPAN(":80")
                                                                 : SPAN(":");

    return link->port.length <= 1 || span_equal(link->port, usual);
}

static Steps steps_begin(const Authority *link, Buffer *text)
{
    text->length = 0;
    buffer_append(text, link->scheme);
    lower_from(text, 0);
    buffer_append_byte(text, ':');
    buffer_append(text, link->user_info);
    if (host_append(text, link->host) == HOST_NONE)
        buffer_append(text, link->host);
    if (!has_default_port(link))
        buffer_append(text, link->port);
    return (Steps){text, split_rest(link->rest)};
}

/* Takes the first byte off @rest, and all up to the next @separator. */
static Span take_step(Span *rest, char separator)
{
    Span step = span_between(rest->data, search_byte(rest->data + 1, span_end(*rest), separator));

    *rest = span_skip(*rest, step.length);
    return step;
}

/* A final slash is no step. Escapes are undone, so that "café" is "caf%C3%A9". */
static bool steps_next(Steps *steps)
{
    UrlParts *left = &steps->left;
    Span step;

    if (left->path.length > 1) {
        step = take_step(&left->path, '/');
    } else if (left->query.length > 0) {
        left->path.length = 0;
        step = take_step(&left->query, '&');
    } else if (left->fragment.length > 0) {
        left->path.length = 0;
        step = take_step(&left->fragment, '\0');
    } else {
        return false;
    }
    steps->text->length = 0;
    if (!append_hex_decoded(steps->text, step, '%'))
        buffer_append(steps->text, step);
    return true;
}

/* Where the steps that have been taken end. */
static const char *steps_position(const Steps *steps)
{
    const UrlParts *left = &steps->left;

    return left->path.length > 0    ? left->path.data
           : left->query.length > 0 ? left->query.data
                                    : left->fragment.data;
}

/* FNV-1a. The user chooses the keys and a sender only looks them up, so it needs no secret. */
static guint32 hash_step(guint32 parent, Span step)
{
    guint32 hash = (2166136261U ^ parent) * 16777619U;

    for (size_t i = 0; i < step.length; i++)
        hash = (hash ^ (guchar)step.data[i]) * 16777619U;
    return hash ^ hash >> 15;
}

/* The slot that holds the child of @parent for @step, or the empty one where it belongs. */
static guint32 *find_slot(const BasemailMap *map, guint32 parent, Span step, guint32 hash)
{
    guint32 *slots = BUFFER_ITEMS(&map->slots, guint32);
    size_t mask = BUFFER_COUNT(&map->slots, guint32) - 1;

    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        const Node *node = node_at(map, slots[i]);

        if (slots[i] == ANY || (node->hash == hash && node->parent == parent &&
                                span_equal(stored_text(map, node->step), step)))
            return &slots[i];
    }
}

/* Keeps the table at most half full, with one more node. */
static bool make_room(BasemailMap *map)
{
    size_t count = BUFFER_COUNT(&map->nodes, Node);
    size_t size = MAX(2 * map->slots.length, FEWEST_SLOTS * sizeof(guint32));

    if (2 * count < BUFFER_COUNT(&map->slots, guint32))
        return true;
    if (buffer_reserve(&map->slots, size) == NULL)
        return false;
    memset(map->slots.data, 0, size);
    map->slots.length = size;
    for (guint32 i = FIRST_NODE; i < count; i++) {
        const Node *node = node_at(map, i);

        *find_slot(map, node->parent, stored_text(map, node->step), node->hash) = i;
    }
    return true;
}

/* ANY if memory runs out. */
static guint32 add_child(BasemailMap *map, guint32 parent, Span step)
{
    if (map->memory.exhausted || !make_room(map))
        return ANY;

    guint32 hash = hash_step(parent, step);
    guint32 *slot = find_slot(map, parent, step, hash);

    if (*slot == ANY) {
        Node node = {.parent = parent, .hash = hash, .step = store(map, step)};

        BUFFER_PUSH(&map->nodes, node);
        if (!map->memory.exhausted)
            *slot = (guint32)BUFFER_COUNT(&map->nodes, Node) - 1;
    }
    return *slot;
}

typedef struct {
    guint32 node;
    Written written;
} Prefix;

static Prefix add_prefix(BasemailMap *map, Span url)
{
    g_auto(Buffer) text = buffer_new(&map->memory);
    Authority link = authority_of_url(url);
    Steps steps = steps_begin(&link, &text);
    guint32 origin = add_child(map, ANY, buffer_span(&text));
    guint32 node = origin;

    while (steps_next(&steps))
        node = add_child(map, node, buffer_span(&text));
    return (Prefix){node, node != origin && steps.left.path.length > 0 ? WRITTEN_WITH_SLASH
                                                                       : WRITTEN_BARE};
}

void map_init(BasemailMap *map)
{
    Memory *memory = &map->memory;
    Node fixed[FIRST_NODE] = {0};

    *map = (BasemailMap){{0}, buffer_new(memory), buffer_new(memory), buffer_new(memory)};
    BUFFER_PUSH(&map->nodes, fixed);
}

void map_clear(BasemailMap *map)
{
    buffer_clear(&map->nodes);
    buffer_clear(&map->slots);
    buffer_clear(&map->text);
}

static bool refuse(GError **error, Span text, const char *why)
{
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)MIN(text.length, 200));

    g_set_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID, "'%s' %s", valid, why);
    return false;
}

static bool is_prefix(Span url, const Authority *link)
{
    if (link->scheme.length == 0 ||
        link->user_info.data != span_end(link->scheme) + strlen("://") ||
        !span_starts(span_skip(url, link->scheme.length), SPAN("://")))
        return false;
    return span_equal_nocase(link->scheme, SPAN("file")) ||
           !whatwg_refuses(span_between(span_end(link->scheme) + 1, link->rest.data));
}

static bool has_unsafe_byte(Span url)
{
    for (size_t i = 0; i < url.length; i++) {
        if ((guchar)url.data[i] < ' ' || byte_is_one_of(url.data[i], "\"<>`\\\x7F"))
            return true;
    }
    return false;
}

static bool check_old(Span old, GError **error)
{
    Authority link = authority_of_url(old);

    if (!is_prefix(old, &link))
        return refuse(error, old, "cannot be OLD; it needs the form scheme://host/path, or *");
    if (span_has(link.host, '*') || span_ends(old, SPAN("*")))
        return refuse(error, old, "cannot be OLD; a prefix needs no *, and is no pattern");
    return true;
}

static bool check_new(Span new, bool is_for_any, GError **error)
{
    Authority link = authority_of_url(new);

    if (!is_prefix(new, &link) || has_unsafe_byte(new) ||
        !(link.is_web || span_equal_nocase(link.scheme, SPAN("ftp"))))
        return refuse(error, new,
                      "cannot be NEW; it must be an http, https or ftp URL, or wayback");
    if (link.user_info.length > 0)
        return refuse(error, link.host, "cannot be NEW with a user name or password");
    if (is_for_any && split_rest(link.rest).path.length < link.rest.length)
        return refuse(error, new, "cannot be NEW for *, since a whole URL is to follow its path");
    return true;
}

/* The last node of the chain from @index on. Each search shortens the way for the next. */
static guint32 find_chain_end(BasemailMap *map, guint32 index)
{
    for (Node *node; (node = node_at(map, index))->further != ANY; index = node->further) {
        if (node_at(map, node->further)->further != ANY)
            node->further = node_at(map, node->further)->further;
    }
    return index;
}

static bool link_prefixes(BasemailMap *map, Span old, Span new, GError **error)
{
    bool is_to_archive = span_equal_nocase(new, SPAN("wayback"));
    Prefix from = span_equal(old, SPAN("*")) ? (Prefix){ANY, WRITTEN_BARE} : add_prefix(map, old);
    Prefix to = is_to_archive ? (Prefix){ARCHIVE, WRITTEN_BARE} : add_prefix(map, new);
    size_t offset = map->text.length;

    url_append_ascii(&map->text, new);
    if (map->memory.exhausted) {
        set_memory_error(error);
        return false;
    }

    Node *node = node_at(map, from.node);
    if (node->next != ANY && node->next != to.node)
        return refuse(error, old, "has another rule already");
    if (node->next == ANY && find_chain_end(map, to.node) == from.node)
        return refuse(error, old, "would be mapped back to itself, in a cycle");
    if (from.written > node->as_old) {
        node->as_old = from.written;
        node->takes_slash = span_ends(old, SPAN("/"));
        node->next = node->further = to.node;
        node->new_url = (Stored){offset, map->text.length - offset};
    }
    node_at(map, to.node)->as_new = MAX(node_at(map, to.node)->as_new, to.written);
    return true;
}

/* Takes the first word off @rest. A word that starts with "#" starts a comment. */
static Span take_word(Span *rest)
{
    const char *end = span_end(*rest);
    const char *start = skip_spaces(rest->data, end);

    if (start < end && *start == '#')
        start = end;
    *rest = span_between(search_any(start, end, " \t\r\n\f"), end);
    return span_between(start, rest->data);
}

bool map_add_rule(BasemailMap *map, Span rule, GError **error)
{
    Span rest = rule;
    Span old = take_word(&rest);
    Span new = take_word(&rest);
    bool is_for_any = span_equal(old, SPAN("*"));

    if (!g_utf8_validate_len(rule.data, (size_t)(span_end(new) - rule.data), NULL)) {
        g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID,
                            "the text is not in UTF-8");
        return false;
    }
    if (new.length == 0 || take_word(&rest).length > 0)
        return refuse(error, span_trim(rule), "is no rule; it needs two words, OLD and NEW");
    return (is_for_any || check_old(old, error)) &&
           (span_equal_nocase(new, SPAN("wayback")) || check_new(new, is_for_any, error)) &&
           link_prefixes(map, old, new, error);
}

bool map_add_rules(BasemailMap *map, Span text, GError **error)
{
    for (size_t number = 1; text.length > 0; number++) {
        /* Files that were joined with cat have a byte order mark on later lines too. */
        text = span_skip_bom(text);

        Span line = span_between(text.data, search_any(text.data, span_end(text), "\r\n"));
        Span words = line;

        text = span_skip(text, line.length);
        text = span_skip(text, span_starts(text, SPAN("\r\n")) ? 2 : 1);
        if (take_word(&words).length > 0 && !map_add_rule(map, line, error)) {
            g_prefix_error(error, "line %zu: ", number);
            return false;
        }
    }
    return true;
}

static Move move_from(const BasemailMap *map, guint32 index, Span rest)
{
    guint32 next = node_at(map, index)->next;
    MoveKind kind = next == ANY ? MOVE_NONE : next == ARCHIVE ? MOVE_TO_ARCHIVE : MOVE_TO_URL;

    return (Move){kind, index == ANY, index, next, rest};
}

Move map_find(const BasemailMap *map, Span url, const Authority *link, Buffer *scratch)
{
    if (map->nodes.length == 0)
        return (Move){.kind = MOVE_NONE};

    Move move = link->is_web ? move_from(map, ANY, url) : (Move){.kind = MOVE_NONE};
    if (map->slots.length == 0)
        return move;

    Steps steps = steps_begin(link, scratch);
    guint32 index = ANY;
    do {
        Span step = buffer_span(scratch);

        if ((index = *find_slot(map, index, step, hash_step(index, step))) == ANY)
            break;

        const Node *node = node_at(map, index);
        Written least = steps.left.path.length > 0 ? WRITTEN_WITH_SLASH : WRITTEN_BARE;
        if (node->as_old >= least)
            move = move_from(map, index, span_between(steps_position(&steps), span_end(url)));
        else if (node->as_new >= least)
            move.kind = MOVE_NONE;
    } while (steps_next(&steps));
    return move;
}

void map_append_moved(const BasemailMap *map, Move move, Buffer *out)
{
    const Node *node = node_at(map, move.from);
    Span url = stored_text(map, node->new_url);
    UrlParts new = url_split(url, URL_RFC3986);
    Span head = span_between(url.data, span_end(new.path));
    UrlParts rest = split_rest(move.rest);

    /* That is how the rest starts after an OLD that has a query. */
    if (span_starts(move.rest, SPAN("&")))
        rest = (UrlParts){.path = SPAN(""),
                          .query = span_between(move.rest.data, rest.fragment.data),
                          .fragment = rest.fragment};
    if (node->takes_slash && rest.path.length == 1)
        rest.path.length = 0;
    if ((rest.path.length > 0 || move.is_for_any) && span_ends(head, SPAN("/")))
        head.length--;
    buffer_append(out, head);
    if (move.is_for_any)
        buffer_append_byte(out, '/');
    buffer_append(out, rest.path);
    buffer_append(out, new.query);
    if (rest.query.length > 0) {
        buffer_append_byte(out, new.query.length > 0 ? '&' : '?');
        buffer_append(out, span_skip(rest.query, 1));
    }
    buffer_append(out, rest.fragment.length > 0 ? rest.fragment : new.fragment);
}
