#include "text/render.h"

#include "present/present.h"
#include "text/html/document.h"
#include "text/plain.h"
#include "text/printer.h"
#include "text/typeset.h"

/* What a note takes besides its URL, with the sequences for a terminal. */
#define NOTE_SIZE 48

static Flow *flow_of(Presentation *presentation)
{
    return &((Text *)presentation)->flow;
}

static void write_words(Flow *flow, Span words, Style style)
{
    flow->style = style;
    flow_write(flow, words, SPACING_COLLAPSED);
}

/* Sets what comes next apart from what came before. */
static Flow *start_paragraph(Presentation *presentation)
{
    Text *text = (Text *)presentation;

    text->in_file_list = false;
    flow_separate(&text->flow, CODE_GAP);
    return &text->flow;
}

static void write_remark(Flow *flow, Span remark)
{
    flow_separate(flow, CODE_GAP);
    write_words(flow, SPAN("[-- "), STYLE_ITALIC);
    write_words(flow, remark, STYLE_ITALIC);
    write_words(flow, SPAN(" --]"), STYLE_ITALIC);
    flow_separate(flow, CODE_GAP);
}

static void write_row(Flow *flow, const Row *row, size_t label_width, Style style)
{
    g_auto(Buffer) label = buffer_new(flow->galley.memory);

    buffer_append(&label, span_of_string(row->label));
    buffer_append_byte(&label, ':');
    buffer_append_repeated(&label, ' ', label_width + 1 - strlen(row->label));
    flow_open_item(flow, buffer_span(&label), STYLE_BOLD);
    write_words(flow, row->text, style);
    flow_close(flow);
}

static void write_title(Flow *flow, Span title)
{
    flow_open_heading(flow, '=');
    write_words(flow, title, STYLE_BOLD);
    flow_close(flow);
}

static void begin_section(Presentation *presentation, const Section *section)
{
    Flow *flow = start_paragraph(presentation);
    bool is_message = section->kind == SECTION_MESSAGE || section->kind == SECTION_ATTACHED_MESSAGE;
    Row subject = {"Subject", section->title};
    size_t label_width = is_message ? strlen(subject.label) : 0;

    if (section->kind == SECTION_ATTACHED_MESSAGE)
        write_remark(flow, SPAN("Attached message"));
    if (!section->has_heading)
        return;
    for (size_t i = 0; i < section->row_count; i++)
        label_width = MAX(label_width, strlen(section->rows[i].label));
    if (is_message)
        write_row(flow, &subject, label_width, STYLE_BOLD);
    else
        write_title(flow, section->title);
    for (size_t i = 0; i < section->row_count; i++)
        write_row(flow, &section->rows[i], label_width, 0);
}

static void end_section(Presentation *presentation, SectionKind kind)
{
    Flow *flow = start_paragraph(presentation);

    if (kind == SECTION_ATTACHED_MESSAGE)
        write_remark(flow, SPAN("End of the attached message"));
}

static void write_note(Presentation *presentation, Span note)
{
    write_remark(start_paragraph(presentation), note);
}

static void write_body(Presentation *presentation, Source *source)
{
    Links *links = &((Text *)presentation)->links;

    start_paragraph(presentation);
    if (source->is_html)
        document_write_text(source, links);
    else
        plain_write(source, links);
}

static bool decline_image(G_GNUC_UNUSED Presentation *presentation, G_GNUC_UNUSED const File *image)
{
    return false;
}

static void write_file(Presentation *presentation, const File *file)
{
    Text *text = (Text *)presentation;
    Flow *flow = &text->flow;

    if (!text->in_file_list)
        write_words(start_paragraph(presentation), SPAN("Attachments:"), STYLE_BOLD);
    text->in_file_list = true;
    flow_open_item(flow, SPAN("* "), 0);
    write_words(flow, file->name, 0);
    write_words(flow, SPAN(" ("), 0);
    write_words(flow, file->description, 0);
    write_words(flow, SPAN(")"), 0);
    flow_close(flow);
}

static void commit(Presentation *presentation)
{
    Flow *flow = flow_of(presentation);

    flow_separate(flow, CODE_BREAK);
    ((Text *)presentation)->committed = flow->galley.length;
    if (flow_is_full(flow))
        problems_add(&presentation->problems, PROBLEM_FULL);
}

static void roll_back(Presentation *presentation)
{
    flow_of(presentation)->galley.length = ((Text *)presentation)->committed;
}

static const Renderer renderer = {begin_section, end_section, write_note, write_body,
                                  decline_image, write_file,  commit,     roll_back};

void text_init(Text *text, Call *call, BasemailPageFlags flags, size_t width, LinkWatcher *watcher)
{
    /* The galley and the output are in memory together. */
    size_t share = call->memory->limit / 5;

    presentation_init(&text->presentation, call, flags, &renderer);
    text->size_limit = MIN(share * 3, call->input.length + MIN(call->growth_allowance, share * 3));
    text->flow = flow_new(call->memory, CLAMP(width, NARROWEST_TEXT, WIDEST_TEXT),
                          MIN(share * 2, text->size_limit));
    text->links = links_new(&text->flow, watcher);
    text->committed = 0;
    text->in_file_list = false;
}

void text_clear(Text *text)
{
    links_clear(&text->links);
    flow_clear(&text->flow);
    presentation_clear(&text->presentation);
}

void text_compose(Text *text, Span input)
{
    present_input(&text->presentation, input);
}

static void print_problems(const Text *text, Printer *printer)
{
    Memory *memory = printer->out->memory;
    Flow flow = flow_new(memory, text->flow.width, G_MAXSIZE);
    g_auto(Buffer) sentence = buffer_new(memory);

    for (Problem problem = 0; problem < PROBLEM_COUNT; problem++) {
        if (!problems_have(text->presentation.problems, problem))
            continue;
        sentence.length = 0;
        problem_append(problem, text->presentation.call, &sentence);
        write_remark(&flow, buffer_span(&sentence));
    }
    if (flow.words > 0 && printer->out->length > 0 &&
        !span_ends(buffer_span(printer->out), SPAN("\n\n")))
        buffer_append_byte(printer->out, '\n');
    printer->limit = G_MAXSIZE;
    typeset(buffer_span(&flow.galley), flow.width, memory, printer_print_line, printer);
    flow_clear(&flow);
}

void text_print(Text *text, BasemailTextFlags flags, Buffer *out)
{
    const Numbering *urls = &text->links.urls;
    size_t notes = urls->text.length + (size_t)numbering_count(urls) * NOTE_SIZE;
    Printer printer = {
        .out = out,
        .urls = urls,
        .colour = (flags & BASEMAIL_TEXT_COLOUR) != 0,
        .hyperlinks = (flags & BASEMAIL_TEXT_HYPERLINKS) != 0,
        .limit = text->size_limit - MIN(notes, text->size_limit / 3 * 2),
    };

    if (!typeset(buffer_span(&text->flow.galley), text->flow.width, out->memory, printer_print_line,
                 &printer))
        problems_add(&text->presentation.problems, PROBLEM_FULL);
    buffer_clear(&text->flow.galley);
    print_problems(text, &printer);
    printer.limit = text->size_limit - MIN(notes, text->size_limit);
    printer_print_notes(&printer);
}
