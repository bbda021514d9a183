#include "support/promises.h"

#include "call/options.h"

static const char *const awkward_bases[] = {
    "http://a/b/c/d;p?q#f",
    "https://example.org/it's/(a)&amp;b,/x?y=?z&lt,",
    "ftp://b\303\274cher.example/\"><script>/*/ --/\\/x--",
    "http://example.org",
};

typedef struct {
    GString *shape; /* a line for each entity */
    GString *urls;  /* a line for each reference */
    bool has_base;
    bool garbled; /* a reference is not valid in its charset, so its URL is a guess */
} Survey;

static void survey_clear(Survey *survey)
{
    g_string_free(survey->shape, TRUE);
    g_string_free(survey->urls, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static void note_entity(const BasemailEntity *entity, void *data)
{
    Survey *survey = data;

    survey->has_base |= entity->base != NULL;
    g_string_append_printf(survey->shape, "%s %s\n", entity->part, entity->content_type);
}

static void note_reference(const BasemailReference *reference, void *data)
{
    Survey *survey = data;

    g_assert_true(g_utf8_validate(reference->raw, -1, NULL));
    g_assert_true(reference->url == NULL || g_utf8_validate(reference->url, -1, NULL));
    g_assert_true((reference->action == BASEMAIL_ACTION_KEPT) ==
                  (reference->reason != BASEMAIL_REASON_NONE));
    survey->garbled |= strstr(reference->raw, "\357\277\275") != NULL ||
                       strpbrk(reference->raw, "\033\016\017") != NULL;
    /* Once it is absolute, a base element is no longer listed. */
    if (reference->url != NULL && strcmp(reference->where, "base@href") != 0)
        g_string_append_printf(survey->urls, "%s %s\n", reference->part, reference->url);
}

static bool survey_init(Survey *survey, const BasemailOptions *options, GBytes *bytes)
{
    /* Where a place has no escape of its own for these, they are percent-encoded. */
    static const char *const spellings[][2] = {
        {"%27", "'"}, {"%2C", ","}, {"%3F", "?"}, {"%7E", "~"}};

    *survey = (Survey){g_string_new(NULL), g_string_new(NULL), false, false};

    bool visited =
        basemail_visit(options, bytes, note_entity, survey, note_reference, survey, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(survey->urls, spellings[i][0], spellings[i][1], 0);
    return visited;
}

static void check_second_run(const BasemailOptions *options, GBytes *output)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(BasemailResult) again = basemail_rewrite(options, output, NULL, NULL, &error);

    /* A header that has grown may now be past a limit, and then passes through. */
    if (again == NULL)
        g_assert_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT);
    else
        g_assert_false(basemail_result_is_changed(again));
}

void promises_check(const BasemailOptions *options, Span text)
{
    g_autoptr(GBytes) input = g_bytes_new(text.data, text.length);
    g_autoptr(GError) error = NULL;
    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, NULL, NULL, &error);
    g_auto(Survey) before;
    bool visited = survey_init(&before, options, input);

    g_assert_true((result == NULL) == (error != NULL));
    if (result == NULL || !basemail_result_is_changed(result))
        return;

    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
    g_auto(Survey) after;

    check_second_run(options, output);
    if (survey_init(&after, options, output) && visited) {
        g_assert_true(before.has_base || (options != NULL && options->default_scheme != NULL));
        g_assert_cmpstr(before.shape->str, ==, after.shape->str);
        if (!before.garbled)
            g_assert_cmpstr(before.urls->str, ==, after.urls->str);
    }
}

void promises_check_part(const char *content_type, Span text)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    size_t choice = text.length;

    /* The length makes the choices, so that any sample serves as a seed. */
    basemail_options_set_content_type(options, content_type);
    g_assert_true(basemail_options_set_base(
        options, awkward_bases[choice % G_N_ELEMENTS(awkward_bases)], NULL));
    basemail_options_set_rules(options, (BasemailRules)(choice % 3));
    promises_check(options, text);
}
