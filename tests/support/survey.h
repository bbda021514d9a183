/* What basemail_visit() says about an input, copied so that two of them can be compared. */
#pragma once

#include <basemail.h>
#include <stdbool.h>

typedef struct {
    char *place; /* its part, and where it is in that */
    char *raw;
    char *url;
    char *base;
    BasemailAction action;
    BasemailReason reason;
    bool replaceable;
    bool names_a_base; /* other links follow it if it changes */
} SurveyLink;

typedef struct {
    GBytes *input;
    GString *shape; /* a line for each entity */
    GArray *links;  /* of SurveyLink, without base elements */
    size_t resolved;
    guint depth;
    bool has_base;
    bool has_base_element;
    bool garbled; /* a reference is not valid in its charset, so its URL is a guess */
} Survey;

/* Returns false if @input is refused. The survey must be cleared all the same. */
bool survey_init(Survey *survey, const BasemailOptions *options, GBytes *input);
void survey_clear(Survey *survey);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static inline const SurveyLink *survey_link(const Survey *survey, size_t index)
{
    return &g_array_index(survey->links, SurveyLink, index);
}

/* Writes the input and its links to standard error, for someone who is reading a failure. */
void survey_print(const Survey *survey);

bool survey_names_a_base(const BasemailReference *reference);

/* @url in the one spelling that a survey has for it, or NULL for NULL. */
char *survey_spell(const char *url);
