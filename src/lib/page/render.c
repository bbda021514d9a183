#include "page/render.h"

#include "mime/header.h"
#include "mime/parameter.h"
#include "page/choice.h"
#include "page/enriched.h"
#include "page/files.h"
#include "page/headers.h"
#include "page/plain-text.h"
#include "page/sanitise/document.h"
#include "page/shell.h"
#include "walk/walk.h"

/* A part that the walk is in. */
typedef struct {
    const Part *chosen; /* the only child to show, or NULL for all */
    bool had_content;   /* what page->shows_content was before it */
} Level;

typedef struct {
    Consumer consumer;
    Page *page;
    Buffer levels;      /* of Level, by depth */
    bool is_saved;      /* a saved page, which is the whole of the output */
    WriterMark notices; /* where they go in the output */
    WriterMark intact;  /* how much of the output was written before any lack of memory */
    Writer *files;      /* of a saved page */
    size_t file_count;
} Renderer;

static Level *level_of(const Renderer *renderer, const Part *part)
{
    return BUFFER_ITEMS(&renderer->levels, Level) + part->depth;
}

static void write_note(Page *page, const char *sentence)
{
    writer_open(page->writer, "p", "note");
    writer_words(page->writer, sentence);
    writer_close_line(page->writer, "p");
    page->shows_content = true;
}

static void note_encryption(Page *page)
{
    write_note(page, "This content is encrypted, and cannot be shown here.");
}

/* Says so if the content of @entity is wrapped in a way that only a key or a mail program opens. */
static void note_wrapping(Page *page, const Entity *entity)
{
    if (entity_is(entity, "multipart", "encrypted")) {
        note_encryption(page);
    } else if (entity_is(entity, "application", "pkcs7-mime x-pkcs7-mime")) {
        if (parameter_is_one_of(entity->parameters, SPAN("smime-type"),
                                "signed-data compressed-data certs-only"))
            write_note(page, "This content is packed in an S/MIME file, and cannot be shown here.");
        else
            note_encryption(page);
    } else if (entity_is(entity, "message", "partial")) {
        write_note(page, "This is one piece of a message that was sent in several.");
    } else if (entity_is(entity, "message", "external-body")) {
        write_note(page, "This content is kept elsewhere, and was not fetched.");
    }
}

static void write_plain_text(Source *source)
{
    Page *page = source->page;
    Writer *out = page->writer;
    g_auto(Buffer) name = buffer_new(page->call->memory);

    if (span_trim(source->text).length == 0)
        return;
    if (files_append_name(source->part, &name)) {
        writer_open(out, "p", "note");
        writer_open(out, "bdi", NULL);
        writer_text(out, buffer_span(&name), AS_LABEL);
        writer_close(out, "bdi");
        writer_close_line(out, "p");
    }
    if (span_starts(span_trim(source->text), SPAN("-----BEGIN PGP MESSAGE-----")) ||
        span_has_text(source->text, SPAN("\n-----BEGIN PGP MESSAGE-----")))
        note_encryption(page);
    plain_text_write(source, out);
}

static void write_text(Renderer *renderer, const Part *part, Display display)
{
    Page *page = renderer->page;
    g_auto(Buffer) html = buffer_new(page->call->memory);
    Embedding embedding;

    if (!embedding_begin(&embedding, page, part))
        return;

    g_auto(Source) source;
    source_open(&source, page, part);
    if (display == DISPLAY_AS_ENRICHED && enriched_append_html(&source, &html)) {
        source.text = buffer_span(&html);
        display = DISPLAY_AS_HTML;
    }
    if (display != DISPLAY_AS_HTML)
        write_plain_text(&source);
    else if (renderer->is_saved && writer_since(page->writer, WRITER_START) == 0)
        document_write_whole(&source, page->writer);
    else
        document_write_boxed(&source, page->writer);
    embedding_end(&embedding, 0);
}

static void show(Renderer *renderer, const Part *part, Display display)
{
    Page *page = renderer->page;

    if (display == DISPLAY_AS_FILE || page_is_marked(page, part, PART_SHOWN | PART_EMBEDDED) ||
        !page_has_room(page))
        return;
    page_mark(page, part, PART_SHOWN);
    if (display == DISPLAY_AS_IMAGE)
        files_write_image(page, part);
    else
        write_text(renderer, part, display);
    if (!page->call->memory->exhausted)
        renderer->intact = writer_mark(page->writer);
}

/* An alternative that is not shown may still hold files, and those are listed. */
static void pass_over(Page *page, const Part *alternative)
{
    for (const Part *part = alternative; part < part_end(alternative); part++) {
        if (part->entity->kind == ENTITY_LEAF && choice_display(part) > DISPLAY_AS_IMAGE)
            page_mark(page, part, PART_SHOWN);
    }
}

/* Some senders leave the HTML empty, and say it all in the plain text. */
static void leave_alternative(Renderer *renderer, const Part *multipart)
{
    const Part *chosen = level_of(renderer, multipart)->chosen;
    const Part *text = choice_alternative(multipart, DISPLAY_AS_HTML);

    if (!renderer->page->shows_content && text != NULL && text->entity->kind == ENTITY_LEAF)
        show(renderer, text, choice_display(text));
    for (const Part *child = multipart + 1; child < part_end(multipart); child = part_end(child)) {
        if (child != chosen)
            pass_over(renderer->page, child);
    }
}

/*
 * After its start, a group shows the pages that links lead to, such as the sheets of a workbook.
 * Mail also shows the text and the images that nothing has used.
 */
static void leave_related(Renderer *renderer, const Part *group)
{
    for (const Part *part = group + 1; part < part_end(group); part = part_end(part)) {
        if (part->entity->kind != ENTITY_LEAF)
            continue;

        Display display = choice_display(part);
        if (!renderer->is_saved ||
            (display == DISPLAY_AS_HTML && page_is_marked(renderer->page, part, PART_LINKED)))
            show(renderer, part, display);
    }
}

static void enter_multipart(Renderer *renderer, const Part *part)
{
    const Entity *entity = part->entity;
    const Part *last = part;

    for (const Part *child = part + 1; child < part_end(part); child = part_end(child))
        last = child;
    if (last == part) {
        page_note_problem(renderer->page, PROBLEM_NO_PARTS);
        show(renderer, part, DISPLAY_AS_SOURCE);
        return;
    }
    if (span_end(last->entity->body) >= span_end(entity->body) &&
        renderer->page->call->omission == NULL)
        page_note_problem(renderer->page, PROBLEM_CUT_SHORT);
    if (entity_is(entity, "multipart", "alternative"))
        level_of(renderer, part)->chosen = choice_alternative(part, G_MAXUINT);
    else if (entity_is(entity, "multipart", "related"))
        level_of(renderer, part)->chosen = choice_start(part);
}

static void enter_message(Renderer *renderer, const Part *message)
{
    Page *page = renderer->page;

    if (message->parent != NULL) {
        writer_open(page->writer, "article", NULL);
        headers_write(page, message);
        return;
    }
    renderer->is_saved = choice_saved_page(message) != NULL;
    headers_offer_title(page, message);
    if (!renderer->is_saved && !(page->flags & BASEMAIL_PAGE_NO_HEADERS))
        headers_write(page, message);
    if (!page->call->memory->exhausted)
        renderer->intact = renderer->notices = writer_mark(page->writer);
}

static void leave_message(Renderer *renderer, const Part *message)
{
    Page *page = renderer->page;

    if (renderer->is_saved) {
        if (!page->shows_content)
            page_note_problem(page, PROBLEM_BLANK);
        renderer->file_count = files_write_list(page, message, renderer->files);
        return;
    }
    if (files_write_list(page, message, page->writer) == 0 && !page->shows_content &&
        page_has_room(page))
        write_note(page, "This message has no text.");
    if (message->parent != NULL)
        writer_close_line(page->writer, "article");
    page->shows_content = true;
}

static bool enter(Consumer *consumer, const Part *part, G_GNUC_UNUSED const Document *document)
{
    Renderer *renderer = (Renderer *)consumer;
    Page *page = renderer->page;
    const Entity *entity = part->entity;
    const Part *chosen = part->parent != NULL ? level_of(renderer, part->parent)->chosen : NULL;
    Level level = {NULL, page->shows_content};

    if ((chosen != NULL && chosen != part) || !page_has_room(page))
        return false;
    if (entity->parent == NULL)
        page_enter_tree(page, part);
    renderer->levels.length = part->depth * sizeof level;
    BUFFER_PUSH(&renderer->levels, level);
    if (page->call->memory->exhausted)
        return false;

    if (entity->is_message)
        enter_message(renderer, part);
    page->shows_content = false;
    note_wrapping(page, entity);
    if (entity->kind == ENTITY_MULTIPART)
        enter_multipart(renderer, part);
    else if (entity->kind == ENTITY_LEAF)
        show(renderer, part, renderer->is_saved ? DISPLAY_AS_HTML : choice_display(part));
    return true;
}

static void leave(Consumer *consumer, const Part *part)
{
    Renderer *renderer = (Renderer *)consumer;
    Page *page = renderer->page;
    const Entity *entity = part->entity;

    if (entity->descendants > 0 && entity_is(entity, "multipart", "alternative"))
        leave_alternative(renderer, part);
    else if (entity_is(entity, "multipart", "related"))
        leave_related(renderer, part);
    if (entity->is_message)
        leave_message(renderer, part);
    if (entity->is_message && part->parent != NULL)
        page_mark(page, part->parent, PART_SHOWN);
    page->shows_content |= level_of(renderer, part)->had_content;
}

/* A file with no header is shown all the same, as HTML if it starts with a tag. */
static void walk_file(Renderer *renderer, Span input)
{
    Call *call = renderer->page->call;
    const BasemailOptions *given = call->options;

    walk_input(input, &renderer->consumer, call);
    if (renderer->levels.length > 0 || call_has_failed(call) || call->omission != NULL)
        return;

    char html[] = "text/html";
    char text[] = "text/plain";
    BasemailOptions options = *given;

    options.content_type = span_starts(span_trim(span_skip_bom(input)), SPAN("<")) ? html : text;
    call->options = &options;
    walk_input(input, &renderer->consumer, call);
    call->options = given;
}

/* Past a limit the walk stops, and the page is made of what was complete by then. */
static void salvage(Renderer *renderer)
{
    Page *page = renderer->page;
    Call *call = page->call;
    g_autoptr(GError) error = NULL;

    if (call_finish(call, &error))
        return;
    if (!g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT)) {
        call->error = g_steal_pointer(&error);
        return;
    }
    g_clear_error(&call->omission);
    call->omission = g_steal_pointer(&error);
    call->memory->exhausted = false;
    writer_roll_back(page->writer, renderer->intact);
    writer_roll_back(page->fonts, WRITER_START);
    writer_roll_back(renderer->files, WRITER_START);
    page->title.length = 0;
    renderer->file_count = 0;
}

void render_page(Page *page, Span input)
{
    Renderer renderer = {
        .consumer = {.enter = enter, .leave = leave},
        .page = page,
        .levels = buffer_new(page->call->memory),
        .files = writer_new_piece(page->writer),
    };
    Call *call = page->call;

    call->takes_what_fits = true;
    if (input.length > call->options->limits.message_size) {
        call->omission = g_steal_pointer(&call->error);
        input = span_head(input, call->options->limits.message_size);
    }
    walk_file(&renderer, input);
    salvage(&renderer);
    /* The head and the notices are small, and must be written however little memory is left. */
    call->memory->limit = 0;
    writer_lift_limit(page->writer);
    if (writer_is_full(page->writer))
        page_note_problem(page, PROBLEM_FULL);
    if (call->omission != NULL)
        page_note_problem(page, PROBLEM_LIMIT);
    if (renderer.is_saved && renderer.intact.position > 0)
        shell_finish_saved_page(page, renderer.files, renderer.file_count);
    else
        shell_finish_message(page, renderer.notices);
    buffer_clear(&renderer.levels);
    writer_free(renderer.files);
}
