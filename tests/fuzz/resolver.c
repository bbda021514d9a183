/* The input is the end of a base, a line feed, and a reference. The model gives the answer. */
#include "support/model.h"
#include "target.h"

static void check(const char *base_text, const char *reference, BasemailRules rules)
{
    g_autoptr(BasemailUrl) base = basemail_url_new(base_text, rules);
    g_autofree char *url = basemail_url_resolve(base, reference, NULL);
    g_autofree char *expected = model_resolve(base_text, reference, rules);
    g_autofree char *again = basemail_url_resolve(base, url, NULL);

    g_assert_cmpstr(url, ==, expected);
    g_assert_cmpstr(again, ==, url);
}

void fuzz(Span input)
{
    g_autofree char *text = g_strndup(input.data, input.length);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 2);

    if (g_strv_length(lines) < 2)
        return;

    g_autofree char *base = g_strconcat("http://a", lines[0], NULL);
    g_autoptr(BasemailUrl) any = basemail_url_new(lines[0], BASEMAIL_RULES_AUTO);

    check(base, lines[1], BASEMAIL_RULES_RFC1808);
    check(base, lines[1], BASEMAIL_RULES_RFC3986);
    g_free(basemail_url_resolve(any, lines[1], NULL));
}
