/*
 * Rewrites as a table. A case shows its input and its output at once: [[new]] is text that the
 * rewrite inserts, and [[old|new]] is text that it replaces.
 */
#pragma once

#include "support/unit.h"

typedef struct {
    const char *name;
    const char *text;
    const char *options; /* for unit_options() */
    const char *kept;    /* the reason for each reference that stays, separated by spaces */
} Case;

/* Runs each case as a test of its own. @options applies to those that name none. */
int cases_run(const char *group, const Case *cases, size_t count, const char *options);

#define CASES_RUN(cases, options) cases_run(#cases, cases, G_N_ELEMENTS(cases), options)

void case_check(const Case *test);
