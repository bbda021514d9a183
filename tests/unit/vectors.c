/* The wide files against plain code. The build runs this once for each width of vector. */
#include "fuzz/candidates.h"
#include "mime/base64.h"
#include "mime/header-lines.h"
#include "mime/header.h"
#include "mime/quoted-printable-decoder.h"
#include "scan/css/sieve.h"
#include "scan/header-items.h"
#include "scan/header.h"
#include "support/unit.h"

#define ROUNDS ((size_t)4000)

/* Up to @most of the @pieces, which "|" sets apart, in a block of just that size. */
static GBytes *jumble(GRand *dice, const char *pieces, int most)
{
    g_auto(GStrv) list = g_strsplit(pieces, "|", -1);
    g_autoptr(GString) text = g_string_new("x");
    int choices = g_rand_int_range(dice, 1, (int)g_strv_length(list) + 1);

    for (int count = g_rand_int_range(dice, 0, most); count > 0; count--)
        g_string_append(
            text,
            list[g_rand_int_range(dice, 0, g_rand_boolean(dice) ? choices : MIN(choices, 4))]);
    return g_bytes_new(text->str, text->len);
}

TEST(base64_agrees_with_glib)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(64);

    for (size_t round = 0; round < 500; round++) {
        size_t length = round < 400 ? round + 1 : 3000 + round * 11;
        g_autofree char *bytes = g_malloc(length);
        Memory memory = {0};
        g_auto(Buffer) digits = buffer_new(&memory);
        g_auto(Buffer) decoded = buffer_new(&memory);

        for (size_t i = 0; i < length; i++)
            bytes[i] = (char)g_rand_int(dice);

        g_autofree char *expected = g_base64_encode((guchar *)bytes, length);
        base64_append(&digits, (Span){bytes, length});
        assert_string_equal(buffer_string(&digits), expected);
        assert_false(base64_decode(span_of_string(expected), SPAN("\n"), &decoded).doubtful);
        assert_true(span_equal(buffer_span(&decoded), (Span){bytes, length}));
    }
}

static void decode_plainly(Span text, GString *out, GPtrArray *ends)
{
    g_autoptr(GRegex) unit = g_regex_new("=([0-9a-fA-F]{2})|=[ \t]*(?:\r?\n|\\z)|(.)",
                                         G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match_full(unit, text.data, (gssize)text.length, 0, 0, &match, NULL);
    for (int start = 0, end = 0; g_match_info_fetch_pos(match, 0, &start, &end);
         g_match_info_next(match, NULL)) {
        const char *at = text.data + start;

        if (g_match_info_get_match_count(match) == 1)
            continue;
        g_string_append_c(out, end - start == 1 ? *at
                                                : (char)(g_ascii_xdigit_value(at[1]) * 16 +
                                                         g_ascii_xdigit_value(at[2])));
        g_ptr_array_add(ends, (char *)text.data + end);
    }
}

TEST(quoted_printable_is_decoded_and_traced_back)
{
    g_autofree char *pieces = g_strdup_printf(
        "some text|=3D|=\n|=e9|=|\r\n| |\t|A|\351|\n|=\r\n|\r|=%150s|G|@|:|\020", "");
    g_autoptr(GRand) dice = g_rand_new_with_seed(2045);

    for (size_t round = 0; round < ROUNDS / 4; round++) {
        g_autoptr(GBytes) bytes = jumble(dice, pieces, 90);
        Span source = span_of_bytes(bytes);
        g_autoptr(GString) expected = g_string_new(NULL);
        g_autoptr(GPtrArray) ends = g_ptr_array_new();
        Memory memory = {0};
        g_auto(Buffer) decoded = buffer_new(&memory);
        g_auto(Buffer) trail = buffer_new(&memory);
        QuotedPrintableCursor cursor = {.source = source, .trail = &trail};

        decode_plainly(source, expected, ends);
        quoted_printable_decode(source, &decoded, &trail);
        assert_true(span_equal(buffer_span(&decoded), (Span){expected->str, expected->len}));
        for (guint i = 0; i < ends->len; i += round % 2 == 0 ? 1 : 70)
            assert_ptr_equal(quoted_printable_locate(&cursor, i + 1), ends->pdata[i]);
    }
}

TEST(fields_end_where_they_do_one_by_one)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(5322);

    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GBytes) bytes =
            jumble(dice, "a\n|Name: a longer value|\n |b\r\n|\t|-|\n|\r", 300);
        Span text = span_of_bytes(bytes);
        const char *at = text.data;
        const char *end = span_end(text);
        FieldEnds found;

        header_find_field_ends(text, &found);
        for (size_t i = 0; i < found.count; i++) {
            assert_true(at < end && !byte_is_one_of(*at, "\n\r-"));
            at = header_field_end(at, end);
            assert_ptr_equal(text.data + found.ends[i], at);
        }
        assert_true(at == end || !g_ascii_isalnum(*at) || found.count == FIELD_BATCH);

        for (at = search_next_line(text.data, end);
             at < end && !span_starts_with_line_end(span_between(at, end));)
            at = search_next_line(at, end);
        assert_ptr_equal(header_find_blank_line(text), at);
    }
}

TEST(the_css_sieve_stops_at_the_first_mark)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(2001);
    g_autoptr(GRegex) mark = g_regex_new("[\"'@\\\\]|/\\*|(?<=[ltLT])\\(", G_REGEX_RAW, 0, NULL);

    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GBytes) bytes = jumble(dice, "rgb(1/2)|a {}| |*|(|/|url|SET|@|'|\"|\\", 90);
        Span text = span_of_bytes(bytes);
        g_autoptr(GMatchInfo) match = NULL;
        int offset = (int)text.length;

        if (g_regex_match_full(mark, text.data, offset, 0, 0, &match, NULL))
            g_match_info_fetch_pos(match, 0, &offset, NULL);
        assert_ptr_equal(css_sieve(text.data, span_end(text)), text.data + offset);
    }
}

TEST(the_search_for_candidates_misses_no_tag)
{
    static const char pieces[] =
        "<td width=\"1\" align=left>|</td>|text \"quoted\" > more |<p class=\"a b\">|<a href=g>|"
        "<b |>|=\"|\"| |=|x|'|='|<img SRC=\"g\">|<a\nhref>| href|/|<|<!--|-->|<title>|</title>|"
        "<p style=\"a:b\">|<p style=\"a:url(g)\">| style='|(|<a href=\"http://a/?b=\">|"
        "<form action-xhr=g>|<p id=x>|\"id| name |\351 id|<svg>|</svg>|<template>|</template>|"
        "<!--[if x]>|<noframes>|</noframes>|<![CDATA[|]]>|\v|\t|<script>|</script>|<style>|"
        "</style>|<base>";
    static const HtmlFlags modes[] = {0, HTML_SKIP_ABSOLUTE, HTML_ANCHORS};
    g_autoptr(GRand) dice = g_rand_new_with_seed(13);
    size_t count = 0;

    for (size_t round = 0; round < 5 * ROUNDS; round++) {
        g_autoptr(GBytes) bytes = jumble(dice, pieces, round % 50 == 0 ? 2000 : 120);

        count += check_candidates((Markup){span_of_bytes(bytes), round % 7 == 0}, modes[round % 3]);
    }
    assert_true(count > ROUNDS);
}

TEST(every_field_with_a_name_or_a_wrapper_is_marked)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(2369);
    size_t marked = 0;

    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GBytes) bytes = jumble(
            dice, "\nTo: a|\n folded|\nLINK: <g>|\nlines:1|<Url:|<|\nBase :|\n+: a|\nx-url", 200);
        Span text = span_of_bytes(bytes);
        FieldEnds found;

        header_find_field_ends(text, &found);
        for (size_t i = 0; i < found.count; i++) {
            const char *end = text.data + found.ends[i];
            Span field = span_between(text.data + (i > 0 ? found.ends[i - 1] : 0), end);
            bool is_named =
                header_classify(field) != FIELD_COUNT || header_kind(field) != HEADER_OTHER;
            bool has_wrapper = search_text_nocase(field.data, end, SPAN("<url:")) < end;

            assert_true(!is_named || field_set_has(found.named, i));
            assert_true(!has_wrapper || field_set_has(found.bracketed, i));
            marked += is_named && has_wrapper;
        }
    }
    assert_true(marked > ROUNDS);
}

TEST(items_are_in_doubt_unless_letters_and_a_colon_open_each)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(8288);
    g_autoptr(GRegex) doubt =
        g_regex_new("<(?![A-Za-z]+:)|<...:|=\\?", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    size_t passed = 0;

    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GBytes) bytes = jumble(dice,
                                         "<mailto:a@b>, |<Https://a/?b=c>|\n "
                                         "|<http:|abcdefghijklmnopq|(a comment)|:|<|<url:|=|?",
                                         12);
        Span field = span_of_bytes(bytes);
        bool expected =
            g_regex_match_full(doubt, field.data, (gssize)field.length, 0, 0, NULL, NULL);

        assert_int_equal(header_may_have_relative_items(field), expected);
        passed += !expected && field.length > STRIDE;
    }
    assert_true(passed > ROUNDS / 100);
}

TEST(plain_statements_end_where_a_pattern_says)
{
#define PLAIN "(?:rgb\\(|rgba\\(|var\\(|[^{};\"'/\\\\(@<&])"
#define WORD "[-\\w\\x80-\\xFF]"
    const char *patterns[] = {
        "^(?:" PLAIN "*+[{};])*+",
        "^(?:" PLAIN "*+[};]|(?:(?!\\[|(?<!" WORD "|[.#:])" WORD ")" PLAIN ")*+\\{)*+",
    };
    g_autoptr(GRand) dice = g_rand_new_with_seed(3986);

    for (size_t kind = 0; kind < G_N_ELEMENTS(patterns); kind++) {
        g_autoptr(GRegex) plain = g_regex_new(patterns[kind], G_REGEX_RAW, 0, NULL);

        for (size_t round = 0; round < ROUNDS; round++) {
            g_autoptr(GBytes) bytes = jumble(
                dice,
                ";.long-class_1 > #id:hover {|color: rgb(0, 0, 0);|}|.b |{|p|[|\351|,|var(|(|'|@",
                40);
            Span rest = span_of_bytes(bytes);
            g_autoptr(GMatchInfo) match = NULL;
            int end = 0;

            g_regex_match_full(plain, rest.data, (gssize)rest.length, 0, 0, &match, NULL);
            assert_true(g_match_info_fetch_pos(match, 0, NULL, &end));
            assert_int_equal(css_take_plain_statements(&rest, kind == 1).length, end);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_agrees_with_glib),
        cmocka_unit_test(quoted_printable_is_decoded_and_traced_back),
        cmocka_unit_test(fields_end_where_they_do_one_by_one),
        cmocka_unit_test(the_css_sieve_stops_at_the_first_mark),
        cmocka_unit_test(the_search_for_candidates_misses_no_tag),
        cmocka_unit_test(every_field_with_a_name_or_a_wrapper_is_marked),
        cmocka_unit_test(items_are_in_doubt_unless_letters_and_a_colon_open_each),
        cmocka_unit_test(plain_statements_end_where_a_pattern_says),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
