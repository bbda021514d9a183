#include "present/present.h"

#include "mime/parameter.h"
#include "present/choice.h"
#include "present/files.h"
#include "present/sections.h"
#include "present/source.h"
#include "present/substance.h"
#include "present/workbook.h"
#include "scan/html/entities.h"
#include "walk/walk.h"

#define ENCRYPTED "This content is encrypted, and cannot be shown here."

typedef struct {
    Consumer consumer;
    Presentation *presentation;
    const Part *saved_page; /* its HTML, if the input is one */
    bool shows_something;   /* in the innermost message so far */
    size_t last_html;       /* the serial number of the last HTML part that is known */
    Buffer calendar;        /* the last that was shown */
} Presenter;

static void note(Presenter *presenter, Span text)
{
    if (presentation_may_go_on(presenter->presentation))
        presenter->presentation->renderer->note(presenter->presentation, text);
    presenter->shows_something = true;
}

static void note_name(Presenter *presenter, const Part *part, const char *more)
{
    g_auto(Buffer) text = buffer_new(presenter->presentation->call->memory);

    if (files_append_name(part, &text)) {
        buffer_append(&text, span_of_string(more));
        note(presenter, buffer_span(&text));
    }
}

/* Says so if the content of @part is wrapped in a way that its reader should know of. */
static void note_wrapping(Presenter *presenter, const Part *part)
{
    const Entity *entity = part->entity;

    if (part->container == CONTAINER_SIGNED_DATA) {
        note(presenter, SPAN("This content came with a signature, which was not checked."));
    } else if (entity_is(entity, "multipart", "encrypted")) {
        note(presenter, SPAN(ENCRYPTED));
    } else if (entity_is(entity, "application", "pkcs7-mime x-pkcs7-mime")) {
        if (parameter_is_one_of(entity->parameters, SPAN("smime-type"),
                                "signed-data compressed-data certs-only"))
            note(presenter,
                 SPAN("This content is packed in an S/MIME file, and cannot be shown here."));
        else
            note(presenter, SPAN(ENCRYPTED));
    } else if (entity_is(entity, "message", "partial")) {
        note(presenter, SPAN("This is one piece of a message that was sent in several."));
    } else if (entity_is(entity, "message", "external-body")) {
        note(presenter, SPAN("This content is kept elsewhere, and was not fetched."));
    }
}

static bool has_pgp_message(Span text)
{
    return span_starts(span_trim(text), SPAN("-----BEGIN PGP MESSAGE-----")) ||
           span_has_text(text, SPAN("\n-----BEGIN PGP MESSAGE-----"));
}

static void show_source(Presenter *presenter, Source *source)
{
    Presentation *presentation = presenter->presentation;
    Substance substance = source->is_html ? substance_of_html((Markup){source->text, source->xml},
                                                              false, presentation->call->memory)
                                          : substance_of_text(source->text);

    if (!source->is_html) {
        if (substance == SUBSTANCE_NONE)
            return;
        note_name(presenter, source->part, "");
        if (has_pgp_message(source->text))
            note(presenter, SPAN(ENCRYPTED));
    }
    presenter->shows_something |= substance != SUBSTANCE_NONE;
    if (presentation_may_go_on(presentation))
        presentation->renderer->body(presentation, source);
    presentation_commit(presentation);
}

static void show_text(Presenter *presenter, const Part *part, Span text, TextOrigin origin)
{
    g_auto(Source) source;

    source_open_text(&source, presenter->presentation, part, text, origin);
    show_source(presenter, &source);
}

static void show_loose_text(const Part *part, Span text, void *data)
{
    show_text(data, part, text, TEXT_AS_WRITTEN);
}

static void show_returned_header(Presenter *presenter, const Part *part)
{
    g_auto(Buffer) text = buffer_new(presenter->presentation->call->memory);

    sections_append_returned_header(presenter->presentation, part, &text);
    show_text(presenter, part, buffer_span(&text), TEXT_IN_UTF8);
}

static void show_leaf(Presenter *presenter, const Part *leaf);

static void show_sheet(Presenter *presenter, const Sheet *sheet)
{
    Presentation *presentation = presenter->presentation;
    g_auto(Buffer) storage = buffer_new(presentation->call->memory);
    Unescaped name;

    if (ledger_has(&presentation->ledger, sheet->part, PART_SHOWN | PART_EMBEDDED) ||
        !presentation_may_go_on(presentation))
        return;
    unescape(&name, &entity_syntax, sheet->name, &storage);
    presentation->renderer->begin(presentation,
                                  &(Section){SECTION_SHEET, name.text, .has_heading = true});
    show_leaf(presenter, sheet->part);
    presentation->renderer->end(presentation, SECTION_SHEET);
    presentation_commit(presentation);
}

/* The frames of a workbook show one sheet at a time, so its sheets take their place. */
static bool show_workbook(Presenter *presenter, Source *source)
{
    Memory *memory = presenter->presentation->call->memory;
    g_auto(Buffer) sheets = buffer_new(memory);

    if (source->part != presenter->saved_page ||
        substance_of_html((Markup){source->text, source->xml}, false, memory) == SUBSTANCE_REAL)
        return false;
    workbook_find_sheets(source, &sheets);
    for (size_t i = 0; i < BUFFER_COUNT(&sheets, Sheet); i++)
        show_sheet(presenter, BUFFER_ITEMS(&sheets, Sheet) + i);
    return sheets.length > 0;
}

static void show_body(Presenter *presenter, const Part *part)
{
    Embedding embedding;

    if (!embedding_begin(&embedding, presenter->presentation, part))
        return;

    g_auto(Source) source;
    source_open(&source, presenter->presentation, part);
    if (!show_workbook(presenter, &source))
        show_source(presenter, &source);
    embedding_end(&embedding, 0);
}

/* Whether the reader now has all that showing @part can give. */
static bool show_as(Presenter *presenter, const Part *part, Display display)
{
    Presentation *presentation = presenter->presentation;
    bool is_shown = false;

    if (display == DISPLAY_AS_HEADERS) {
        show_returned_header(presenter, part);
        return true;
    }
    if (display >= DISPLAY_AS_SOURCE) {
        show_body(presenter, part);
        return true;
    }
    if (display == DISPLAY_AS_INVITATION) {
        is_shown = sections_show_invitation(presentation, part, &presenter->calendar);
    } else if (display == DISPLAY_AS_IMAGE && span_trim(part->entity->body).length == 0) {
        problems_add(&presentation->problems, PROBLEM_ABSENT_IMAGE);
        return true;
    } else if (display == DISPLAY_AS_IMAGE) {
        is_shown = files_show_image(presentation, part);
    }
    presenter->shows_something |= is_shown;
    return is_shown;
}

static Display display_of(const Presenter *presenter, const Part *leaf)
{
    return leaf == presenter->saved_page
               ? DISPLAY_AS_HTML
               : choice_display(leaf, presenter->presentation->call->memory);
}

static void show_leaf(Presenter *presenter, const Part *leaf)
{
    Presentation *presentation = presenter->presentation;

    if (ledger_has(&presentation->ledger, leaf, PART_SHOWN | PART_EMBEDDED) ||
        entity_is_detached(leaf->entity) || !presentation_may_go_on(presentation))
        return;
    if (show_as(presenter, leaf, display_of(presenter, leaf)))
        ledger_mark(&presentation->ledger, leaf, PART_SHOWN);
    presentation_commit(presentation);
}

/*
 * Shows the parts in @outer that waited in vain to be embedded. Of those in a saved page, only the
 * pages that links lead to are shown, such as the sheets of a workbook.
 */
static void show_deferred(Presenter *presenter, const Part *outer, bool only_children)
{
    Ledger *ledger = &presenter->presentation->ledger;

    for (const Part *part = outer; part < part_end(outer);
         part = only_children && part != outer ? part_end(part) : part_next_in_message(part)) {
        if (part->entity->kind != ENTITY_LEAF || !ledger_has(ledger, part, PART_DEFERRED))
            continue;
        ledger_entry(ledger, part)->marks &= (guint8)~PART_DEFERRED;
        if (presenter->saved_page == NULL || (ledger_has(ledger, part, PART_LINKED) &&
                                              display_of(presenter, part) == DISPLAY_AS_HTML))
            show_leaf(presenter, part);
    }
}

static void defer_all_but_start(Presenter *presenter, const Part *group)
{
    const Part *start = choice_start(group);

    for (const Part *child = group + 1; child < part_end(group); child = part_end(child)) {
        if (child != start)
            ledger_mark(&presenter->presentation->ledger, child, PART_DEFERRED);
    }
}

/* Ends a message, or what a container holds. Nothing in it is left unaccounted for. */
static void settle(Presenter *presenter, const Part *message)
{
    Presentation *presentation = presenter->presentation;

    show_deferred(presenter, message, false);
    for (const Part *part = message; part < part_end(message); part = part_next_in_message(part)) {
        if (!ledger_has(&presentation->ledger, part, PART_PASSED_OVER))
            problems_check_part(&presentation->problems, part, presentation->call);
        if (entity_is_detached(part->entity))
            note_name(presenter, part, " is not in this copy of the message.");
        if (ledger_has(&presentation->ledger, part, PART_VISITED))
            continue;
        /* What Office writes before the parts of a saved page is for programs that cannot read it.
         */
        if (presenter->saved_page == NULL || part != message)
            loose_text_find_before(part, show_loose_text, presenter);
        loose_text_find_after(part, presentation->call->memory, show_loose_text, presenter);
    }
    if (presenter->saved_page != NULL && !presenter->shows_something)
        problems_add(&presentation->problems, PROBLEM_BLANK);
    presenter->shows_something |= files_offer(presentation, message, presenter->saved_page != NULL);
}

/* What most containers hold has a tree of its own, but is part of the message around it. */
static bool has_section(const Part *part)
{
    return part->entity->is_message &&
           (part->parent == NULL || part->parent->container == CONTAINER_NONE ||
            part->parent->container == CONTAINER_MESSAGE);
}

static SectionKind section_of(const Presenter *presenter, const Part *message)
{
    if (message->parent != NULL)
        return SECTION_ATTACHED_MESSAGE;
    return presenter->saved_page != NULL ? SECTION_SAVED_PAGE : SECTION_MESSAGE;
}

static bool enter_tree(Presenter *presenter, const Part *root)
{
    if (root->parent == NULL) {
        presenter->saved_page = choice_saved_page(root);
        describer_enter(&presenter->presentation->describer, root);
    }
    for (const Part *part = root; part < part_end(root); part++) {
        if (entity_is_html(part->entity))
            presenter->last_html = part->serial;
    }
    return ledger_add_tree(&presenter->presentation->ledger, root);
}

/* Whether @part is left out where it stands, to be shown or offered later if at all. */
static bool is_skipped(Presenter *presenter, const Part *part)
{
    Ledger *ledger = &presenter->presentation->ledger;
    bool is_plain_leaf = part->entity->kind == ENTITY_LEAF && part->container == CONTAINER_NONE;

    if (ledger_has(ledger, part, PART_PASSED_OVER) ||
        (!part->entity->is_message && entity_is_detached(part->entity)))
        return true;
    if (is_plain_leaf && !part->entity->is_message && part->serial < presenter->last_html &&
        entity_has(part->entity, FIELD_CONTENT_ID) &&
        display_of(presenter, part) == DISPLAY_AS_IMAGE)
        ledger_mark(ledger, part, PART_DEFERRED);
    return ledger_has(ledger, part, PART_DEFERRED) &&
           (is_plain_leaf || presenter->saved_page != NULL);
}

static bool enter(Consumer *consumer, const Part *part, G_GNUC_UNUSED const Document *document)
{
    Presenter *presenter = (Presenter *)consumer;
    Presentation *presentation = presenter->presentation;
    const Entity *entity = part->entity;

    if (!presentation_may_go_on(presentation) ||
        (entity->parent == NULL && !enter_tree(presenter, part)) || is_skipped(presenter, part))
        return false;
    if (has_section(part)) {
        sections_begin_message(presentation, part, section_of(presenter, part));
        presentation_commit(presentation);
        presenter->shows_something = false;
    }
    /* Nothing may come before a saved page. */
    if (presenter->saved_page == NULL) {
        ledger_mark(&presentation->ledger, part, PART_VISITED);
        loose_text_find_before(part, show_loose_text, presenter);
        note_wrapping(presenter, part);
    }
    if (entity->kind == ENTITY_LEAF && part->container == CONTAINER_NONE)
        show_leaf(presenter, part);
    else if (entity->descendants > 0 && entity_is(entity, "multipart", "alternative"))
        choice_among_alternatives(presentation, part);
    else if (entity->descendants > 0 && entity_is(entity, "multipart", "related"))
        defer_all_but_start(presenter, part);
    return true;
}

static void leave(Consumer *consumer, const Part *part)
{
    Presenter *presenter = (Presenter *)consumer;
    Presentation *presentation = presenter->presentation;

    if (entity_is(part->entity, "multipart", "related"))
        show_deferred(presenter, part, true);
    if (ledger_has(&presentation->ledger, part, PART_VISITED))
        loose_text_find_after(part, presentation->call->memory, show_loose_text, presenter);
    if (!part->entity->is_message)
        return;
    settle(presenter, part);
    /* A container that is damaged must be offered, as it holds more than could be read. */
    if (part->parent != NULL && part->parent->outcome != OUTCOME_DAMAGED)
        ledger_mark(&presentation->ledger, part->parent, PART_SHOWN);
    if (!has_section(part))
        return;
    if (!presenter->shows_something && presenter->saved_page == NULL)
        note(presenter, SPAN("This message has no text."));
    presentation->renderer->end(presentation, section_of(presenter, part));
    presentation_commit(presentation);
    presenter->shows_something = true;
}

/*
 * Past a limit the walk stops, and the reader gets what was complete by then. Either way, what is
 * still to be written is small, and must be written however little memory is left.
 */
static void salvage(Presentation *presentation)
{
    Call *call = presentation->call;
    g_autoptr(GError) error = NULL;

    call_finish(call, &error);
    if (g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT)) {
        g_clear_error(&call->omission);
        call->omission = g_steal_pointer(&error);
        *call->memory = (Memory){0};
        presentation->renderer->roll_back(presentation);
    }
    call->error = g_steal_pointer(&error);
    call->memory->limit = 0;
    if (call->omission != NULL)
        problems_add(&presentation->problems, PROBLEM_LIMIT);
}

void present_input(Presentation *presentation, Span input)
{
    Call *call = presentation->call;
    Presenter presenter = {
        .consumer = {.only_reads = true, .enter = enter, .leave = leave},
        .presentation = presentation,
        .calendar = buffer_new(call->memory),
    };

    call->takes_what_fits = true;
    if (input.length > call->options->limits.message_size) {
        call->omission = g_steal_pointer(&call->error);
        input = span_head(input, call->options->limits.message_size);
    }
    /* A file with no header is shown all the same, as HTML if it starts with a tag. */
    if (!walk_input(input, &presenter.consumer, call))
        walk_bare_part(input,
                       span_starts(span_trim(span_skip_bom(input)), SPAN("<")) ? SPAN("text/html")
                                                                               : SPAN("text/plain"),
                       &presenter.consumer, call);
    buffer_clear(&presenter.calendar);
    salvage(presentation);
}
