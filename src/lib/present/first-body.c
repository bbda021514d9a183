#include "present/first-body.h"

#include "present/present.h"
#include "present/source.h"

typedef struct {
    Presentation presentation;
    size_t attached_messages; /* that are open */
    Buffer *number;
} Search;

static void begin(Presentation *presentation, const Section *section)
{
    ((Search *)presentation)->attached_messages += section->kind == SECTION_ATTACHED_MESSAGE;
}

static void end(Presentation *presentation, SectionKind kind)
{
    ((Search *)presentation)->attached_messages -= kind == SECTION_ATTACHED_MESSAGE;
}

static void body(Presentation *presentation, Source *source)
{
    Search *search = (Search *)presentation;
    const Part *part = source->part;

    if (search->attached_messages > 0 || part->is_stand_in)
        return;
    /* To a host, the text around uuencoded files is the part that holds them. */
    for (const Part *outer = part->parent; outer != NULL; outer = outer->parent)
        part = outer->container == CONTAINER_UUENCODED ? outer : part;
    part_append_number(part, search->number);
    problems_add(&presentation->problems, PROBLEM_FULL);
}

static void ignore_note(G_GNUC_UNUSED Presentation *presentation, G_GNUC_UNUSED Span text)
{
}

static bool ignore_image(G_GNUC_UNUSED Presentation *presentation, G_GNUC_UNUSED const File *image)
{
    return true;
}

static void ignore_file(G_GNUC_UNUSED Presentation *presentation, G_GNUC_UNUSED const File *file)
{
}

static void ignore(G_GNUC_UNUSED Presentation *presentation)
{
}

void first_body_append_number(Span input, BasemailPageFlags flags, Call *call, Buffer *out)
{
    static const Renderer renderer = {begin,        end,         ignore_note, body,
                                      ignore_image, ignore_file, ignore,      ignore};
    Search search = {.number = out};

    presentation_init(&search.presentation, call, flags, &renderer);
    present_input(&search.presentation, input);
    presentation_clear(&search.presentation);
}
