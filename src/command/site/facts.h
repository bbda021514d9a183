/* What a site knows of a message once its mail has gone: enough to list, thread and find it. */
#pragma once

#include "convert/task.h"
#include "site/identity.h"

/* The manifest has them in this order. */
typedef enum {
    FACT_DATE, /* in UTC, as YYYYMMDDhhmmss; empty if there is none */
    FACT_SUBJECT,
    FACT_SENDER,    /* the name, or else the address */
    FACT_ADDRESS,   /* the sender's, in lower case */
    FACT_RECIPIENT, /* the first one's name or address */
    FACT_RECIPIENTS,
    FACT_HOSTS, /* of its links, with a space before each */
    FACT_MESSAGE_ID,
    FACT_ANCESTRY, /* an Identity for each Message-ID: those it refers to, oldest first, then its
                      own */
    FACT_COUNT,
} Fact;

/* Each is UTF-8 without control characters, and is followed by a tab. */
typedef struct {
    const char *text;
    guint16 ends[FACT_COUNT];
} Facts;

/* Appends the text of the facts of @message. If it has no Message-ID, @identity stands in. */
void facts_append(const Message *message, const Layout *layout, const Identity *identity,
                  Buffer *out);

/* Takes the text of @facts off @rest. False if it is not such a text. */
bool facts_take(Facts *facts, Span *rest);

static inline Span facts_get(const Facts *facts, Fact fact)
{
    return span_between(facts->text + (fact > 0 ? facts->ends[fact - 1] + 1 : 0),
                        facts->text + facts->ends[fact]);
}

static inline Span facts_text(const Facts *facts)
{
    return (Span){facts->text, facts->ends[FACT_COUNT - 1] + 1U};
}

/* What tells one sender from another. */
static inline Span facts_sender_key(const Facts *facts)
{
    return facts_get(facts, facts_get(facts, FACT_ADDRESS).length > 0 ? FACT_ADDRESS : FACT_SENDER);
}

/* Appends UTF-8 @text as a fact may have it: on one line, and cut short if it is long. */
void facts_append_line(Span text, Buffer *out);

/* Takes the text before the next tab, and the tab, off @rest. */
static inline Span take_column(Span *rest)
{
    const char *tab = memchr(rest->data, '\t', rest->length);
    Span column = tab != NULL ? span_between(rest->data, tab) : *rest;

    *rest = span_skip(*rest, column.length + 1);
    return column;
}
