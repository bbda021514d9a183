/* resolver basemail|peer BASE FILE: times resolving each line of FILE against a parsed BASE. */
#include "timing.h"

#include <basemail.h>
#include <uriparser/Uri.h>

#define URL_CAPACITY 8192

static void run_basemail(const char *base_text, char **references)
{
    g_autoptr(BasemailUrl) base = basemail_url_new(base_text, BASEMAIL_RULES_RFC3986);
    char url[URL_CAPACITY];

    for (; *references != NULL; references++)
        basemail_url_resolve_into(base, *references, strlen(*references), url, sizeof url);
}

static void run_uriparser(const char *base_text, char **references)
{
    UriUriA base;
    UriUriA reference;
    UriUriA resolved;
    char url[URL_CAPACITY];

    if (uriParseSingleUriA(&base, base_text, NULL) != URI_SUCCESS)
        return;
    for (; *references != NULL; references++) {
        if (uriParseSingleUriA(&reference, *references, NULL) != URI_SUCCESS)
            continue;
        if (uriAddBaseUriA(&resolved, &reference, &base) == URI_SUCCESS) {
            uriToStringA(url, &resolved, sizeof url, NULL);
            uriFreeUriMembersA(&resolved);
        }
        uriFreeUriMembersA(&reference);
    }
    uriFreeUriMembersA(&base);
}

int main(int argc, char **argv)
{
    g_autofree char *text = NULL;

    if (argc != 4 || !g_file_get_contents(argv[3], &text, NULL, NULL))
        return 1;

    g_auto(GStrv) references = g_strsplit_set(text, "\n", -1);
    gint64 started = g_get_monotonic_time();

    (strcmp(argv[1], "peer") == 0 ? run_uriparser : run_basemail)(argv[2], references);
    return report_seconds(started);
}
