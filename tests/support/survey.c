#include "support/survey.h"

#include "bytes/span.h"

char *survey_spell(const char *url)
{
    /* Where a place has no escape of its own for these, they are percent-encoded. */
    static const char *const spellings[][2] = {{"%27", "'"}, {"%2C", ","}, {"%7E", "~"}};

    if (url == NULL)
        return NULL;

    GString *text = g_string_new(url);

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(text, spellings[i][0], spellings[i][1], 0);
    return g_string_free(text, FALSE);
}

static bool is_base_element(const BasemailReference *reference)
{
    return strcmp(reference->where, "base@href") == 0;
}

bool survey_names_a_base(const BasemailReference *reference)
{
    return is_base_element(reference) ||
           span_in_list_nocase(span_of_string(reference->where),
                               "content-location archived-at x-rss-url x-rss-link");
}

static void note_entity(const BasemailEntity *entity, void *data)
{
    Survey *survey = data;

    survey->has_base |= entity->base != NULL;
    survey->has_base_element |= entity->base_source == BASEMAIL_SOURCE_CONTENT;
    survey->depth = MAX(survey->depth, entity->depth);
    g_string_append_printf(survey->shape, "%s %s\n", entity->part, entity->content_type);
}

static void note_reference(const BasemailReference *reference, void *data)
{
    Survey *survey = data;

    g_assert_true(g_utf8_validate(reference->raw, -1, NULL));
    g_assert_true(reference->url == NULL || g_utf8_validate(reference->url, -1, NULL));
    g_assert_true((reference->reason != BASEMAIL_REASON_NONE) ==
                  (reference->action == BASEMAIL_ACTION_ABSOLUTE
                       ? !reference->replaceable
                       : reference->action == BASEMAIL_ACTION_KEPT));
    survey->has_base |= reference->base != NULL;
    survey->resolved += reference->action == BASEMAIL_ACTION_RESOLVED;
    survey->garbled |= strstr(reference->raw, "\357\277\275") != NULL ||
                       strpbrk(reference->raw, "\033\016\017") != NULL;
    /* Once it is absolute, a base element is no longer listed. */
    if (is_base_element(reference))
        return;

    SurveyLink link = {
        .place = g_strconcat(reference->part, " ", reference->where, NULL),
        .raw = g_strdup(reference->raw),
        .url = survey_spell(reference->url),
        .base = survey_spell(reference->base),
        .action = reference->action,
        .reason = reference->reason,
        .replaceable = reference->replaceable,
        .names_a_base = survey_names_a_base(reference),
    };

    g_array_append_val(survey->links, link);
}

static void clear_link(void *data)
{
    SurveyLink *link = data;

    g_free(link->place);
    g_free(link->raw);
    g_free(link->url);
    g_free(link->base);
}

bool survey_init(Survey *survey, const BasemailOptions *options, GBytes *input)
{
    *survey = (Survey){
        .input = g_bytes_ref(input),
        .shape = g_string_new(NULL),
        .links = g_array_new(FALSE, FALSE, sizeof(SurveyLink)),
    };
    g_array_set_clear_func(survey->links, clear_link);
    return basemail_visit(options, input, note_entity, survey, note_reference, survey, NULL);
}

void survey_print(const Survey *survey)
{
    gsize size = 0;
    const guchar *bytes = g_bytes_get_data(survey->input, &size);

    for (gsize i = 0; i < size; i++)
        g_printerr(g_ascii_isprint(bytes[i]) ? "%c" : "\\x%02x", bytes[i]);
    g_printerr("\n");
    for (size_t i = 0; i < survey->links->len; i++) {
        const SurveyLink *link = survey_link(survey, i);

        g_printerr("    %s: %s %s -> %s\n", link->place, basemail_action_name(link->action),
                   link->raw, link->url != NULL ? link->url : "no URL");
    }
}

void survey_clear(Survey *survey)
{
    g_bytes_unref(survey->input);
    g_string_free(survey->shape, TRUE);
    g_array_unref(survey->links);
}
