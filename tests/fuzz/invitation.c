/* The input is a calendar, and the lines of an event. Each row is UTF-8, and follows a title. */
#include "formats/invitation.h"
#include "target.h"

static void check_row(const InvitationRow *row, void *data)
{
    bool *has_title = data;

    *has_title |= row->is_title;
    g_assert_true(*has_title && g_utf8_validate_len(row->text.data, row->text.length, NULL));
}

static void check(Span calendar, Memory *memory)
{
    bool has_title = false;
    FormatOutcome outcome =
        invitation_read(calendar, charset_undeclared(), memory, check_row, &has_title);

    g_assert_true(outcome == OUTCOME_DAMAGED || (outcome == OUTCOME_READ) == has_title);
}

void fuzz(Span input)
{
    Memory memory = {0};
    g_auto(Buffer) calendar = buffer_new(&memory);

    check(input, &memory);
    buffer_append(&calendar, SPAN("BEGIN:VCALENDAR\nBEGIN:VEVENT\n"));
    buffer_append(&calendar, input);
    check(buffer_span(&calendar), &memory);
}
