/*
 * Any input gives a text of valid UTF-8 that fits its width, has no control character and no two
 * blank lines in a row, and in which only the notes look like notes. They are the shown links.
 */
#include "bytes/search.h"
#include "target.h"

#include <basemail.h>

#define GROWTH ((size_t)256 << 10)

static void add_note(const BasemailReference *reference, gpointer data)
{
    GPtrArray *notes = data;

    g_ptr_array_add(notes, g_strdup_printf("[%u] %s\n", notes->len + 1, reference->url));
}

/* Checks each character, and returns the columns. */
static size_t check_characters(Span line)
{
    size_t columns = 0;

    for (const char *at = line.data; at < span_end(line); at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        g_assert_false(g_unichar_iscntrl(character));
        g_assert_false(character == 0x61C || character == 0x200E || character == 0x200F);
        g_assert_false(character >= 0x2028 && character <= 0x202E);
        g_assert_false(character >= 0x2066 && character <= 0x2069);
        columns += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return columns;
}

static bool starts_like_a_note(Span line)
{
    size_t digits = 0;

    line = span_trim(line);
    while (digits + 1 < line.length && g_ascii_isdigit(line.data[digits + 1]))
        digits++;
    return digits > 0 && digits < 10 && *line.data == '[' &&
           span_starts(span_skip(line, digits + 1), SPAN("]"));
}

static void check_text(Span text, guint width, const GPtrArray *notes)
{
    bool follows_blank = true;
    guint count = 0;

    g_assert_true(g_utf8_validate_len(text.data, text.length, NULL));
    while (text.length > 0) {
        Span line = span_take_line(&text);
        size_t columns = check_characters(span_chomp(line));
        bool is_blank = span_trim(line).length == 0;

        g_assert_true(span_ends(line, SPAN("\n")));
        g_assert_false(is_blank && (follows_blank || text.length == 0));
        if (count > 0 || starts_like_a_note(line)) {
            g_assert_true(count < notes->len && (count > 0 || follows_blank));
            g_assert_true(span_equal(line, span_of_string(g_ptr_array_index(notes, count++))));
        } else {
            g_assert_cmpuint(columns, <=, width);
        }
        follows_blank = is_blank;
    }
    g_assert_cmpuint(count, ==, notes->len);
}

/* Only our two kinds of sequence are in it, and without them it is the plain text. */
static void check_sequences(Span text, Span plain)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end;) {
        Span rest = span_between(at, end);

        if (span_starts(rest, SPAN("\033[0"))) {
            at += 2 + strspn(at + 2, "0123456789;");
            g_assert_cmpint(*at++, ==, 'm');
        } else if (span_starts(rest, SPAN("\033]8;;"))) {
            at = search_unprintable_or(at + 1, end, " ");
            g_assert_true(span_starts(span_between(at, end), SPAN("\033\\")));
            at += 2;
        } else {
            g_assert_true(plain.length > 0 && *at++ == *plain.data);
            plain = span_skip(plain, 1);
        }
    }
    g_assert_cmpuint(plain.length, ==, 0);
}

static void check(const BasemailOptions *options, GBytes *input, guint width)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *omissions = NULL;
    g_autofree char *more_omissions = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) text = basemail_render_text(options, input, BASEMAIL_PAGE_DEFAULT, width,
                                                  BASEMAIL_TEXT_DEFAULT, &omissions, &error);

    if (text == NULL) {
        g_assert_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED);
        return;
    }
    g_assert_cmpuint(g_bytes_get_size(text), <=, 2 * GROWTH + 6 * g_bytes_get_size(input));
    /* Where a text that is too large ends depends on its width. */
    if (omissions != NULL && g_bytes_get_size(text) > GROWTH / 4)
        return;
    g_assert_true(
        basemail_visit_shown(options, input, BASEMAIL_PAGE_DEFAULT, add_note, notes, NULL, NULL));
    check_text(span_of_bytes(text), width, notes);

    g_autoptr(GBytes) coloured = basemail_render_text(
        options, input, BASEMAIL_PAGE_DEFAULT, width,
        BASEMAIL_TEXT_COLOUR | BASEMAIL_TEXT_HYPERLINKS, &more_omissions, NULL);
    if (more_omissions == NULL)
        check_sequences(span_of_bytes(coloured), span_of_bytes(text));
}

void fuzz(Span input)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) bytes = g_bytes_new_static(input.data, input.length);
    BasemailLimits limits;

    basemail_options_get_limits(options, &limits);
    limits.growth_size = GROWTH;
    basemail_options_set_limits(options, &limits);
    basemail_options_set_base(options, "https://example.org/news/index.html", NULL);
    if (input.length % 2 == 0)
        basemail_options_set_content_type(options, "text/html; charset=utf-8");
    check(options, bytes, 10 + (guint)(input.length / 2 % 71));
}
