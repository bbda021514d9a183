/* The one exit of a page. */
#include "page/writer.h"
#include "support/unit.h"

static Memory memory;

static void assert_page(Writer *writer, const char *expected)
{
    g_autoptr(GBytes) bytes = writer_finish(writer);
    Span page = span_of_bytes(bytes);
    g_autofree char *text = g_strndup(page.data, page.length);

    assert_string_equal(text, expected);
}

static void each_kind_of_text_stays_text(G_GNUC_UNUSED void **state)
{
    static const char *const expected[] = {
        [AS_TEXT] = "&lt;&quot;&amp;lt; ␛\xE2\x80\xAE&gt;\xE2\x80\xAC",
        [AS_LABEL] = "&lt;&quot;&amp;lt; ␛&gt;",
        [AS_HTML] = "&lt;&quot;&lt; ␛\xE2\x80\xAE&gt;\xE2\x80\xAC",
        [AS_URL] = "%3C%22&amp;lt;%20%1B%E2%80%AE%3E%E2%80%AC",
    };
    g_autoptr(Writer) writer = writer_new(&memory, WRITER_UNLIMITED);
    Span text = SPAN("<\"&lt; \x1B\xE2\x80\xAE>\xE2\x80\xAC");

    for (TextKind kind = 0; kind < G_N_ELEMENTS(expected); kind++) {
        g_autofree char *page = g_strdup_printf("<p a=\"%s\">%s", expected[kind], expected[kind]);

        writer_open(writer, "p", NULL);
        writer_attribute(writer, SPAN("a"), text, kind);
        writer_text(writer, text, kind);
        assert_page(writer, page);
    }
}

static void what_is_out_of_place_is_left_out(G_GNUC_UNUSED void **state)
{
    g_autoptr(Writer) writer = writer_new(&memory, WRITER_UNLIMITED);

    writer_set(writer, "a", "1");
    writer_open(writer, "p", "b");
    writer_set(writer, "c=d e", "2");
    writer_value(writer, SPAN("3"), AS_TEXT);
    writer_open(writer, "SCRIPT", "4");
    writer_open(writer, "style", "5");
    writer_open(writer, "p><q", "6");
    writer_open(writer, "-p", "7");
    writer_script(writer, "'</script>'");
    writer_words(writer, "x");
    writer_value_number(writer, 8);
    writer_self_close(writer);
    assert_page(writer, "<p class=\"b\">x");
}

static void no_css_ends_its_element(G_GNUC_UNUSED void **state)
{
    g_autoptr(Writer) writer = writer_new(&memory, WRITER_UNLIMITED);

    writer_style(writer, SPAN("\">"), SPAN("</style><a&lt;<!--\x1B 1<2 & b<"));
    assert_page(writer,
                "<style media=\"&quot;&gt;\">\\00003C/style>\\00003Ca\\000026lt;\\00003C!--␛ "
                "1<2 & b<</style>");
}

static void a_tag_is_whole_after_a_rollback(G_GNUC_UNUSED void **state)
{
    g_autoptr(Writer) writer = writer_new(&memory, WRITER_UNLIMITED);

    writer_open(writer, "p", NULL);

    WriterMark bare = writer_mark(writer);
    writer_set(writer, "a", "1");
    writer_roll_back(writer, bare);
    writer_set(writer, "b", "2");

    WriterMark in_value = writer_mark(writer);
    writer_value_base64(writer, SPAN("data"));
    writer_words(writer, "text");
    writer_roll_back(writer, in_value);
    writer_value_number(writer, 3);
    assert_page(writer, "<p b=\"23\">");
}

static void a_full_page_can_still_be_closed(G_GNUC_UNUSED void **state)
{
    g_autoptr(Writer) writer = writer_new(&memory, 10);
    g_autoptr(Writer) piece = writer_new_piece(writer);

    writer_open(writer, "p", NULL);

    WriterMark mark = writer_mark(writer);
    writer_words(piece, "a piece counts");
    writer_open(writer, "b", NULL);
    assert_false(writer_commit(writer, mark));
    writer_roll_back(piece, WRITER_START);
    writer_text(writer, SPAN("x"), AS_TEXT);
    writer_close(writer, "p");
    assert_true(writer_is_full(piece));
    writer_lift_limit(writer);
    writer_text(writer, SPAN("notice"), AS_TEXT);
    assert_page(writer, "<p></p>notice");
}

static void a_rollback_mends_what_a_lack_of_memory_broke(G_GNUC_UNUSED void **state)
{
    Memory little = {.limit = 2000};
    g_autoptr(Writer) writer = writer_new(&little, WRITER_UNLIMITED);
    g_autofree char *value = g_strnfill(3000, '"');

    writer_open(writer, "p", "a");

    WriterMark mark = writer_mark(writer);
    writer_value(writer, span_of_string(value), AS_TEXT);
    assert_true(little.exhausted);
    assert_false(writer_commit(writer, mark));
    assert_page(writer, "<p class=\"a\">");
}

static void a_piece_is_spread_over_its_places(G_GNUC_UNUSED void **state)
{
    g_autoptr(Writer) writer = writer_new(&memory, WRITER_UNLIMITED);
    g_autoptr(Writer) piece = writer_new_piece(writer);
    WriterInsertion insertions[3];

    for (size_t i = 0; i < G_N_ELEMENTS(insertions); i++) {
        writer_number(piece, i * 10);
        insertions[i] = (WriterInsertion){writer_mark(writer), writer_mark(piece)};
        writer_open(writer, "br", NULL);
    }
    writer_insert_each(writer, insertions, G_N_ELEMENTS(insertions), piece);
    assert_page(writer, "0<br>10<br>20<br>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_text_stays_text),
        cmocka_unit_test(what_is_out_of_place_is_left_out),
        cmocka_unit_test(no_css_ends_its_element),
        cmocka_unit_test(a_tag_is_whole_after_a_rollback),
        cmocka_unit_test(a_full_page_can_still_be_closed),
        cmocka_unit_test(a_rollback_mends_what_a_lack_of_memory_broke),
        cmocka_unit_test(a_piece_is_spread_over_its_places),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
