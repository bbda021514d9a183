#include "support/promises.h"
#include "target.h"

void fuzz(Span input)
{
    g_autoptr(GString) feed_mail = g_string_new("X-RSS-URL: https://a/it's/(b)/c?d&lt;e\n\n");

    promises_check_part("text/markdown", "[a](planted)\n\n", input);
    g_string_append_len(feed_mail, input.data, (gssize)input.length);
    promises_check(NULL, (Span){feed_mail->str, feed_mail->len});
}
