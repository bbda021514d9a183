/* Wrappers, hosts and warnings: what is known of a link whatever the options say. */
#include "support/unit.h"
#include "target/destination.h"

#define PLAIN "https://example.org/a"
#define ENCODED "https%3A%2F%2Fexample.org%2Fa"
#define SAFE_LINKS "https://eur01.safelinks.protection.outlook.com/?url="
#define STARS "https://urldefense.com/v3/__"

typedef char *(*Encoder)(const char *url);

static char *percent(const char *url)
{
    return g_uri_escape_string(url, NULL, FALSE);
}

static char *base64(const char *url)
{
    return g_base64_encode((const guchar *)url, strlen(url));
}

static char *base64url(const char *url)
{
    char *digits = g_strdelimit(g_strdelimit(base64(url), "+", '-'), "/", '_');

    return g_strdelimit(digits, "=", '\0');
}

static char *dashes(const char *url)
{
    GString *text = g_string_new(NULL);

    for (; *url != '\0'; url++) {
        if (g_ascii_isalnum(*url) || *url == '.' || *url == '/')
            g_string_append_c(text, *url == '/' ? '_' : *url);
        else
            g_string_append_printf(text, "-%02X", (unsigned)(guchar)*url);
    }
    return g_string_free(text, FALSE);
}

static char *stars(const char *url)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) table = g_string_new(NULL);

    while (*url != '\0') {
        size_t run = MIN(strspn(url, "*%#+[]"), 20);

        if (run == 0)
            g_string_append_c(text, *url++);
        else if (run == 1)
            g_string_append_c(text, '*');
        else
            g_string_append_printf(text, "**%c", (int)('A' + run - 2));
        g_string_append_len(table, url, (gssize)run);
        url += run;
    }

    g_autofree char *digits = base64url(table->str);
    return g_strconcat(text->str, "__;", digits, NULL);
}

static char *schemeless(const char *url)
{
    g_autofree char *rest = percent(strstr(url, "//") + 2);

    return g_strconcat(g_str_has_prefix(url, "https") ? "3ts/" : "3t/", rest, NULL);
}

static const struct {
    const char *name;
    const char *before;
    Encoder encode;
    const char *after;
} forms[] = {
    {"Safe Links", SAFE_LINKS, percent, "&data=05%7C02&reserved=0"},
    {"Safe Links", "https://safelinks.protection.office365.us/ap/w-1/?a=1&url=", percent, ""},
    {"Safe Links", "HTTP://x.SafeLinks.protection.partner.outlook.cn.?url=", percent, ""},
    {"Safe Links in Teams",
     "https://statics.teams.cdn.office.net/evergreen-assets/safelinks/1/a.html?url=", percent, ""},
    {"Safe Links in Teams", "https://outlook.office.com/mail/safelink.html?url=", percent, "&c=1"},
    {"Proofpoint v1", "https://urldefense.proofpoint.com/v1/url?u=", percent, "&k=1"},
    {"Proofpoint v2", "https://urldefense.us/v2/url?u=", dashes, "&d=1&e="},
    {"Proofpoint v3", STARS, stars, "!!org!sig$"},
    {"Proofpoint v3", "https://urldefense.proofpoint.com/v3/__", stars, "!sig$"},
    {"Barracuda", "https://linkprotect.cudasvc.com/url?a=", percent, "&c=E,1,x&typo=1"},
    {"Cisco", "https://secure-web.cisco.com/1x/", percent, ""},
    {"Sophos", "https://us-east-2.protection.sophos.com?d=example.org&u=", base64url, "&i=1"},
    {"Trend Micro", "https://a.trendmicro.eu:443/wis/clicktime/v1/query?url=", percent, "&a=1"},
    {"Check Point", "https://protect.checkpoint.com/v2/r01/___", g_strdup, "___.sig"},
    {"Check Point", "https://url.avanan.click/v2/___", g_strdup, "___.sig"},
    {"Symantec", "https://clicktime.symantec.com/3x?u=", percent, ""},
    {"Google", "https://www.google.co.uk/url?q=", percent, "&sa=D"},
    {"Google", "https://google.de/url?q=&source=web&url=", percent, ""},
    {"Facebook", "https://lm.facebook.com/l.php?u=", percent, "&h=1"},
    {"Facebook", "https://l.instagram.com/?u=", percent, ""},
    {"LinkedIn", "https://www.linkedin.com/redir/redirect/?url=", percent, ""},
    {"YouTube", "https://www.youtube.com/redirect?event=x&q=", percent, ""},
    {"Slack", "https://slack-redir.net/link?url=", percent, ""},
    {"Amazon SES", "https://a.r.eu-west-1.awstrack.me/L0/", percent, "/1/id/sig=1"},
    {"Postmark", "https://click.pstmrk.it/", schemeless, "/id/sig"},
    {"Mailjet", "https://a1.mjt.lu/lnk/id/1/sig/", base64url, ""},
    {"Kit", "https://click.convertkit-mail.com/id/id/", base64, ""},
    {"Kit", "https://a.click.convertkit-mail2.com/id/id/", base64url, ""},
    {"iContact", "https://click.icptrack.com/icp/relay.php?r=1&destination=", percent, ""},
    {"Squarespace", "https://engage.squarespace-mail.com/r?m=1&u=", percent, ""},
};

static char *wrap(size_t form, const char *url)
{
    g_autofree char *encoded = forms[form].encode(url);

    return g_strconcat(forms[form].before, encoded, forms[form].after, NULL);
}

static char *random_url(GRand *dice)
{
    static const char *const pieces[] = {"a",  "/",    "?",  "&",    "=",   "#",   "%20", "%",
                                         "+",  "*",    "**", "__;",  "_",   "-2F", "!",   "$",
                                         "[]", "url=", "~",  "___.", "/__", "%25", ":",   "@"};
    GString *url =
        g_string_new(g_rand_boolean(dice) ? "https://example.org/" : "http://b.test:81/");

    for (int count = g_rand_int_range(dice, 0, 12); count > 0; count--)
        g_string_append(url, pieces[g_rand_int_range(dice, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(url, FALSE);
}

static void assert_span(Span span, const char *expected)
{
    g_autofree char *text = g_strndup(span.length > 0 ? span.data : "", span.length);

    assert_string_equal(text, expected);
}

TEST(wrapping_and_then_unwrapping_gives_the_url_back)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(24);
    Memory memory = {0};
    g_auto(Destination) found = destination_new(&memory);

    for (int round = 0; round < 6000; round++) {
        g_autofree char *url = random_url(dice);
        g_autofree char *wrapped = g_strdup(url);
        const char *names[MOST_WRAPPERS + 1];
        int depth = g_rand_int_range(dice, 1, MOST_WRAPPERS + 2);

        for (int i = depth - 1; i >= 0; i--) {
            size_t form = (size_t)g_rand_int_range(dice, 0, G_N_ELEMENTS(forms));
            g_autofree char *inner = wrapped;

            wrapped = wrap(form, inner);
            names[i] = forms[form].name;
        }
        destination_find(&found, span_of_string(wrapped), SPAN(""));
        assert_span(found.url, depth <= MOST_WRAPPERS ? url : wrapped);
        depth = depth <= MOST_WRAPPERS ? depth : 0;
        for (int i = 0; i < depth; i++)
            assert_string_equal(found.wrappers.names[i], names[i]);
        assert_null(found.wrappers.names[depth]);
    }
}

TEST(no_wrapper_gives_up_what_is_unsafe)
{
    static const char *const unsafe[] = {
        "javascript://example.org/%0Aalert(1)",
        "data://text/html,x",
        "file:///etc/passwd",
        "cid://part",
        " https://example.org/",
        "//example.org/",
        "https://",
        "https://example.org/\r\nBcc: x",
        "https://example.org:port/",
    };
    Memory memory = {0};
    g_auto(Destination) found = destination_new(&memory);

    for (size_t form = 0; form < G_N_ELEMENTS(forms); form++) {
        for (size_t i = 0; i < G_N_ELEMENTS(unsafe) && forms[form].encode != schemeless; i++) {
            g_autofree char *wrapped = wrap(form, unsafe[i]);

            destination_find(&found, span_of_string(wrapped), SPAN(""));
            assert_span(found.url, wrapped);
        }
    }
}

/* A URL, and its destination if that differs. */
static const char *const odd_wrappers[][2] = {
    {SAFE_LINKS "mailto%3Aann%40example.org", "mailto:ann@example.org"},
    {SAFE_LINKS "ftp%3A%2F%2Fexample.org", "ftp://example.org"},
    {SAFE_LINKS ENCODED "%2520+%20%22%3C%C3%A9", PLAIN "%20+%20%22%3C%C3%A9"},
    {SAFE_LINKS "https%3A%2F%2Fa.example%5C%40b.example", "https://a.example/@b.example"},
    {SAFE_LINKS ENCODED "&data=1#top", PLAIN "#top"},
    {SAFE_LINKS ENCODED "%23own#top", PLAIN "#own"},
    {STARS "https:/example.org/a__;!!o!s$", PLAIN},
    {STARS PLAIN "**A*b__;w6kj!!o!s$", PLAIN "%C3%A9#b"},
    {"https://a.protection.sophos.com/?u=aHR0cHM6Ly9leGFtcGxlLm9yZy8%3D", "https://example.org/"},
    {SAFE_LINKS ENCODED "%2"},
    {SAFE_LINKS ENCODED "%00"},
    {SAFE_LINKS ENCODED "&url=https://evil.example/"},
    {SAFE_LINKS "mailto:"},
    {SAFE_LINKS "https:example.org"},
    {SAFE_LINKS ""},
    {STARS PLAIN "*__;!!o!s$"},
    {STARS PLAIN "__;Iw!!o!s$"},
    {STARS PLAIN "*__;Iw"},
    {STARS PLAIN},
    {"https://urldefense.com/v2/url?u=https-3A__example.org_a-3"},
    {"https://protect.checkpoint.com/v2/___" PLAIN},
    {"https://a.mjt.lu/lnk/1/aHR0cHM6Ly9leGFtcGxlLm9yZy9hP"},
    {"https://a.mjt.lu/lnk/1/aHR0cHM6Ly9leGFtcGxl.m9yZy9h"},
    {"https://ea.pstmrk.it/open/abc"},
    {"https://evilsafelinks.protection.outlook.com/?url=" ENCODED},
    {"https://safelinks.protection.outlook.com.evil.example/?url=" ENCODED},
    {"https://safelinks.protection.outlook.com@evil.example/?url=" ENCODED},
    {"https://evil.example\\.safelinks.protection.outlook.com/?url=" ENCODED},
    {"ftp://safelinks.protection.outlook.com/?url=" ENCODED},
    {"https://www.google.com.de/url?q=" ENCODED},
    {"https://www.google.com/search?q=" ENCODED},
    {"https://www.facebook.com/sharer.php?u=" ENCODED},
};

TEST(odd_wrappers_are_read_as_a_browser_would_follow_them_or_stay)
{
    Memory memory = {0};
    g_auto(Destination) found = destination_new(&memory);

    for (size_t i = 0; i < G_N_ELEMENTS(odd_wrappers); i++) {
        destination_find(&found, span_of_string(odd_wrappers[i][0]), SPAN(""));
        assert_span(found.url, odd_wrappers[i][odd_wrappers[i][1] != NULL ? 1 : 0]);
    }
}

enum {
    MISMATCH = BASEMAIL_WARNING_TEXT_MISMATCH,
    USER = BASEMAIL_WARNING_USERINFO,
    ADDRESS = BASEMAIL_WARNING_IP_ADDRESS,
    MIXED = BASEMAIL_WARNING_MIXED_SCRIPT,
};

static const struct {
    const char *url;
    const char *host;
    unsigned warnings;
} hosts[] = {
    {"HTTPS://WWW.Example.ORG.:8080/a@b", "www.example.org."},
    {"https:\\\\%65xample.org\\@b", "example.org"},
    {"https:example。org", "example.org"},
    {"https://ｅxam\u00ADple.org/", "example.org"},
    {"https://a_b.example/", "a_b.example"},
    {"https://Straße.example/", "xn--strae-oqa.example"},
    {"https://☃.example/", "xn--n3h.example"},
    {"https://пример.example/", "xn--e1afmkfd.example"},
    {"https://abc日本のカナ.example/", "xn--abc-nc4b4lmg2377a0ec.example"},
    {"https://bаnk.example/", "xn--bnk-6cd.example", MIXED},
    {"https://-a.XN--BNK-6CD.example/", "-a.xn--bnk-6cd.example", MIXED},
    {"https://bank.example:x@a@evil.example:1/", "evil.example", USER},
    {"http://3221225985/", "192.0.2.1", ADDRESS},
    {"http://0xC0.0.01001./", "192.0.2.1", ADDRESS},
    {"http://a@１９２.0.2.1/", "192.0.2.1", ADDRESS | USER},
    {"http://[2001:DB8:0::1]:80/", "[2001:db8::1]", ADDRESS},
    {"http://1.2.3.4.example/", "1.2.3.4.example"},
    {"zoommtg://Zoom.example/join", "zoom.example"},
    {"http://4294967296/", ""},
    {"http://256.1/", ""},
    {"http://1.2.3.4.5/", ""},
    {"http://a.09/", ""},
    {"http://[::g]/", ""},
    {"http://[::1/", ""},
    {"http://a%2Fb/", ""},
    {"http://a%/", ""},
    {"http://%FF/", ""},
    {"mailto:ann@example.org", ""},
    {"javascript://a@example.org", ""},
};

TEST(a_host_is_read_as_a_browser_reads_it)
{
    Memory memory = {0};
    g_auto(Destination) found = destination_new(&memory);

    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        destination_find(&found, span_of_string(hosts[i].url), SPAN(""));
        assert_span(found.host, hosts[i].host);
        assert_int_equal(found.warnings, hosts[i].warnings);
    }
}

static const struct {
    const char *text;
    const char *url;
    bool mismatches;
} texts[] = {
    {"https://bank.example/login", PLAIN, true},
    {"<HTTP://bank.example> to log in", PLAIN, true},
    {"www.bank.test", PLAIN, true},
    {"Bank.de.", PLAIN, true},
    {"bank.co.za/login…", PLAIN, true},
    {"bank\u200B.com", PLAIN, true},
    {"\u200B“https://bank.example”", PLAIN, true},
    {"bank.zip/a", PLAIN, true},
    {"192.0.2.1", PLAIN, true},
    {"a.co.uk", "https://b.co.uk/", true},
    {"a.github.io", "https://b.github.io/", true},
    {"example.org", "https://example.org.evil.example/", true},
    {"https://www.google.com/", "https://www.google.com/url?q=" ENCODED, true},
    {SAFE_LINKS "https://bank.example/", SAFE_LINKS ENCODED, true},
    {"bank.com", "https://web.archive.org/web/2/" PLAIN, true},
    {"EXAMPLE.org", "https://mail.example.org./"},
    {"https://www.example.org", SAFE_LINKS ENCODED},
    {SAFE_LINKS "https%3A%2F%2Fexam", SAFE_LINKS ENCODED},
    {SAFE_LINKS ENCODED, PLAIN},
    {"example.org", "https://web.archive.org/web/20230116120000/" PLAIN},
    {"bücher.de", "https://xn--bcher-kva.de/"},
    {"a.example.co.uk", "https://b.example.co.uk/"},
    {"report.pdf", PLAIN},
    {"README.md", PLAIN},
    {".com", PLAIN},
    {"9.99", PLAIN},
    {"More...", PLAIN},
    {"Amazon.com has it", PLAIN},
    {"ann@bank.com", PLAIN},
    {"bank.com", "mailto:ann@example.org"},
};

TEST(a_text_mismatches_if_it_names_another_site)
{
    Memory memory = {0};
    g_auto(Destination) found = destination_new(&memory);

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        destination_find(&found, span_of_string(texts[i].url), span_of_string(texts[i].text));
        if (found.warnings != (texts[i].mismatches ? MISMATCH : 0U))
            fail_msg("%s has the warnings %u", texts[i].text, found.warnings);
    }
}

TEST(a_copy_of_a_reference_has_all_of_it)
{
    static const char message[] = "Date: 16 Jan 23 1:00 PM +0100\nContent-Type: text/html\n\n"
                                  "<a href=" SAFE_LINKS ENCODED ">bank.com</a><img src=g>";
    g_autoptr(GBytes) input = g_bytes_new_static(message, strlen(message));
    g_autolist(BasemailReference) list = basemail_list_references(NULL, input, NULL);
    const BasemailReference *link = list->data;
    const BasemailReference *image = list->next->data;

    assert_string_equal(link->url, SAFE_LINKS ENCODED);
    assert_string_equal(link->destination, PLAIN);
    assert_string_equal(link->host, "example.org");
    assert_string_equal(link->wrappers[0], "Safe Links");
    assert_null(link->wrappers[1]);
    assert_string_equal(basemail_warning_name(link->warnings), "text-mismatch");
    assert_string_equal(link->date, "2023-01-16T12:00:00Z");
    assert_null(image->destination);
    assert_null(image->host);
    assert_null(image->wrappers[0]);
    assert_null(basemail_warning_name(image->warnings));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrapping_and_then_unwrapping_gives_the_url_back),
        cmocka_unit_test(no_wrapper_gives_up_what_is_unsafe),
        cmocka_unit_test(odd_wrappers_are_read_as_a_browser_would_follow_them_or_stay),
        cmocka_unit_test(a_host_is_read_as_a_browser_reads_it),
        cmocka_unit_test(a_text_mismatches_if_it_names_another_site),
        cmocka_unit_test(a_copy_of_a_reference_has_all_of_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
