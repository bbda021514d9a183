/* What came of reading content in a format that is not MIME. */
#pragma once

typedef enum {
    OUTCOME_NOT_FOUND,  /* the content is not in the format after all, and nothing is wrong */
    OUTCOME_READ,       /* all of it */
    OUTCOME_DAMAGED,    /* or past a limit; what came before that was read */
    OUTCOME_NO_LIBRARY, /* the library that reads it is not installed */
} FormatOutcome;
