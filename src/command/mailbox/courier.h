/*
 * Courier keeps the IMAP keywords of a Maildir by file name, up to the colon. In its folder of
 * keywords, ":list" has the keywords, an empty line, and then lines of "NAME:0 2". Later changes
 * wait in files called "NAME" or ".NUMBER.NAME". Courier itself drops what names no message.
 */
#pragma once

#include "io/error.h"

#define COURIER_KEYWORDS "courierimapkeywords"

typedef struct Keywords Keywords;

typedef enum {
    KEYWORDS_LIVE,    /* Courier may be at work on them */
    KEYWORDS_OF_COPY, /* nobody else sees them yet */
} KeywordsUse;

/* Those of the open @maildir, which is at @path. NULL stands for none, in what follows too. */
Keywords *keywords_open(int maildir, const char *path, KeywordsUse use);
void keywords_free(Keywords *keywords);

/* Keeps other threads away, and Courier once anything is shared, until the hold is cleared. */
typedef Keywords KeywordsHold;
KeywordsHold *keywords_hold(Keywords *keywords);
void keywords_release(KeywordsHold *keywords);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeywordsHold, keywords_release)

/* Gives the name @to the keywords of the name @from, which keeps them too. Do this before renaming.
 */
bool keywords_share(KeywordsHold *keywords, const char *from, const char *to, GError **error);
