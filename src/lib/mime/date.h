/*
 * The dates of mail. GMime's parser is not used, because it passes over "PM", reads the year 69 as
 * 2069, and knows neither leap seconds nor ISO 8601.
 */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    gint64 time; /* in seconds since 1970, UTC */
    int offset;  /* of the sender's clock, in seconds east of UTC */
    Span text;   /* as it is written, perhaps folded */
} MailDate;

/* Reads a date of RFC 5322, with its obsolete forms, of asctime() or of ISO 8601. */
bool date_parse(Span text, MailDate *date);

/*
 * The date of @message: the first that can be read of its Date, its Received fields and the mbox
 * separator that it may start with. Only the header is read.
 */
bool date_of_message(Span message, MailDate *date);

/* Appends @time in UTC, as strftime() writes it. @format is for digits, in up to 63 bytes. */
void date_append(gint64 time, const char *format, Buffer *out) G_GNUC_STRFTIME(2);
