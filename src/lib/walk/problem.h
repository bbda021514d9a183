/* Why a page, a text or a list of links holds less than its message does. */
#pragma once

#include "walk/part.h"

typedef enum {
    PROBLEM_LIMIT,
    PROBLEM_FULL,
    PROBLEM_REPEATS,
    PROBLEM_CUT_SHORT,
    PROBLEM_NO_PARTS,
    PROBLEM_ENCODING,
    PROBLEM_CONTAINER,
    PROBLEM_LIBRARY,
    PROBLEM_ABSENT_IMAGE,
    PROBLEM_ABSENT_FILE,
    PROBLEM_INLINE_MEDIA,
    PROBLEM_BLANK,
    PROBLEM_COUNT,
} Problem;

typedef struct {
    unsigned bits;
} Problems;

static inline void problems_add(Problems *problems, Problem problem)
{
    problems->bits |= 1U << problem;
}

static inline bool problems_have(Problems problems, Problem problem)
{
    return (problems.bits & 1U << problem) != 0;
}

/* Adds what is wrong with @part itself. A consumer knows all of that when it leaves the part. */
void problems_check_part(Problems *problems, const Part *part, const Call *call);

/* Adds a problem if @body could not be decoded in full. */
void problems_check_body(Problems *problems, const Body *body);

/* Adds a problem if content in another format than MIME could not be read in full. */
void problems_check_outcome(Problems *problems, FormatOutcome outcome);

/* Appends a sentence for the reader. PROBLEM_LIMIT takes its end from the omission of @call. */
void problem_append(Problem problem, const Call *call, Buffer *out);

/* All the sentences on one line, for the caller to free; NULL if there is no problem. */
char *problems_describe(Problems problems, const Call *call);

/* Whether a mail program took the content of @entity out of the message, to keep it elsewhere. */
bool entity_is_detached(const Entity *entity);
