/* One line of a backup's index. docs/archives.md describes the format. */
#pragma once

#include "backup/fingerprint.h"
#include "bytes/buffer.h"

#include <basemail.h>

#define INDEX_NAME "index.jsonl"

typedef struct {
    Span time;
    Span source; /* a JSON string, with its quotes */
    guint64 message;

    /* Where the original is. */
    Span file;
    guint64 offset;
    guint64 length;

    Digest original;
    Digest fingerprint; /* of the converted message */
    Digest converted_body;
    guint64 body;      /* the offset of the body in the original */
    Span header_edits; /* the members of a JSON array */
} Record;

/*
 * Fills in what follows from a message and its conversion. The text of @header_edits goes to the
 * end of @out, and the caller points the record at it.
 */
void record_describe(Record *record, Span original, const BasemailResult *result, Buffer *out);

void record_append(const Record *record, Buffer *out);

typedef enum {
    RECORD_SOUND,
    RECORD_DAMAGED,
    RECORD_TOO_NEW,
} RecordState;

/* @record then points into @line, which has no line end. */
RecordState record_parse(Span line, Record *record);

/* An edit of the header, with the size of its text. */
typedef struct {
    size_t offset;
    size_t length;
    size_t text_length;
} HeaderEdit;

/* Appends the converted message up to its body to @head, and each HeaderEdit to @edits. */
bool record_apply_edits(const Record *record, Span original, Buffer *head, Buffer *edits);
