#include "support/promises.h"

#include "call/options.h"
#include "support/survey.h"
#include "target/retarget.h"

#include <stdlib.h>

/* An input below this size is within every default limit but that of nesting. */
#define SMALL 4096
#define NESTING_LIMIT 100

#define REPLACEMENT "https://proxy.example/it's/(a)?b=1&amp=2"

static const char *const awkward_bases[] = {
    "http://a/b/c/d;p?q#f",
    "https://example.org/it's/(a)&amp;b,/x?y=?z&lt,",
    "ftp://b\303\274cher.example/\"><script>/*/ --/\\/x--",
    "http://example.org",
};

typedef enum {
    ANSWER_USUAL,
    ANSWER_KEEP,
    ANSWER_REPLACE,
    ANSWER_MIXED, /* one of the three above, by the reference's text */
} Answer;

static bool mentions(Span text, const char *word)
{
    for (size_t length = strlen(word); text.length >= length; text = span_skip(text, 1)) {
        if (g_ascii_strncasecmp(text.data, word, length) == 0)
            return true;
    }
    return false;
}

/* No other file format opens with a whole line of printable text. */
static bool opens_as_text(Span text)
{
    size_t length = 0;

    while (length < text.length && g_ascii_isprint(text.data[length]))
        length++;
    return length < text.length && text.data[length] == '\n' && !mentions(text, "!BDN");
}

static bool is_nested_too_deeply(GBytes *input)
{
    g_autoptr(BasemailOptions) generous = basemail_options_new();
    BasemailLimits limits;
    g_auto(Survey) survey;

    basemail_options_get_limits(generous, &limits);
    limits.nesting = 2 * NESTING_LIMIT;
    basemail_options_set_limits(generous, &limits);
    return survey_init(&survey, generous, input) && survey.depth >= NESTING_LIMIT;
}

static void check_refusal(GBytes *input, const GError *error)
{
    Span text = span_of_bytes(input);

    if (g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT)) {
        g_assert_true(text.length >= SMALL || is_nested_too_deeply(input));
        return;
    }
    g_assert_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED);
    /* Either it is not mail, or a base64 part is followed by text that is not base64. */
    if (opens_as_text(text))
        g_assert_true(mentions(text, "base64") && strstr(error->message, "base64") != NULL);
}

static Answer answer_for(Answer policy, const char *raw, bool names_a_base)
{
    if (names_a_base)
        return ANSWER_USUAL;
    return policy == ANSWER_MIXED ? (Answer)(g_str_hash(raw) % ANSWER_MIXED) : policy;
}

static char *answer(const BasemailReference *reference, void *policy)
{
    switch (answer_for(*(Answer *)policy, reference->raw, survey_names_a_base(reference))) {
    case ANSWER_KEEP:
        return g_strdup(reference->raw);
    case ANSWER_REPLACE:
        return g_strdup(REPLACEMENT);
    default:
        return NULL;
    }
}

/* The output, or NULL if the input was refused for a good reason. */
static GBytes *rewrite(const BasemailOptions *options, GBytes *input, Answer *policy)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(BasemailResult) result =
        basemail_rewrite(options, input, policy != NULL ? answer : NULL, policy, &error);

    g_assert_true((result == NULL) == (error != NULL));
    if (result == NULL) {
        check_refusal(input, error);
        return NULL;
    }

    GBytes *output = basemail_result_get_bytes(result, NULL);

    g_assert_true(basemail_result_is_changed(result) != g_bytes_equal(input, output));
    return output;
}

static bool same(const char *one, const char *other)
{
    return g_strcmp0(one, other) == 0;
}

/* What is wrong with a link after a rewrite, or NULL. */
static const char *link_fault(const SurveyLink *before, const SurveyLink *after, Answer policy)
{
    Answer given =
        before->replaceable ? answer_for(policy, before->raw, before->names_a_base) : ANSWER_USUAL;

    if (!same(before->place, after->place))
        return "a link is in another place";
    if (given == ANSWER_REPLACE)
        return same(after->url, REPLACEMENT) ? NULL : "a link was not replaced";
    if (given == ANSWER_USUAL && before->action == BASEMAIL_ACTION_RESOLVED) {
        if (after->action != BASEMAIL_ACTION_ABSOLUTE)
            return "a link was not resolved";
        return same(before->url, after->url) ? NULL : "a resolved link has moved";
    }
    if (!same(before->raw, after->raw))
        return "a link was not kept";
    /* These two are meant to do without the base. */
    if (before->reason == BASEMAIL_REASON_FRAGMENT || before->reason == BASEMAIL_REASON_EMPTY)
        return NULL;
    if (before->action != BASEMAIL_ACTION_ABSOLUTE && !same(before->base, after->base))
        return "a kept link has lost its base";
    return same(before->url, after->url) ? NULL : "a kept link has moved";
}

static const char *output_fault(const Survey *before, const Survey *after, Answer policy)
{
    const char *fault = NULL;

    if (!g_string_equal(before->shape, after->shape))
        return "the tree of parts has changed";
    if (before->garbled)
        return NULL;
    if (before->links->len != after->links->len)
        return "the number of links has changed";
    for (size_t i = 0; fault == NULL && i < before->links->len; i++)
        fault = link_fault(survey_link(before, i), survey_link(after, i), policy);
    return fault;
}

static void check_output(const BasemailOptions *options, const Survey *before, GBytes *output,
                         Answer policy)
{
    g_auto(Survey) after;

    /* A header that has grown may now be past a limit. */
    if (!survey_init(&after, options, output)) {
        g_assert_cmpuint(g_bytes_get_size(output), >=, SMALL);
        return;
    }

    const char *fault = output_fault(before, &after, policy);

    if (fault != NULL) {
        survey_print(before);
        survey_print(&after);
        g_printerr("ERROR: %s, with callback %d\n", fault, policy);
        abort();
    }
}

static void check_callback(const BasemailOptions *options, const Survey *before, GBytes *usual,
                           Answer policy)
{
    g_autoptr(GBytes) output = rewrite(options, before->input, &policy);

    if (policy == ANSWER_USUAL)
        g_assert_true(output != NULL && g_bytes_equal(output, usual));
    else if (output != NULL)
        check_output(options, before, output, policy);
}

static bool changes_links_without_a_base(const BasemailOptions *options)
{
    return options != NULL && (options->default_scheme != NULL || options_retarget(options));
}

static void check_bytes(const BasemailOptions *options, GBytes *input)
{
    g_autoptr(GBytes) output = rewrite(options, input, NULL);
    g_auto(Survey) before;
    bool visited = survey_init(&before, options, input);

    /* Only a visit reads what has no base, and may find that past a limit. */
    if (output == NULL || (!visited && g_bytes_get_size(input) >= SMALL))
        return;
    g_assert_true(visited);
    if (g_bytes_equal(input, output)) {
        g_assert_cmpuint(before.resolved, ==, 0);
    } else {
        g_autoptr(GBytes) again = rewrite(options, output, NULL);

        g_assert_true(before.has_base || changes_links_without_a_base(options));
        g_assert_true(before.resolved > 0 || before.has_base_element);
        g_assert_true(again == NULL || g_bytes_equal(again, output));
        check_output(options, &before, output, ANSWER_USUAL);
    }
    if (before.links->len == 0)
        return;

    /* The input chooses one of the other callbacks, because all would slow fuzzing down. */
    static const Answer others[] = {ANSWER_USUAL, ANSWER_KEEP, ANSWER_MIXED};
    check_callback(options, &before, output, others[g_bytes_hash(input) % G_N_ELEMENTS(others)]);
    check_callback(options, &before, output, ANSWER_REPLACE);
}

void promises_check(const BasemailOptions *options, Span text)
{
    g_autoptr(GBytes) input = g_bytes_new(text.data, text.length);

    check_bytes(options, input);
}

static GBytes *surround(const char *opening, Span text, const char *closing)
{
    GString *joined = g_string_new(opening);

    g_string_append_len(joined, text.data, (gssize)text.length);
    return g_string_free_to_bytes(g_string_append(joined, closing));
}

void promises_check_message(const BasemailOptions *options, Span text)
{
#define SIBLING "\n--planted\nContent-Base: http://p/\nContent-Type: text/html\n\n<img src="
    g_autoptr(GBytes) input =
        surround("Content-Type: multipart/mixed; boundary=planted\n\n--planted\n", text,
                 SIBLING "g>\n--planted--\n");
    g_autoptr(GBytes) output = rewrite(options, input, NULL);

    promises_check(options, text);
    if (output != NULL && !mentions(text, "planted"))
        g_assert_true(mentions(span_of_bytes(output), SIBLING "http://p/g>\n--planted--\n"));
}

/* Whether @text may be invalid in its charset. HZ gives "~" a meaning. */
static bool may_be_invalid(const char *content_type, Span text)
{
    bool plain = true;

    for (size_t i = 0; i < text.length; i++)
        plain &= text.data[i] == '\n' || (g_ascii_isprint(text.data[i]) && text.data[i] != '~');
    return mentions(text, "charset") || (!plain && strstr(content_type, "charset") != NULL);
}

/* Only the text's own base or charset, or PGP armour in it, can be a reason to keep the link. */
static void check_planted(const BasemailOptions *options, const char *content_type,
                          const char *planted, Span text)
{
    g_autoptr(GBytes) input = surround(planted, text, "");
    g_autoptr(GBytes) output = rewrite(options, input, NULL);

    g_assert_nonnull(output);
    if (!mentions(text, "<base") && !mentions(text, "PGP") && !may_be_invalid(content_type, text))
        g_assert_true(mentions(span_of_bytes(output), "/planted"));
}

void promises_check_part(const char *content_type, const char *planted, Span text)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    size_t choice = text.length;

    /* The length makes the choices, so that any sample serves as a seed. */
    basemail_options_set_content_type(options, content_type);
    g_assert_true(basemail_options_set_base(
        options, awkward_bases[choice % G_N_ELEMENTS(awkward_bases)], NULL));
    basemail_options_set_rules(options, (BasemailRules)(choice % 3));
    basemail_options_set_strip_base(options, choice % 7 < 3);
    promises_check(options, text);
    if (planted != NULL)
        check_planted(options, content_type, planted, text);
}
