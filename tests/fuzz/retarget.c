/* Each line of the input is a rule for a map, a URL, a link's text, and what some wrappers hold. */
#include "target/retarget.h"
#include "target.h"
#include "target/destination.h"
#include "url/ascii.h"
#include "url/scheme.h"

#define MOST_LINES 32

/* There is one for each decoder, and for each place that a wrapper may hold its URL in. */
static const char *const openings[] = {
    "",
    "http://",
    "https://a.safelinks.protection.outlook.com/?url=",
    "https://urldefense.com/v2/url?u=",
    "https://urldefense.com/v3/__",
    "https://a.protection.sophos.com/?u=aHR0cDovL2Ev",
    "https://protect.checkpoint.com/v2/___",
    "https://secure-web.cisco.com",
    "https://a.awstrack.me/L0/",
    "https://click.pstmrk.it/3",
    "https://a.mjt.lu/lnk/",
    "https://click.convertkit-mail.com",
};

static void check_destination(Span url, Span text, Memory *memory)
{
    g_auto(Destination) found = destination_new(memory);
    g_auto(Destination) again = destination_new(memory);

    destination_find(&found, url, text);
    g_assert_true(span_is_printable(found.host));
    if (found.wrappers.names[0] == NULL) {
        g_assert_true(span_equal(found.url, url));
        return;
    }
    g_assert_true(span_in_list_nocase(scheme_name(found.url), "http https ftp mailto"));
    g_assert_true(url_is_ascii(found.url));
    destination_find(&again, found.url, text);
    g_assert_null(again.wrappers.names[0]);
}

static void check_retargeting(Call *call, Span url)
{
    g_auto(Retargeter) first = retargeter_new(call);
    g_auto(Retargeter) second = retargeter_new(call);
    Retargeted once = retarget(&first, url, BASEMAIL_KIND_LINK);

    g_assert_true(once.changes == 0 ||
                  span_in_list_nocase(scheme_name(once.url), "http https ftp mailto"));
    g_assert_cmpuint(retarget(&second, once.url, BASEMAIL_KIND_LINK).changes, ==, 0);
}

void fuzz(Span input)
{
    g_autoptr(GBytes) rules = g_bytes_new_static(input.data, input.length);
    g_autoptr(BasemailMap) map = basemail_map_new();
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GError) error = NULL;
    Memory memory;
    g_auto(Call) call;

    if (!basemail_map_add_rules(map, rules, &error))
        g_assert_true(g_str_has_prefix(error->message, "line ") &&
                      g_utf8_validate(error->message, -1, NULL));
    basemail_options_set_map(options, map);
    basemail_options_set_unwrap(options, input.length % 2 == 0);
    basemail_options_set_strip_tracking(options, input.length % 4 < 2);
    call_init(&call, options, input, &memory);

    Span text = SPAN("");
    for (int count = 0; count < MOST_LINES && input.length > 0; count++) {
        Span line = span_chomp(span_take_line(&input));

        for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
            g_autofree char *joined =
                g_strdup_printf("%s%.*s", openings[i], (int)line.length, line.data);
            /* Without its NUL, so that a sanitizer sees a read past its end. */
            g_autofree char *copy = g_memdup2(joined, strlen(joined));
            Span url = {copy, strlen(joined)};

            if (url.length > 0 && url_is_absolute(url, URL_RFC3986)) {
                check_destination(url, text, &memory);
                check_retargeting(&call, url);
            }
        }
        text = line;
    }
}
