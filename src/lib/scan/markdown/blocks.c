#include "scan/markdown/blocks.h"

#include "bytes/search.h"
#include "scan/markdown/html.h"

#define TAB_STOP 4
#define CODE_INDENT 4

/* Every line is matched against all that are open, so deeper markers are read as text. */
#define MAX_CONTAINERS 32

/* What is left of a line. Columns are counted, since a container may take only part of a tab. */
typedef struct {
    const char *start;
    Span text;     /* from the first byte that is no blank, without the line end */
    size_t column; /* of the text */
    size_t indent; /* the columns before the text that no container has taken */
} Line;

typedef struct {
    size_t width; /* of a list item's indent; 0 for a quote */
    bool is_empty;
} Container;

typedef enum {
    LEAF_NONE,
    LEAF_PARAGRAPH,
    LEAF_INDENTED_CODE,
    LEAF_FENCED_CODE,
    LEAF_HTML,
} Leaf;

typedef struct {
    MarkdownDialect dialect;
    TextBlockFunc found;
    void *data;
    Container containers[MAX_CONTAINERS];
    size_t open;    /* of the containers */
    size_t matched; /* of those, by this line */
    Leaf leaf;
    Span fence;
    RawHtml html;
    Span paragraph;
    Buffer unquoted; /* the start of the paragraph, once one of its lines has quote marks */
} BlockReader;

/* Takes a marker of @length bytes off the line, and measures the indent after it. */
static void line_advance(Line *line, size_t length)
{
    size_t start = line->column + length;

    line->text = span_skip(line->text, length);
    for (line->column = start; line->text.length > 0 && byte_is_blank(*line->text.data);
         line->text = span_skip(line->text, 1))
        line->column += *line->text.data == '\t' ? TAB_STOP - line->column % TAB_STOP : 1;
    line->indent = line->column - start;
}

static size_t count_leading(Span text, char byte)
{
    size_t count = 0;

    while (count < text.length && text.data[count] == byte)
        count++;
    return count;
}

static bool ends_word(Span text, size_t offset)
{
    return offset == text.length || byte_is_blank(text.data[offset]);
}

static bool take_quote_mark(Line *line)
{
    if (line->indent >= CODE_INDENT || !span_starts(line->text, SPAN(">")))
        return false;
    line_advance(line, 1);
    line->indent -= MIN(line->indent, 1);
    return true;
}

static bool continues_container(Container container, Line *line)
{
    if (container.width == 0)
        return take_quote_mark(line);
    if (line->indent < container.width)
        return line->text.length == 0 && !container.is_empty;
    line->indent -= container.width;
    return true;
}

static TextBlock current_paragraph(BlockReader *reader)
{
    Buffer *unquoted = &reader->unquoted;
    TextBlock block = {reader->paragraph, reader->paragraph.data};

    if (unquoted->length > 0) {
        buffer_append(unquoted, span_skip(reader->paragraph, unquoted->length));
        block.text = span_head(buffer_span(unquoted), reader->paragraph.length);
    }
    return block;
}

static void extend_paragraph(BlockReader *reader, const Line *line)
{
    Buffer *unquoted = &reader->unquoted;
    Span opening = span_between(line->start, line->text.data);

    if (span_has(opening, '>')) {
        reader->paragraph = span_between(reader->paragraph.data, line->start);
        buffer_append(unquoted, span_skip(reader->paragraph, unquoted->length));
        for (size_t i = 0; i < opening.length; i++)
            buffer_append_byte(unquoted, ' ');
    }
    reader->paragraph = span_between(reader->paragraph.data, span_end(line->text));
}

/* Ends the open leaf and the containers that this line did not continue, and starts @leaf. */
static void start_leaf(BlockReader *reader, Leaf leaf)
{
    if (reader->leaf == LEAF_PARAGRAPH) {
        TextBlock block = current_paragraph(reader);

        reader->found(&block, reader->data);
        reader->unquoted.length = 0;
    }
    reader->leaf = leaf;
    reader->open = reader->matched;
}

static void start_paragraph(BlockReader *reader, Span text)
{
    start_leaf(reader, LEAF_PARAGRAPH);
    reader->paragraph = text;
}

static void start_container(BlockReader *reader, size_t width, bool is_empty)
{
    start_leaf(reader, LEAF_NONE);
    reader->containers[reader->open++] = (Container){width, is_empty};
    reader->matched = reader->open;
}

/* Whether the line would go on with a paragraph, and not by leaving out its containers. */
static bool is_within_paragraph(const BlockReader *reader)
{
    return reader->leaf == LEAF_PARAGRAPH && reader->matched == reader->open;
}

/* The length of the "-" or "1." that starts @text, or 0. */
static size_t measure_list_marker(Span text, guint64 *number)
{
    size_t digits = 0;

    for (*number = 0; digits < MIN(text.length, 9) && g_ascii_isdigit(text.data[digits]); digits++)
        *number = *number * 10 + (guint64)(text.data[digits] - '0');
    if (digits == text.length || !ends_word(text, digits + 1))
        return 0;
    if (digits > 0)
        return byte_is_one_of(text.data[digits], ".)") ? digits + 1 : 0;
    *number = 1;
    return byte_is_one_of(*text.data, "-+*") ? 1 : 0;
}

static bool start_list_item(BlockReader *reader, Line *line)
{
    guint64 number = 0;
    size_t marker = measure_list_marker(line->text, &number);
    Line content = *line;

    if (marker == 0)
        return false;
    line_advance(&content, marker);

    bool is_empty = content.text.length == 0;
    if (is_within_paragraph(reader) && (is_empty || number != 1))
        return false;

    size_t gap = is_empty || content.indent > CODE_INDENT ? 1 : content.indent;
    start_container(reader, line->indent + marker + gap, is_empty);
    content.indent -= MIN(content.indent, gap);
    *line = content;
    return true;
}

static bool is_thematic_break(Span text)
{
    size_t count = 0;

    for (size_t i = 0; i < text.length && byte_is_one_of(*text.data, "-*_"); i++) {
        if (text.data[i] == *text.data)
            count++;
        else if (!byte_is_blank(text.data[i]))
            return false;
    }
    return count >= 3;
}

static bool is_underline(Span text)
{
    return byte_is_one_of(*text.data, "=-") &&
           count_leading(text, *text.data) == span_trim_end(text).length;
}

static bool has_only_definitions(BlockReader *reader)
{
    Span rest = current_paragraph(reader).text;
    Span label;
    MarkdownDestination destination;

    while (markdown_take_definition(&rest, reader->dialect, &label, &destination))
        continue;
    return rest.length == 0;
}

/* The backticks or tildes that start @text, if they are enough for a fence. */
static Span read_fence(Span text)
{
    bool is_fence = span_starts(text, SPAN("```")) || span_starts(text, SPAN("~~~"));

    return span_head(text, is_fence ? count_leading(text, *text.data) : 0);
}

static bool start_fenced_code(BlockReader *reader, Span text)
{
    Span fence = read_fence(text);

    if (fence.length == 0 || (*fence.data == '`' && span_has(span_skip(text, fence.length), '`')))
        return false;
    start_leaf(reader, LEAF_FENCED_CODE);
    reader->fence = fence;
    return true;
}

static bool start_html(BlockReader *reader, Span text)
{
    RawHtml kind =
        reader->dialect == MARKDOWN_COMMONMARK ? raw_html_starts_block(text) : RAW_HTML_NONE;

    if (kind == RAW_HTML_NONE || (kind == RAW_HTML_TAG && reader->leaf == LEAF_PARAGRAPH))
        return false;
    start_leaf(reader, raw_html_ends_block(kind, text) ? LEAF_NONE : LEAF_HTML);
    reader->html = kind;
    return true;
}

static bool read_heading(BlockReader *reader, Span text)
{
    size_t level = count_leading(text, '#');

    if (level == 0 || level > 6 || !ends_word(text, level))
        return false;
    start_leaf(reader, LEAF_NONE);
    reader->found(&(TextBlock){text, text.data}, reader->data);
    return true;
}

/* Reads a line that has little indent as any leaf but a paragraph, or returns false. */
static bool read_marked_leaf(BlockReader *reader, const Line *line)
{
    bool underlines = is_within_paragraph(reader) && is_underline(line->text);

    if (underlines && has_only_definitions(reader))
        extend_paragraph(reader, line);
    else if (underlines || is_thematic_break(line->text))
        start_leaf(reader, LEAF_NONE);
    else
        return read_heading(reader, line->text) || start_fenced_code(reader, line->text) ||
               start_html(reader, line->text);
    return true;
}

/* Returns whether the line held a leaf other than a paragraph or indented code. */
static bool read_markers(BlockReader *reader, Line *line)
{
    /* html2text goes on with a nested list after a paragraph has ended the outer one. */
    bool indent_is_free =
        reader->dialect == MARKDOWN_HTML2TEXT && reader->leaf != LEAF_INDENTED_CODE;

    while (line->text.length > 0 && (line->indent < CODE_INDENT || indent_is_free)) {
        if (line->indent < CODE_INDENT && read_marked_leaf(reader, line))
            return true;
        if (reader->matched == MAX_CONTAINERS)
            break;
        if (take_quote_mark(line))
            start_container(reader, 0, false);
        else if (!start_list_item(reader, line))
            break;
    }
    return false;
}

/* Returns whether the line belongs to the open block of fenced code or HTML. */
static bool continue_verbatim(BlockReader *reader, const Line *line)
{
    bool ends = false;

    if (reader->leaf == LEAF_HTML)
        ends = raw_html_ends_block(reader->html, line->text);
    else if (reader->leaf == LEAF_FENCED_CODE)
        ends = line->indent < CODE_INDENT && span_starts(line->text, reader->fence) &&
               read_fence(line->text).length == span_trim_end(line->text).length;
    else
        return false;
    if (ends)
        reader->leaf = LEAF_NONE;
    return true;
}

/*
 * html2text indents definitions and code without regard to the lists that are open. A definition
 * has three spaces, or four more before code, and code follows a line that is nothing but its
 * indent. Returns whether the line was one of these.
 */
static bool read_html2text_line(BlockReader *reader, const Line *line)
{
    size_t quotes = 0;

    while (quotes < reader->matched && reader->containers[quotes].width == 0)
        quotes++;

    size_t indent = line->indent;
    for (size_t i = quotes; i < reader->matched && line->text.length > 0; i++)
        indent += reader->containers[i].width;

    size_t own_indent = strlen(HTML2TEXT_DEFINITION_INDENT);
    Span definition =
        span_between(line->text.data - MIN(own_indent, (size_t)(line->text.data - line->start)),
                     span_end(line->text));
    bool defines =
        indent % CODE_INDENT == own_indent && markdown_starts_numbered_definition(definition);
    bool opens_code = line->text.length == 0 &&
                      span_ends(span_between(line->start, line->text.data), SPAN("    "));
    if (!defines && !opens_code)
        return false;
    reader->matched = quotes;
    if (defines)
        start_paragraph(reader, definition);
    else
        start_leaf(reader, LEAF_INDENTED_CODE);
    return true;
}

static void read_line(BlockReader *reader, Line *line)
{
    reader->matched = 0;
    while (reader->matched < reader->open &&
           continues_container(reader->containers[reader->matched], line))
        reader->matched++;
    if (reader->matched > 0 && line->text.length > 0)
        reader->containers[reader->matched - 1].is_empty = false;

    if ((reader->matched == reader->open && continue_verbatim(reader, line)) ||
        (reader->dialect == MARKDOWN_HTML2TEXT && read_html2text_line(reader, line)) ||
        read_markers(reader, line))
        return;
    if (line->text.length == 0)
        start_leaf(reader, reader->leaf == LEAF_INDENTED_CODE ? LEAF_INDENTED_CODE : LEAF_NONE);
    else if (reader->leaf == LEAF_PARAGRAPH)
        extend_paragraph(reader, line);
    else if (line->indent >= CODE_INDENT)
        start_leaf(reader, LEAF_INDENTED_CODE);
    else
        start_paragraph(reader, line->text);
}

void markdown_read_blocks(Span document, MarkdownDialect dialect, Memory *memory,
                          TextBlockFunc found, void *data)
{
    BlockReader reader = {
        .dialect = dialect, .found = found, .data = data, .unquoted = buffer_new(memory)};

    for (Span rest = span_skip_bom(document); rest.length > 0 && !memory->exhausted;) {
        Span text = span_chomp(span_take_line(&rest));
        Line line = {.start = text.data, .text = text};

        line_advance(&line, 0);
        read_line(&reader, &line);
    }
    start_leaf(&reader, LEAF_NONE);
    buffer_clear(&reader.unquoted);
}
