#include "support/promises.h"
#include "target.h"

void fuzz(Span input)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();

    if (input.length % 2 == 0)
        basemail_options_set_base(options, "https://example.org/news/index.html", NULL);
    if (input.length % 5 == 0)
        basemail_options_add_base_header(options, "Archived-At", NULL);
    basemail_options_set_attachments(options, input.length % 3 == 0);
    basemail_options_set_strip_base(options, input.length % 7 < 3);
    basemail_options_set_keep_dkim(options, input.length % 11 < 6);
    if (input.length % 13 < 3)
        basemail_options_set_default_scheme(options, "https", NULL);
    promises_check_message(options, input);
}
