/* Where each file of a site is, from the top of its folder. */
#pragma once

#include "site/identity.h"

#define MANIFEST_PATH "basemail.manifest"
/* While this is there, the manifest may not tell what the other files hold. */
#define UNFINISHED_PATH "basemail.unfinished"
#define MESSAGES_FOLDER "messages"
#define LISTS_FOLDER "lists"

typedef struct {
    char text[80];
} SitePath;

/* The ways to look at an archive. Each has a page at the top of the folder. */
typedef enum {
    SECTION_LATEST,
    SECTION_THREADS,
    SECTION_MONTHS,
    SECTION_FOLDERS,
    SECTION_SENDERS,
    SECTION_SEARCH,
    SECTION_COUNT,
} SiteSection;

SitePath path_of_message(const Identity *name);

/* Whether @path is that of a message's page, and if so its @name. */
bool path_names_message(const char *path, Identity *name);

/*
 * The page of @section, or with a @key that of one month, folder or sender in it. With a @part, it
 * is one of the further pages of that list.
 */
SitePath path_of_list(SiteSection section, Span key, Span part);
