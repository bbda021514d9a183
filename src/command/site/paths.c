#include "site/paths.h"

/* The first digits of a name make a folder, since some file systems take only 65,000 files in one.
 */
#define FOLDER_DIGITS 2
#define MESSAGE_PATTERN MESSAGES_FOLDER "/xx/xxxxxxxxxxxxxxxxxxxxxx.html"
#define FOLDER_AT (sizeof MESSAGES_FOLDER)
#define FILE_AT (FOLDER_AT + FOLDER_DIGITS + 1)

SitePath path_of_message(const Identity *name)
{
    SitePath path = {MESSAGE_PATTERN};

    memcpy(path.text + FOLDER_AT, name->digits, FOLDER_DIGITS);
    memcpy(path.text + FILE_AT, name->digits + FOLDER_DIGITS, sizeof *name - FOLDER_DIGITS);
    return path;
}

bool path_names_message(const char *path, Identity *name)
{
    if (strlen(path) != strlen(MESSAGE_PATTERN))
        return false;
    memcpy(name->digits, path + FOLDER_AT, FOLDER_DIGITS);
    memcpy(name->digits + FOLDER_DIGITS, path + FILE_AT, sizeof *name - FOLDER_DIGITS);
    return strcmp(path_of_message(name).text, path) == 0;
}

SitePath path_of_list(SiteSection section, Span key, Span part)
{
    static const char *const names[] = {"index",   "threads", "months",
                                        "folders", "senders", "search"};
    bool is_top = key.length == 0 && part.length == 0;
    const Span pieces[] = {
        is_top ? SPAN("") : SPAN(LISTS_FOLDER "/"),
        span_of_string(names[section]),
        key.length > 0 ? SPAN("-") : SPAN(""),
        key,
        part.length > 0 ? SPAN("-") : SPAN(""),
        part,
        section == SECTION_SEARCH && !is_top ? SPAN(".js") : SPAN(".html"),
    };
    SitePath path = {""};
    char *at = path.text;

    for (size_t i = 0; i < G_N_ELEMENTS(pieces); at += pieces[i++].length)
        memcpy(at, pieces[i].data, pieces[i].length);
    return path;
}
