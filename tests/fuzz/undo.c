/* Whatever a rewrite does to a message, its record undoes it; and any record can be read safely. */
#include "backup/restore.h"
#include "bytes/search.h"
#include "target.h"

static size_t count_from_lines(Span text)
{
    size_t count = 0;

    for (const char *at = text.data;
         (at = search_text(at, span_end(text), SPAN("\nFrom "))) < span_end(text); at++)
        count++;
    return count;
}

/* The line is written and read again, as it is between two runs. */
static void check_round_trip(Span input, const BasemailResult *result, Memory *memory)
{
    g_autoptr(GBytes) bytes = basemail_result_get_bytes(result, NULL);
    Layout layout = layout_of((Span){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)});
    Record record = {.time = SPAN("now"), .source = SPAN("\"-\""), .file = SPAN("1.eml")};
    g_auto(Buffer) edits = buffer_new(memory);
    g_auto(Buffer) line = buffer_new(memory);
    g_auto(Buffer) restored = buffer_new(memory);
    unsigned differences = 0;

    record_describe(&record, input, result, &edits);
    record.header_edits = buffer_span(&edits);
    record_append(&record, &line);
    g_assert_true(record_parse(span_chomp(buffer_span(&line)), &record) == RECORD_SOUND);
    g_assert_true(digest_equal(record.fingerprint, fingerprint_of(&layout)));
    g_assert_true(restore_message(&layout, false, &record, input, &restored, &differences));
    g_assert_true(span_equal(buffer_span(&restored), input) && differences == 0);

    /* In an mbox it makes no new message. */
    restored.length = 0;
    if (span_starts(input, SPAN("From ")) &&
        restore_message(&layout, true, &record, input, &restored, &differences))
        g_assert_cmpuint(count_from_lines(buffer_span(&restored)), <=,
                         count_from_lines(span_of_bytes(bytes)));
}

/* The first line serves as an index line and as edits, and the rest as both forms of a message. */
static void check_any_record(Span input, Memory *memory)
{
    Span line = span_chomp(span_take_line(&input));
    Layout layout = layout_of(input);
    g_auto(Buffer) restored = buffer_new(memory);
    Record record;
    unsigned differences = 0;

    record_parse(line, &record);
    record = (Record){.body = input.length - layout.body.length, .header_edits = line};
    if (!restore_message(&layout, true, &record, input, &restored, &differences))
        g_assert_cmpuint(restored.length, ==, 0);
}

void fuzz(Span input)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) bytes = g_bytes_new_static(input.data, input.length);
    Memory memory = {0};

    basemail_options_set_base(options, "http://example.org/a/b", NULL);
    basemail_options_set_strip_base(options, TRUE);

    g_autoptr(BasemailResult) result = basemail_rewrite(options, bytes, NULL, NULL, NULL);
    if (result != NULL && basemail_result_is_changed(result))
        check_round_trip(input, result, &memory);
    check_any_record(input, &memory);
}
