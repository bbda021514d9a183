#include "walk/problem.h"

static const char *const sentences[PROBLEM_COUNT] = {
    [PROBLEM_LIMIT] = "Some of this message is missing here, because it is ",
    [PROBLEM_FULL] = "The end of this message is missing here, because the output would grow past "
                     "its size limit.",
    [PROBLEM_REPEATS] = "Some images, styles, frames or downloads are missing here, because they "
                        "are repeated or nested too often.",
    [PROBLEM_CUT_SHORT] = "This message may have been cut short: its closing boundary is missing.",
    [PROBLEM_NO_PARTS] = "This message is damaged: its parts cannot be told apart, so it is read "
                         "as it was written.",
    [PROBLEM_ENCODING] = "The encoding of a part is damaged or unknown, so some of that part may "
                         "be missing or garbled.",
    [PROBLEM_CONTAINER] = "An invitation, a winmail.dat or an S/MIME file is damaged, so some of "
                          "what it holds may be missing here.",
    [PROBLEM_LIBRARY] = "An invitation or an S/MIME file was not opened, because the library that "
                        "reads it (libical or GnuTLS) is not installed.",
    [PROBLEM_ABSENT_IMAGE] = "An image is missing here, because it is not in the message.",
    [PROBLEM_ABSENT_FILE] = "A part is missing here, because a mail program took it out of the "
                            "message or never fetched it.",
    [PROBLEM_INLINE_MEDIA] = "A sound or video that is written into the text is missing here.",
    [PROBLEM_BLANK] = "This page has no text or image of its own. It may have needed a script.",
};

bool entity_is_detached(const Entity *entity)
{
    return entity->kind != ENTITY_MULTIPART && span_trim(entity->body).length == 0 &&
           entity_find_field(entity, SPAN("x-apple-content-length")).length > 0;
}

void problems_check_part(Problems *problems, const Part *part, const Call *call)
{
    const Entity *entity = part->entity;

    problems_check_outcome(problems, part->outcome);
    if (entity_is_detached(entity))
        problems_add(problems, PROBLEM_ABSENT_FILE);
    /* A tree that stops at a limit looks as if it had been cut. */
    if (entity->kind != ENTITY_MULTIPART || call->omission != NULL)
        return;
    if (entity->descendants == 0)
        problems_add(problems, PROBLEM_NO_PARTS);
    else if (span_end(part_last_child(part)->entity->body) >= span_end(entity->body))
        problems_add(problems, PROBLEM_CUT_SHORT);
}

void problems_check_body(Problems *problems, const Body *body)
{
    if (body->doubtful)
        problems_add(problems, PROBLEM_ENCODING);
}

void problems_check_outcome(Problems *problems, FormatOutcome outcome)
{
    if (outcome == OUTCOME_DAMAGED)
        problems_add(problems, PROBLEM_CONTAINER);
    else if (outcome == OUTCOME_NO_LIBRARY)
        problems_add(problems, PROBLEM_LIBRARY);
}

void problem_append(Problem problem, const Call *call, Buffer *out)
{
    buffer_append(out, span_of_string(sentences[problem]));
    if (problem == PROBLEM_LIMIT) {
        buffer_append(out, span_of_string(call->omission->message));
        buffer_append_byte(out, '.');
    }
}

char *problems_describe(Problems problems, const Call *call)
{
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    for (Problem problem = 0; problem < PROBLEM_COUNT; problem++) {
        if (!problems_have(problems, problem))
            continue;
        if (text.length > 0)
            buffer_append_byte(&text, ' ');
        problem_append(problem, call, &text);
    }
    return problems.bits != 0 ? g_strdup(buffer_string(&text)) : NULL;
}
