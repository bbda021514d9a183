#include "window/selectors.h"

#include "bytes/search.h"
#include "scan/css/token.h"

#define MOST_RULES 65535
#define MOST_TESTS 64 /* in one selector */
#define WORK_FOR_EACH_BYTE 8
#define SPARE_WORK (1 << 20)

/* A rank is a specificity, in three fields of five bits, and then the order of the rule. */
#define RANK_OF_NAME (1U << 16)
#define RANK_OF_CLASS (1U << 21)
#define RANK_OF_ID (1U << 26)
#define HIGHEST_SPECIFICITY (30 * RANK_OF_ID)

typedef enum {
    TEST_NAME,
    TEST_ATTRIBUTE,
    TEST_FIRST_CHILD,
    TEST_PARENT,   /* the tests before it are for the parent */
    TEST_ANCESTOR, /* or for any node around */
} TestKind;

typedef struct {
    guint8 kind;
    char sign; /* of an attribute test: the "=" or what stands before it; 0 if any value will do */
    guint32 name;
    guint32 value;
} Test;

typedef struct {
    guint64 names; /* a bit for each name that it asks for; names share bits */
    guint32 first_test;
    guint32 test_count;
    guint32 rank;
    guint32 previous; /* under the same name, counted from 1 */
    Declarations declarations;
} Rule;

typedef struct {
    guint64 names; /* the same bits, for the node and all around it */
    size_t first_name;
    size_t end_of_names;
} Profile;

/* One selector while it is read. */
typedef struct {
    Rules *rules;
    Span rest;
    Rule rule;
    guint32 key; /* the rarest name that its last element must have, or 0 */
    bool is_supported;
} Selector;

Rules rules_new(Memory *memory, size_t size)
{
    Buffer empty = buffer_new(memory);

    return (Rules){.names = numbering_new(memory),
                   .newest = empty,
                   .rules = empty,
                   .tests = empty,
                   .profiles = empty,
                   .node_names = empty,
                   .allowance = size * WORK_FOR_EACH_BYTE + SPARE_WORK,
                   .scratch = empty};
}

void rules_clear(Rules *rules)
{
    numbering_clear(&rules->names);
    buffer_clear(&rules->newest);
    buffer_clear(&rules->rules);
    buffer_clear(&rules->tests);
    buffer_clear(&rules->profiles);
    buffer_clear(&rules->node_names);
    buffer_clear(&rules->scratch);
}

static guint64 bit_of(guint32 name)
{
    return (guint64)1 << name % 64;
}

/* @sign is "#" or "." for an id or a class, which keep their letter case, and else empty. */
static Span spell(Rules *rules, Span sign, Span name)
{
    Buffer *spelling = &rules->scratch;

    spelling->length = 0;
    buffer_append(spelling, sign);
    buffer_append(spelling, name);
    for (size_t i = 0; sign.length == 0 && i < spelling->length; i++)
        spelling->data[i] = byte_lower(spelling->data[i]);
    return buffer_span(spelling);
}

static guint32 add_name(Selector *selector, Span sign, Span written)
{
    Rules *rules = selector->rules;
    g_auto(Buffer) storage = buffer_new(rules->tests.memory);
    Unescaped name;

    unescape(&name, &css_escape_syntax, written, &storage);
    return numbering_add(&rules->names, spell(rules, sign, name.text));
}

static void add_test(Selector *selector, Test test, guint32 specificity)
{
    selector->is_supported &= selector->rule.test_count < MOST_TESTS;
    if (!selector->is_supported)
        return;
    BUFFER_PUSH(&selector->rules->tests, test);
    selector->rule.test_count++;
    selector->rule.rank = MIN(selector->rule.rank + specificity, HIGHEST_SPECIFICITY);
}

static void add_name_test(Selector *selector, Span sign, Span written, guint32 specificity)
{
    guint32 name = add_name(selector, sign, written);

    add_test(selector, (Test){.kind = TEST_NAME, .name = name}, specificity);
    selector->rule.names |= bit_of(name);
    selector->key = name;
}

/* Reads on from an opening square bracket. */
static void read_attribute_test(Selector *selector)
{
    CssToken name = css_take_significant(&selector->rest);
    CssToken next = css_take_significant(&selector->rest);
    Test test = {.kind = TEST_ATTRIBUTE, .name = add_name(selector, SPAN(""), name.value)};

    if (next.kind == CSS_DELIMITER && byte_is_one_of(*next.source.data, "=~^$*")) {
        test.sign = *next.source.data;
        if (test.sign != '=')
            css_take_token(&selector->rest);
        test.value = add_name(selector, SPAN("="), css_take_significant(&selector->rest).value);
        next = css_take_significant(&selector->rest);
    }
    selector->is_supported &= name.kind == CSS_WORD && css_token_is_delimiter(&next, ']');
    add_test(selector, test, RANK_OF_CLASS);
}

static void read_pseudo_class(Selector *selector)
{
    CssToken name = css_take_token(&selector->rest);

    if (name.kind == CSS_WORD && css_token_is(&name, "root link"))
        add_name_test(selector, SPAN(""), css_token_is(&name, "root") ? SPAN("html") : SPAN("a"),
                      RANK_OF_CLASS);
    else if (name.kind == CSS_WORD && css_token_is(&name, "first-child"))
        add_test(selector, (Test){.kind = TEST_FIRST_CHILD}, RANK_OF_CLASS);
    else
        selector->is_supported = false;
}

static void read_simple_selector(Selector *selector, const CssToken *token)
{
    if (token->kind == CSS_WORD)
        add_name_test(selector, SPAN(""), token->value, RANK_OF_NAME);
    else if (token->kind == CSS_HASH)
        add_name_test(selector, SPAN("#"), token->value, RANK_OF_ID);
    else if (css_token_is_delimiter(token, '.'))
        add_name_test(selector, SPAN("."), css_take_token(&selector->rest).value, RANK_OF_CLASS);
    else if (css_token_is_delimiter(token, '['))
        read_attribute_test(selector);
    else if (css_token_is_delimiter(token, ':'))
        read_pseudo_class(selector);
    else
        selector->is_supported &= css_token_is_delimiter(token, '*');
}

/* Reads up to a comma that is in no parentheses. False if the selector is empty. */
static bool read_selector(Selector *selector)
{
    bool has_started = false;
    TestKind combinator = TEST_NAME;
    size_t depth = 0;

    for (CssToken token; (token = css_take_token(&selector->rest)).kind != CSS_END &&
                         (depth > 0 || !css_token_is_delimiter(&token, ','));) {
        if (token.kind == CSS_SPACE) {
            combinator = combinator == TEST_PARENT ? combinator : TEST_ANCESTOR;
        } else if (css_token_is_delimiter(&token, '>')) {
            combinator = TEST_PARENT;
        } else if (token.kind != CSS_COMMENT) {
            if (has_started && combinator != TEST_NAME) {
                add_test(selector, (Test){.kind = (guint8)combinator}, 0);
                selector->key = 0;
            }
            if (selector->is_supported)
                read_simple_selector(selector, &token);
            depth += selector->rest.data[-1] == '(' ? 1 : 0;
            depth -= depth > 0 && css_token_is_delimiter(&token, ')') ? 1 : 0;
            has_started = true;
            combinator = TEST_NAME;
        }
    }
    return has_started;
}

/* NULL if memory has run out. */
static guint32 *newest_under(Rules *rules, guint32 name)
{
    const guint32 none = 0;

    while (BUFFER_COUNT(&rules->newest, guint32) < name && !rules->newest.memory->exhausted)
        BUFFER_PUSH(&rules->newest, none);
    if (rules->newest.memory->exhausted)
        return NULL;
    return name > 0 ? &BUFFER_ITEMS(&rules->newest, guint32)[name - 1] : &rules->newest_for_all;
}

void rules_add(Rules *rules, Span selectors, const Declarations *declarations)
{
    while (selectors.length > 0 && rules->order < MOST_RULES) {
        size_t tests = rules->tests.length;
        Selector selector = {
            .rules = rules,
            .rest = selectors,
            .rule = {.first_test = (guint32)(tests / sizeof(Test)), .declarations = *declarations},
            .is_supported = true,
        };
        bool is_usable = read_selector(&selector) && selector.is_supported;
        guint32 *newest = is_usable ? newest_under(rules, selector.key) : NULL;

        selectors = selector.rest;
        selector.rule.rank |= rules->order++;
        if (newest == NULL) {
            rules->tests.length = tests;
            continue;
        }
        selector.rule.previous = *newest;
        BUFFER_PUSH(&rules->rules, selector.rule);
        *newest = (guint32)BUFFER_COUNT(&rules->rules, Rule);
    }
}

static bool spend(Rules *rules, size_t work)
{
    rules->allowance -= MIN(work, rules->allowance);
    return rules->allowance > 0;
}

static Span take_word(Span *rest)
{
    const char *start = skip_spaces(rest->data, span_end(*rest));

    *rest = span_between(search_any(start, span_end(*rest), " \t\n\f\r"), span_end(*rest));
    return span_between(start, rest->data);
}

static bool has_value(Span value, char sign, Span wanted)
{
    for (Span word; sign == '~' && (word = take_word(&value)).length > 0;) {
        if (span_equal(word, wanted))
            return true;
    }
    if (sign == '=' || wanted.length == 0)
        return sign == '=' && span_equal(value, wanted);
    return sign == '^'   ? span_starts(value, wanted)
           : sign == '$' ? span_ends(value, wanted)
                         : memmem(value.data, value.length, wanted.data, wanted.length) != NULL;
}

static bool passes(Rules *rules, const Test *test, const Node *node)
{
    const Profile *profile = &BUFFER_ITEMS(&rules->profiles, Profile)[node->depth];

    if (test->kind == TEST_FIRST_CHILD)
        return node->is_first_child;
    if (test->kind == TEST_ATTRIBUTE) {
        Span value = node_attribute(node, numbering_get(&rules->names, test->name));

        return spend(rules, 1 + node->tag.attributes.length / 4) && value.data != NULL &&
               (test->sign == '\0' ||
                has_value(value, test->sign,
                          span_skip(numbering_get(&rules->names, test->value), 1)));
    }
    spend(rules, (profile->end_of_names - profile->first_name) / 4);
    for (size_t i = profile->first_name; i < profile->end_of_names; i++) {
        if (BUFFER_ITEMS(&rules->node_names, guint32)[i] == test->name)
            return true;
    }
    return false;
}

/* Tries the first @count of the @tests, from the last one back. */
static bool matches(Rules *rules, const Test *tests, size_t count, const Node *node)
{
    for (; count > 0; count--) {
        const Test *test = &tests[count - 1];

        if (node == NULL || !spend(rules, 1))
            return false;
        if (test->kind == TEST_ANCESTOR) {
            do
                node = node->parent;
            while (node != NULL && spend(rules, 1) && !matches(rules, tests, count - 1, node));
            return node != NULL && rules->allowance > 0;
        }
        if (test->kind == TEST_PARENT)
            node = node->parent;
        else if (!passes(rules, test, node))
            return false;
    }
    return node != NULL;
}

static void apply_from(Rules *rules, guint32 number, const Node *node, Cascade *cascade)
{
    guint64 names = BUFFER_ITEMS(&rules->profiles, Profile)[node->depth].names;

    while (number > 0 && spend(rules, 1)) {
        const Rule *rule = &BUFFER_ITEMS(&rules->rules, Rule)[number - 1];

        if ((rule->names & ~names) == 0 &&
            matches(rules, BUFFER_ITEMS(&rules->tests, Test) + rule->first_test, rule->test_count,
                    node) &&
            spend(rules, (size_t)__builtin_popcount(rule->declarations.set)))
            cascade_add(cascade, &rule->declarations, rule->rank);
        number = rule->previous;
    }
}

static void note_name(Rules *rules, Profile *profile, Span sign, Span name)
{
    guint32 number = name.length > 0 ? numbering_find(&rules->names, spell(rules, sign, name)) : 0;

    if (number > 0) {
        BUFFER_PUSH(&rules->node_names, number);
        profile->names |= bit_of(number);
    }
}

/* False if memory has run out. */
static bool make_profile(Rules *rules, const Node *node, Span classes, Span id)
{
    Profile *profiles =
        (Profile *)(void *)buffer_reserve(&rules->profiles, DEEPEST_NODE * sizeof(Profile));

    if (profiles == NULL)
        return false;

    Profile *profile = &profiles[node->depth];
    *profile = (Profile){.names = node->parent != NULL ? profiles[node->parent->depth].names : 0,
                         .first_name = node->depth > 0 ? profile[-1].end_of_names : 0};
    rules->node_names.length = profile->first_name * sizeof(guint32);
    note_name(rules, profile, SPAN(""), node->tag.name);
    note_name(rules, profile, SPAN("#"), id);
    for (Span word; (word = take_word(&classes)).length > 0;)
        note_name(rules, profile, SPAN("."), word);
    profile->end_of_names = BUFFER_COUNT(&rules->node_names, guint32);
    return !rules->node_names.memory->exhausted;
}

void rules_apply(Rules *rules, const Node *node, Span classes, Span id, Cascade *cascade)
{
    if (rules->rules.length == 0 || rules->allowance == 0 ||
        !make_profile(rules, node, classes, id))
        return;

    const Profile *profile = &BUFFER_ITEMS(&rules->profiles, Profile)[node->depth];
    Cascade before = *cascade;

    apply_from(rules, rules->newest_for_all, node, cascade);
    for (size_t i = profile->first_name; i < profile->end_of_names; i++) {
        guint32 name = BUFFER_ITEMS(&rules->node_names, guint32)[i];

        if (name <= BUFFER_COUNT(&rules->newest, guint32))
            apply_from(rules, BUFFER_ITEMS(&rules->newest, guint32)[name - 1], node, cascade);
    }
    /* Half of the rules could hide what the other half would show. */
    if (rules->allowance == 0)
        *cascade = before;
}
