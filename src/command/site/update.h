/*
 * One run's work on a site. The intake reads the mail, and puts the pages that have to be made in a
 * spool. Only then is it known what each page must link to, and they are published.
 */
#pragma once

#include "convert/run.h"
#include "site/filing.h"
#include "site/manifest.h"

typedef struct {
    BasemailPageFlags flags;
    const char *edition; /* differs whenever the version or the options would make other pages */
    bool prunes;
    bool takes_unwanted; /* mail that is marked deleted or spam */
} SiteOptions;

typedef struct {
    guint64 pages; /* of messages, after the run */
    guint64 added;
    guint64 kept; /* though their mail has left the source */
    guint64 pruned;
    guint64 left_out; /* messages that are unwanted */
} SiteCounts;

typedef struct {
    Run *run;
    const char *source;
    const SiteOptions *options;
    SiteCounts *counts;
    guint64 edition;

    SiteFolder folder;
    Manifest manifest;
    bool was_unfinished;     /* so any file may differ from what the manifest says */
    bool has_news;           /* for the manifest, even if no page changes */
    bool removes_strays;     /* the pages of messages that the manifest does not have */
    GHashTable *known;       /* the manifest's letters, by their names and aliases */
    GHashTable *other_files; /* the paths of all but their pages */
    Descriptor spool;
} Update;
