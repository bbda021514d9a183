/* Lists of edits, and the lines that they touch. */
#include "bytes/edits.h"
#include "support/unit.h"

#define LIMIT 30

static void make_edits(GRand *dice, Span text, Edits *edits, GString *expected)
{
    static const Span texts[] = {SPAN_INIT("prefix/"), SPAN_INIT("prefix/"), SPAN_INIT("other/"),
                                 SPAN_INIT("")};

    while (text.length > 0) {
        Span kept = span_head(text, (size_t)g_rand_int_range(dice, 1, 14));
        Span old = span_head(span_skip(text, kept.length), (size_t)g_rand_int_range(dice, 0, 4));
        Span new = texts[g_rand_int_range(dice, 0, G_N_ELEMENTS(texts))];

        edits_add(edits, old, new);
        g_string_append_len(expected, kept.data, (gssize)kept.length);
        g_string_append_len(expected, new.data, (gssize) new.length);
        text = span_skip(text, kept.length + old.length);
    }
}

/* Returns how many lines are too long. */
static size_t compare_lines(Span text, const Edits *edits)
{
    Splice each = {span_head(text, 0), edits, 0, 0};
    Splice leaping = each;
    size_t count = 0;

    while (splice_next_line(&each, text)) {
        if (splice_line_length(&each) <= LIMIT)
            continue;
        do
            assert_true(splice_next_long_line(&leaping, text, LIMIT));
        while (splice_line_length(&leaping) <= LIMIT);
        assert_memory_equal(&leaping, &each, sizeof each);
        count++;
    }
    while (splice_next_long_line(&leaping, text, LIMIT))
        assert_in_range(splice_line_length(&leaping), 0, LIMIT);
    return count;
}

TEST(no_long_line_is_passed_over)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(998);
    size_t count = 0;

    for (int round = 0; round < 3000; round++) {
        char bytes[200];
        Span text = {bytes, sizeof bytes};
        Memory memory = {0};
        g_auto(Edits) edits = edits_new(&memory);
        g_auto(Buffer) spliced = buffer_new(&memory);
        g_autoptr(GString) expected = g_string_new(NULL);

        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = g_rand_int_range(dice, 0, 3 + round % 12) == 0 ? '\n' : 'a';
        make_edits(dice, text, &edits, expected);

        Splice splice = splice_from(text, &edits, 0);
        splice_append(&splice, &spliced);
        assert_string_equal(buffer_string(&spliced), expected->str);
        assert_int_equal((gint64)text.length + edits.growth, expected->len);
        count += compare_lines(text, &edits);
    }
    assert_true(count > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_long_line_is_passed_over)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
