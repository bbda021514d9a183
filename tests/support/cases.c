#include "support/cases.h"

#include "support/promises.h"

static char *side(const char *text, const char *group)
{
    g_autoptr(GRegex) edit =
        g_regex_new("\\[\\[(?:([^]|]*)\\|)?(.*?)]]", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);

    return g_regex_replace(edit, text, -1, 0, group, 0, NULL);
}

static void note_reason(const BasemailReference *reference, void *data)
{
    GString *reasons = data;

    if (reference->action == BASEMAIL_ACTION_KEPT)
        g_string_append_printf(reasons, "%s%s", reasons->len > 0 ? " " : "",
                               basemail_reason_name(reference->reason));
}

void case_check(const Case *test)
{
    g_autoptr(BasemailOptions) options = unit_options(test->options);
    g_autofree char *input = side(test->text, "\\1");
    g_autofree char *expected = side(test->text, "\\2");
    g_autofree char *output = unit_rewrite_string(options, input);
    g_autoptr(GBytes) bytes = g_bytes_new_static(input, strlen(input));
    g_autoptr(GString) reasons = g_string_new(NULL);

    assert_string_equal(output, expected);
    assert_true(basemail_visit(options, bytes, NULL, NULL, note_reason, reasons, NULL));
    assert_string_equal(reasons->str, test->kept != NULL ? test->kept : "");
    promises_check(options, span_of_string(input));
}

static void run_case(void **state)
{
    case_check(*state);
}

int cases_run(const char *group, const Case *cases, size_t count, const char *options)
{
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, count);
    g_autofree Case *copies = g_memdup2(cases, count * sizeof *cases);

    for (size_t i = 0; i < count; i++) {
        if (copies[i].options == NULL)
            copies[i].options = options;
        tests[i] = (struct CMUnitTest){cases[i].name, run_case, NULL, NULL, &copies[i]};
    }
    return _cmocka_run_group_tests(group, tests, count, NULL, NULL);
}
