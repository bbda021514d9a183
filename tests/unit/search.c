/* The vector searches against plain loops, at every length around a block and a stride. */
#include "bytes/search.h"
#include "support/unit.h"

typedef int (*Comparison)(const char *left, const char *right, gsize length);

static int compare_exactly(const char *left, const char *right, gsize length)
{
    return memcmp(left, right, length);
}

static const char *find(Span text, Span word, Comparison compare)
{
    for (size_t i = 0; i + word.length <= text.length; i++) {
        if (compare(text.data + i, word.data, word.length) == 0)
            return text.data + i;
    }
    return span_end(text);
}

static void check(Span text)
{
    const char *end = span_end(text);
    const char *word_end = text.data;

    while (word_end < end && (g_ascii_isalnum(*word_end) || *word_end == '/'))
        word_end++;
    assert_ptr_equal(search_word_end(text.data, end, "/"), word_end);
    assert_ptr_equal(search_any(text.data, end, "<"), find(text, SPAN("<"), compare_exactly));
    assert_ptr_equal(search_text(text.data, end, SPAN("</")),
                     find(text, SPAN("</"), compare_exactly));
    assert_ptr_equal(search_text_nocase(text.data, end, SPAN("<ab")),
                     find(text, SPAN("<ab"), g_ascii_strncasecmp));
    assert_ptr_equal(search_text_nocase(text.data, end, SPAN("ba/")),
                     find(text, SPAN("ba/"), g_ascii_strncasecmp));

    const char *line = find(text, SPAN("\nA/"), compare_exactly);
    const char *other = find(text, SPAN("\nba<"), g_ascii_strncasecmp);
    assert_ptr_equal(search_text(text.data, end, SPAN("\nA/")), line);
    assert_ptr_equal(search_either_line(text.data, end, SPAN("\nA/"), SPAN("\nba<")),
                     MIN(line, other));
}

TEST(searches_find_the_first_match)
{
    static const char letters[] = "a<</AbB\n\n\034\017\341\0@[";
    g_autoptr(GRand) dice = g_rand_new_with_seed(16);

    for (size_t round = 0; round < 30000; round++) {
        size_t length = round % 270 + 1;
        g_autofree char *text = g_malloc(length);
        int sparseness = g_rand_int_range(dice, 1, 12);

        for (size_t i = 0; i < length; i++)
            text[i] = letters[g_rand_int_range(dice, 0, sparseness) > 0
                                  ? 0
                                  : g_rand_int_range(dice, 1, sizeof letters - 1)];
        check((Span){text, length});
    }
}

TEST(a_word_is_found_anywhere_in_a_list)
{
    static const char list[] = "one two three four five six seven eight nine ten eleven t x-* z";
    g_auto(GStrv) words =
        g_strsplit("ONE two Three four five six seven eight nine t z x-a", " ", 0);

    for (char **word = words; *word != NULL; word++)
        assert_true(span_in_list_nocase(span_of_string(*word), list));
    assert_false(span_in_list_nocase(SPAN("even"), list));
    assert_false(span_in_list_nocase(SPAN("eigh"), list));
    assert_false(span_in_list_nocase(SPAN("one two"), list));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_find_the_first_match),
        cmocka_unit_test(a_word_is_found_anywhere_in_a_list),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
