#include "scan/markdown/html.h"

#include "bytes/search.h"

static const struct {
    Span opening;
    Span closing;
} sections[] = {
    [RAW_HTML_COMMENT] = {SPAN_INIT("<!--"), SPAN_INIT("-->")},
    [RAW_HTML_INSTRUCTION] = {SPAN_INIT("<?"), SPAN_INIT("?>")},
    [RAW_HTML_CDATA] = {SPAN_INIT("<![CDATA["), SPAN_INIT("]]>")},
    [RAW_HTML_DECLARATION] = {SPAN_INIT("<!"), SPAN_INIT(">")},
};

static const char verbatim_elements[] = "pre script style textarea";

static const char block_elements[] =
    "address article aside base basefont blockquote body caption center col colgroup dd details "
    "dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 "
    "head header hr html iframe legend li link main menu menuitem nav noframes ol optgroup option "
    "p param search section summary table tbody td tfoot th thead title tr track ul";

static RawHtml classify_section(Span text)
{
    for (RawHtml kind = 0; kind < RAW_HTML_DECLARATION; kind++) {
        if (span_starts(text, sections[kind].opening))
            return kind;
    }
    return text.length > 2 && text.data[1] == '!' && byte_is_letter(text.data[2])
               ? RAW_HTML_DECLARATION
               : RAW_HTML_NONE;
}

/* NULL if the section does not end in @text. */
static const char *find_section_end(RawHtml kind, Span text)
{
    const char *end = span_end(text);
    Span closing = sections[kind].closing;
    const char *at = closing.length == 1 ? search_byte(text.data, end, *closing.data)
                                         : search_text(text.data, end, closing);

    return at < end ? at + closing.length : NULL;
}

/* The name after the "<" or "</" that starts @text; empty if there is none. */
static Span read_tag_name(Span text)
{
    Span rest = span_skip(text, span_starts(text, SPAN("</")) ? 2 : 1);

    if (rest.length == 0 || !byte_is_letter(*rest.data))
        return span_head(rest, 0);
    return span_between(rest.data, search_word_end(rest.data, span_end(rest), "-"));
}

/* The position after the value at @at, or NULL. */
static const char *skip_attribute_value(const char *at, const char *end)
{
    if (at < end && (*at == '"' || *at == '\'')) {
        at = search_byte(at + 1, end, *at);
        return at < end ? at + 1 : NULL;
    }

    const char *after = search_any(at, end, " \t\r\n\"'=<>`");
    return after > at ? after : NULL;
}

static const char *skip_attributes(const char *at, const char *end)
{
    while (at != NULL) {
        const char *name = skip_spaces(at, end);

        if (name == at || name == end || !(byte_is_letter(*name) || byte_is_one_of(*name, "_:")))
            return name;
        at = search_word_end(name, end, "_.:-");

        const char *equals = skip_spaces(at, end);
        if (equals < end && *equals == '=')
            at = skip_attribute_value(skip_spaces(equals + 1, end), end);
    }
    return NULL;
}

static const char *skip_tag(Span text)
{
    const char *end = span_end(text);
    Span name = read_tag_name(text);

    if (name.length == 0)
        return NULL;

    bool closes = text.data[1] == '/';
    const char *at =
        closes ? skip_spaces(span_end(name), end) : skip_attributes(span_end(name), end);
    if (at != NULL && !closes && at < end && *at == '/')
        at++;
    return at != NULL && at < end && *at == '>' ? at + 1 : NULL;
}

RawHtml raw_html_starts_block(Span line)
{
    if (!span_starts(line, SPAN("<")))
        return RAW_HTML_NONE;

    Span name = read_tag_name(line);
    if (name.length == 0)
        return classify_section(line);

    Span rest = span_between(span_end(name), span_end(line));
    bool name_ends = rest.length == 0 || byte_is_one_of(*rest.data, " \t>");

    if (name_ends && line.data[1] != '/' && span_in_list_nocase(name, verbatim_elements))
        return RAW_HTML_VERBATIM;
    if ((name_ends || span_starts(rest, SPAN("/>"))) && span_in_list_nocase(name, block_elements))
        return RAW_HTML_BLOCK;
    return skip_tag(line) == span_end(span_trim_end(line)) ? RAW_HTML_TAG : RAW_HTML_NONE;
}

static bool has_verbatim_end_tag(Span line)
{
    const char *end = span_end(line);

    for (const char *at = line.data; (at = search_text(at, end, SPAN("</"))) < end; at++) {
        Span name = read_tag_name(span_between(at, end));

        if (span_end(name) < end && *span_end(name) == '>' &&
            span_in_list_nocase(name, verbatim_elements))
            return true;
    }
    return false;
}

bool raw_html_ends_block(RawHtml kind, Span line)
{
    if (kind == RAW_HTML_VERBATIM)
        return has_verbatim_end_tag(line);
    return kind < RAW_HTML_VERBATIM ? find_section_end(kind, line) != NULL : line.length == 0;
}

const char *raw_html_skip(Span text, unsigned *unclosed)
{
    RawHtml kind = classify_section(text);

    if (kind == RAW_HTML_NONE)
        return skip_tag(text);

    const char *after = *unclosed & 1U << kind ? NULL : find_section_end(kind, span_skip(text, 2));
    if (after == NULL)
        *unclosed |= 1U << kind;
    return after;
}
