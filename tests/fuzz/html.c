#include "bytes/search.h"
#include "support/promises.h"
#include "target.h"

/* Under a base element that is to be stripped. With no tag after it, nothing can need it. */
static void check_stripping(Span input)
{
    static const char stripped[] = "<base><img src=http://a/g>";
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GString) page = g_string_new("<base href=http://a/><img src=g>");

    basemail_options_set_content_type(options, "text/html; charset=utf-8");
    basemail_options_set_strip_base(options, TRUE);
    g_string_append_len(page, input.data, (gssize)input.length);
    promises_check(options, (Span){page->str, page->len});
    if (span_has(input, '<'))
        return;

    g_autoptr(GBytes) bytes = g_bytes_new(page->str, page->len);
    g_autoptr(BasemailResult) result = basemail_rewrite(options, bytes, NULL, NULL, NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);

    g_assert_cmpuint(g_bytes_get_size(output), ==, strlen(stripped) + input.length);
    g_assert_true(span_starts(span_of_bytes(output), span_of_string(stripped)));
}

void fuzz(Span input)
{
    if (input.length % 5 == 0)
        promises_check_part("image/svg+xml", "<svg><image href='planted'/>", input);
    else
        promises_check_part("text/html", "<img src=planted>", input);
    check_stripping(input);
}
