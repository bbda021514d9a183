/* The events of an iCalendar file (RFC 5545), in words. */
#pragma once

#include "bytes/buffer.h"
#include "charset/charset.h"
#include "formats/outcome.h"
#include "mime/entity.h"

typedef struct {
    const char *label; /* such as "When" */
    Span text;         /* in UTF-8; it may have several lines, URLs and control characters */
    bool is_title;     /* it starts an event, and its label is "Invitation", "Cancelled" or such */
} InvitationRow;

typedef void (*InvitationRowFunction)(const InvitationRow *row, void *data);

bool entity_is_calendar(const Entity *entity);

/* Reports the rows of each event of @calendar in turn. A row lasts until @report returns. */
FormatOutcome invitation_read(Span calendar, const Charset *charset, Memory *memory,
                              InvitationRowFunction report, void *data);
