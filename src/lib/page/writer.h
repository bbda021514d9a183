/*
 * The one exit of a page. Every byte of it is written here, as a tag, an attribute, text or a style
 * sheet, and is escaped as it is written. Nothing else can read or edit the output, which after any
 * call consists of whole tags and of text without "<". All input is valid UTF-8.
 *
 * The writer also keeps the size limit. Once a page is full it stays so. Text, data and long values
 * are then left out, but tags and our own words are not, so that the page can be closed.
 */
#pragma once

#include "bytes/buffer.h"

typedef struct Writer Writer;

/* In each kind, control characters become visible, since a page is often written to a terminal. */
typedef enum {
    AS_TEXT,
    AS_LABEL, /* a header or a file name: without the characters that would reorder what follows */
    AS_HTML,  /* character references keep their meaning */
    AS_URL,   /* spaces, quotes and all that is not ASCII are percent-encoded */
} TextKind;

#define WRITER_UNLIMITED ((size_t)G_MAXSSIZE)

Writer *writer_new(Memory *memory, size_t limit);

/* A piece that is written aside, and counts against the limit of @page. Free it before @page. */
Writer *writer_new_piece(Writer *page);

void writer_free(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)

/* Hands the page over, and leaves @writer empty. Check its Memory before using the result. */
GBytes *writer_finish(Writer *writer);

/* Tags. A name that is not simple is left out, with its attributes, and so are style and script. */

void writer_start_tag(Writer *writer, Span name);
void writer_end_tag(Writer *writer, Span name);

/* Makes the start tag that was just written end in "/>". No attribute may follow. */
void writer_self_close(Writer *writer);

/* With no @doctype, or an odd one, this writes one that asks for quirks mode, as those do. */
void writer_doctype(Writer *writer, Span doctype);

/* Attributes go into the start tag that was just written. Anywhere else they are left out. */

void writer_attribute(Writer *writer, Span name, Span value, TextKind kind);

/* These add to the value of the attribute that was just written. */
void writer_value(Writer *writer, Span more, TextKind kind);
void writer_value_number(Writer *writer, guint64 number);
void writer_value_base64(Writer *writer, Span bytes);

/* Writes the attribute that makes @document, a piece, the content of an iframe. */
void writer_frame_content(Writer *writer, const Writer *document);

/* Content */

/* Writes as much of @text as there is room for. */
void writer_text(Writer *writer, Span text, TextKind kind);

/* These are for what we say ourselves, and are written even in a full page. */
void writer_words(Writer *writer, const char *words);
void writer_number(Writer *writer, guint64 number);

/* Writes a whole style element, which no @css can end. @media is HTML text, and may be empty. */
void writer_style(Writer *writer, Span media, Span css);

/* Writes a whole script element with @code of our own. It is left out if it has "</" or "<!". */
void writer_script(Writer *writer, const char *code);

/* Short forms for our own markup: writer_open(writer, "p", "note") is <p class="note">. */

static inline void writer_set(Writer *writer, const char *name, const char *value)
{
    writer_attribute(writer, span_of_string(name), span_of_string(value), AS_TEXT);
}

/* @class may be NULL. */
static inline void writer_open(Writer *writer, const char *name, const char *class)
{
    writer_start_tag(writer, span_of_string(name));
    if (class != NULL)
        writer_set(writer, "class", class);
}

static inline void writer_close(Writer *writer, const char *name)
{
    writer_end_tag(writer, span_of_string(name));
}

/* Closes an element and ends the line, which is only for those who read the page's source. */
static inline void writer_close_line(Writer *writer, const char *name)
{
    writer_close(writer, name);
    writer_words(writer, "\n");
}

/* The limit */

/* Whether @extra more bytes fit, in the page and in memory. If not, the page is full. */
bool writer_has_room_for(Writer *writer, size_t extra);

static inline bool writer_has_room(Writer *writer)
{
    return writer_has_room_for(writer, 0);
}

bool writer_is_full(const Writer *writer);

/* Ends the limit, for the head and the notices, which are small and must be there. */
void writer_lift_limit(Writer *writer);

/* Going back */

/* A place in the output. It lasts until something before it is taken back or inserted. */
typedef struct {
    size_t position;
    int place;
} WriterMark;

#define WRITER_START ((WriterMark){0, 0})

WriterMark writer_mark(const Writer *writer);

/* How many bytes were written after @mark. */
size_t writer_since(const Writer *writer, WriterMark mark);

/* Takes back all that was written after @mark. This works even when memory has run out. */
void writer_roll_back(Writer *writer, WriterMark mark);

/* Keeps what was written after @mark if all of it fitted. Otherwise rolls back and is false. */
bool writer_commit(Writer *writer, WriterMark mark);

/* Copies @piece, which may be any other writer, to @mark or to the end. */
void writer_insert(Writer *writer, WriterMark mark, const Writer *piece);
void writer_append(Writer *writer, const Writer *piece);

typedef struct {
    WriterMark at;  /* in the writer */
    WriterMark end; /* in the piece; the insertion starts where the one before it ends */
} WriterInsertion;

/* Spreads @piece over @count places, which are in order, in one pass. */
void writer_insert_each(Writer *writer, const WriterInsertion *insertions, size_t count,
                        const Writer *piece);
