#include "site/intake.h"

#include "convert/convert.h"
#include "mailbox/as-sent.h"

typedef struct {
    Update *update;
    Archive archive;
    GHashTable
        *added; /* as Update.known, which other threads are reading, for what this run adds */
    guint known_count;
    Output spool;
    Buffer scratch;
} Intake;

/* What has been found out about one copy of a message. The text of its report is its page. */
typedef struct {
    Filing filing;
    Span folders;
    Identity of_copy;
    Letter *letter; /* if the manifest has it */

    /* Only if it has been made into a page: */
    Identity of_message;
    guint64 outline;
    bool is_incomplete;
    Span facts;

    char text[]; /* for the spans */
} Sighting;

/* A bare document has no header, whatever its first lines look like. */
static Layout lay_out(const Run *run, const Message *message, Span text)
{
    Span nothing = span_head(text, 0);

    return message->options == run->options ? layout_of(text)
                                            : (Layout){nothing, nothing, nothing, text};
}

/* A message is known by what a default conversion makes of it, which a second one leaves alone. */
static bool identify(const Run *run, const Message *message, Sighting *sighting, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, message->bytes, NULL, NULL, &failure);
    g_auto(Buffer) converted = buffer_new(message->out->memory);
    Span piece;

    sighting->of_message = sighting->of_copy;
    if (g_error_matches(failure, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY))
        return fail_with(error, &failure);
    if (result == NULL || !basemail_result_is_changed(result))
        return true;
    for (size_t i = 0; (piece.data = basemail_result_get_piece(result, i, &piece.length)) != NULL;
         i++)
        buffer_append(&converted, piece);

    Layout layout = lay_out(run, message, buffer_span(&converted));
    sighting->of_message = identity_of_copy(&layout, converted.memory);
    return true;
}

static bool make_page(const Update *update, Message *message, const Layout *layout,
                      Sighting *sighting, Buffer *facts, GError **error)
{
    g_autofree char *omissions = NULL;

    if (sighting->letter != NULL)
        sighting->of_message = sighting->letter->row.name;
    else if (!identify(update->run, message, sighting, error))
        return false;

    g_autoptr(GBytes) page =
        basemail_render_page(message->options, message->bytes,
                             update->options->flags | BASEMAIL_PAGE_BOXED, &omissions, error);
    if (page == NULL)
        return false;
    if (omissions != NULL)
        run_notice(update->run, NOTICE_WARNINGS, "%s: message %" G_GUINT64_FORMAT ": %s",
                   message->path, message->number, omissions);
    buffer_append(message->out, span_of_bytes(page));
    sighting->is_incomplete = omissions != NULL;
    sighting->outline = identity_outline(layout, facts->memory);
    facts_append(message, layout, &sighting->of_message, facts);
    return true;
}

/* A conversion or its undoing also calls for a new page, so the form of the message counts. */
static guint64 edition_of(const Update *update, const Sighting *sighting)
{
    return signature_add(update->edition, identity_span(&sighting->of_copy));
}

static bool has_current_page(const Update *update, const Sighting *sighting)
{
    const Letter *letter = sighting->letter;

    return letter != NULL && letter->has_file && letter->edition == edition_of(update, sighting) &&
           !update->was_unfinished;
}

static bool look_at(Message *message, void *data, GError **error)
{
    const Intake *intake = data;
    const Update *update = intake->update;
    g_autoptr(GBytes) bytes =
        message_as_sent(message->bytes, message->path, message->in_mbox, error);
    g_auto(Buffer) text = buffer_new(message->out->memory);
    Message sent = *message;

    if (bytes == NULL)
        return false;
    sent.bytes = bytes;
    sent.text = span_of_bytes(bytes);

    Layout layout = lay_out(update->run, message, sent.text);
    Sighting sighting = {.filing = filing_read(&intake->archive, &sent, &layout, &text)};
    size_t folders_length = text.length;

    sighting.filing.is_unwanted &= !update->options->takes_unwanted;
    if (!sighting.filing.is_unwanted) {
        sighting.of_copy = identity_of_copy(&layout, text.memory);
        sighting.letter = g_hash_table_lookup(update->known, &sighting.of_copy);
        if (!has_current_page(update, &sighting) &&
            !make_page(update, &sent, &layout, &sighting, &text, error))
            return false;
    }

    Sighting *value = message->value = g_malloc(sizeof sighting + text.length);
    *value = sighting;
    memcpy(value->text, buffer_span(&text).data, text.length);
    value->folders = (Span){value->text, folders_length};
    value->facts = (Span){value->text + folders_length, text.length - folders_length};
    return true;
}

static void add_aliases(Intake *intake, Letter *letter, Span more)
{
    intake->scratch.length = 0;
    buffer_append(&intake->scratch, letter->aliases);
    buffer_append(&intake->scratch, more);
    letter->aliases = manifest_keep(&intake->update->manifest, buffer_span(&intake->scratch));
    intake->update->has_news = true;
}

static Letter *look_up(const Intake *intake, const Identity *identity)
{
    Letter *letter = g_hash_table_lookup(intake->update->known, identity);

    return letter != NULL ? letter : g_hash_table_lookup(intake->added, identity);
}

/* The letter of a copy that the manifest did not have. */
static Letter *find_letter(Intake *intake, const Sighting *sighting)
{
    Letter *letter = look_up(intake, &sighting->of_copy);

    if (letter != NULL)
        return letter;
    letter = look_up(intake, &sighting->of_message);
    if (letter == NULL) {
        letter = g_new(Letter, 1);
        *letter =
            (Letter){.row.name = sighting->of_message, .aliases = SPAN(""), .folders = SPAN("")};
        g_ptr_array_add(intake->update->manifest.letters, letter);
    }
    if (identity_compare(&sighting->of_copy, &sighting->of_message) != 0)
        add_aliases(intake, letter, identity_span(&sighting->of_copy));
    letter_enter(letter, intake->added);
    return letter;
}

static void take_page(Intake *intake, Letter *letter, const Sighting *sighting, Span page)
{
    Span facts = manifest_keep(&intake->update->manifest, sighting->facts);

    facts_take(&letter->facts, &facts);
    letter->outline = sighting->outline;
    letter->is_incomplete = sighting->is_incomplete;
    letter->spool_edition = edition_of(intake->update, sighting);
    letter->spool_offset = intake->spool.size;
    letter->spool_length = page.length;
    output_write(&intake->spool, page);
}

/* The folders that it was in before count no longer, once it has been seen anywhere. */
static void file_letter(Intake *intake, Letter *letter, const Sighting *sighting)
{
    Span folders = sighting->folders;

    if (letter->is_in_source) {
        intake->scratch.length = 0;
        buffer_append(&intake->scratch, letter->folders);
        folders_merge(&intake->scratch, folders);
        folders = buffer_span(&intake->scratch);
    } else {
        intake->update->has_news |= letter->slot != sighting->filing.slot;
        letter->slot = sighting->filing.slot;
    }
    if (!span_equal(letter->folders, folders))
        letter->folders = manifest_keep(&intake->update->manifest, folders);
    letter->is_in_source = true;
}

static bool record(const Report *report, G_GNUC_UNUSED Output *output, void *data, GError **error)
{
    Intake *intake = data;
    const Sighting *sighting = report->value;

    if (sighting->filing.is_unwanted) {
        intake->update->counts->left_out++;
        return true;
    }

    Letter *letter = sighting->letter != NULL ? sighting->letter : find_letter(intake, sighting);
    /* The first copy decides what the page shows. */
    if (report->text.length > 0 && !letter->is_in_source)
        take_page(intake, letter, sighting, report->text);
    if (letter->is_incomplete)
        run_add(intake->update->run, &(Totals){.incomplete = 1});
    file_letter(intake, letter, sighting);
    return output_check(&intake->spool, error);
}

static guint hash_origin(const void *letter)
{
    return (guint)((const Letter *)letter)->outline;
}

static gboolean have_same_origin(const void *left_letter, const void *right_letter)
{
    const Letter *left = left_letter;
    const Letter *right = right_letter;

    return left->outline == right->outline && left->slot == right->slot;
}

/*
 * A conversion with options such as --map gives a message other URLs, and so another identity. Such
 * a message keeps its page. It is told from a forgery by having taken the old one's place.
 */
static void find_successors(Intake *intake)
{
    const GPtrArray *letters = intake->update->manifest.letters;
    g_autoptr(GHashTable) gone = g_hash_table_new(hash_origin, have_same_origin);

    for (guint i = 0; i < letters->len; i++) {
        Letter *letter = letters->pdata[i];
        Letter *old = i >= intake->known_count ? g_hash_table_lookup(gone, letter) : NULL;

        if (!letter->is_in_source && letter->outline != 0)
            g_hash_table_add(gone, letter);
        if (old == NULL)
            continue;
        g_hash_table_remove(gone, old);
        add_aliases(intake, old, identity_span(&letter->row.name));
        add_aliases(intake, old, letter->aliases);

        Letter successor = *letter;
        successor.row = old->row;
        successor.aliases = old->aliases;
        successor.has_file = old->has_file;
        *old = successor;
        letter->is_in_source = false;
    }
}

static bool may_prune(const Update *update)
{
    const Totals *totals = &update->run->totals;
    bool has_read_all = totals->failed_files + totals->foreign_files + totals->refused == 0;

    if (update->options->prunes && !has_read_all)
        run_notice(update->run, NOTICE_ERRORS, "%s: not pruned, since some mail could not be read",
                   update->folder.path);
    return update->options->prunes && has_read_all;
}

/* Drops the letters that have no mail, if they have no page either or are to be pruned. */
static void settle_letters(Update *update)
{
    GPtrArray *letters = update->manifest.letters;
    SiteCounts *counts = update->counts;
    bool prunes = may_prune(update);

    update->removes_strays = prunes || update->was_unfinished;
    for (guint i = 0; i < letters->len; i++) {
        Letter *letter = g_steal_pointer(&letters->pdata[i]);

        if (letter->is_in_source || (letter->has_file && !prunes)) {
            letters->pdata[counts->pages++] = letter;
            counts->kept += letter->is_in_source ? 0 : 1;
            counts->added += letter->has_file ? 0 : 1;
            letter->edition = letter->spool_length > 0 ? letter->spool_edition : letter->edition;
            continue;
        }
        if (letter->has_file) {
            g_hash_table_add(update->other_files,
                             g_strdup(path_of_message(&letter->row.name).text));
            counts->pruned++;
        }
        update->has_news = true;
        g_free(letter);
    }
    g_ptr_array_set_size(letters, (int)counts->pages);
    if (counts->kept > 0 && update->manifest.edition != update->edition)
        run_notice(update->run, NOTICE_WARNINGS,
                   "%s: pages whose mail has left the source cannot be made anew, and stay as "
                   "earlier options made them",
                   update->folder.path);
}

bool intake_read(Update *update, GError **error)
{
    Run *run = update->run;
    Manifest *manifest = &update->manifest;
    Intake intake = {
        .update = update, .added = identity_table_new(), .known_count = manifest->letters->len};

    archive_init(&intake.archive, update->source);
    output_init(&intake.spool, update->spool, update->folder.path);
    intake.scratch = buffer_new(&intake.spool.memory);
    if (manifest->title.length == 0)
        manifest->title = manifest_keep(manifest, span_of_string(intake.archive.name));
    run->task = (Task){.work = look_at, .finish = record, .free_value = g_free, .data = &intake};

    bool is_read = mail_read(run, update->source, NULL, error);
    if (is_read)
        find_successors(&intake);
    is_read = is_read && output_flush(&intake.spool, error) &&
              /* In a tree, a failure may end the run and be reported as that of a file. */
              ((!run->is_over && !run->interrupted) ||
               fail(error, IO_ERROR_WRITE, update->folder.path, "left as it was"));
    if (is_read)
        settle_letters(update);
    g_hash_table_unref(intake.added);
    buffer_clear(&intake.scratch);
    output_clear(&intake.spool);
    archive_clear(&intake.archive);
    return is_read;
}
