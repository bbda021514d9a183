#include "site/manifest.h"

#include "bytes/search.h"

#define OPENING "basemail site "
#define FORMAT_VERSION "1"

void manifest_init(Manifest *manifest)
{
    *manifest = (Manifest){
        .title = SPAN_INIT(""),
        .letters = g_ptr_array_new_with_free_func(g_free),
        .lists = g_array_new(FALSE, FALSE, sizeof(ListRecord)),
        .file = buffer_new(&manifest->memory),
        .strings = g_string_chunk_new(1 << 18),
    };
}

void manifest_clear(Manifest *manifest)
{
    g_ptr_array_unref(manifest->letters);
    g_array_unref(manifest->lists);
    buffer_clear(&manifest->file);
    g_string_chunk_free(manifest->strings);
}

Span manifest_keep(Manifest *manifest, Span text)
{
    return (Span){g_string_chunk_insert_len(manifest->strings, text.data, (gssize)text.length),
                  text.length};
}

static bool take_number(Span *rest, guint64 *number)
{
    Span digits = take_column(rest);
    guint64 sum = 0;

    for (size_t i = 0; i < digits.length; i++) {
        guint digit = (guint)(digits.data[i] - '0');

        if (digit > 9)
            return false;
        sum = sum * 10 + digit;
    }
    *number = sum;
    return digits.length > 0;
}

static bool read_letter(Manifest *manifest, Span line)
{
    Letter *letter = g_new0(Letter, 1);
    Span names = take_column(&line);
    guint64 is_incomplete = 0;

    g_ptr_array_add(manifest->letters, letter);
    if (names.length == 0 || !identities_are_valid(names) ||
        !take_number(&line, &letter->edition) || !take_number(&line, &letter->frame) ||
        !take_number(&line, &letter->outline) || !take_number(&line, &letter->slot) ||
        !take_number(&line, &is_incomplete) || !facts_take(&letter->facts, &line))
        return false;
    memcpy(&letter->row.name, names.data, sizeof(Identity));
    letter->aliases = span_skip(names, sizeof(Identity));
    letter->is_incomplete = is_incomplete != 0;
    letter->folders = line;
    return true;
}

static bool read_line(Manifest *manifest, Span line)
{
    if (!span_is_ascii(line) && !g_utf8_validate_len(line.data, line.length, NULL))
        return false;

    Span kind = take_column(&line);
    if (span_equal(kind, SPAN("message")))
        return read_letter(manifest, line);
    if (span_equal(kind, SPAN("list"))) {
        ListRecord record = {.path = take_column(&line)};
        bool is_read = take_number(&line, &record.signature);

        g_array_append_val(manifest->lists, record);
        return is_read;
    }
    if (span_equal(kind, SPAN("site"))) {
        manifest->title = take_column(&line);
        return take_number(&line, &manifest->edition);
    }
    return kind.length == 0 && line.length == 0;
}

bool manifest_read(Manifest *manifest, const SiteFolder *folder, GError **error)
{
    if (!site_folder_read(folder, MANIFEST_PATH, &manifest->file, error))
        return false;

    g_autofree char *path = g_build_filename(folder->path, MANIFEST_PATH, NULL);
    Span rest = span_trim(span_skip_bom(buffer_span(&manifest->file)));
    Span line = span_chomp(span_take_line(&rest));
    bool is_whole = span_equal(line, SPAN(OPENING FORMAT_VERSION));
    size_t number = 1;

    if (!is_whole && span_starts(line, SPAN(OPENING)))
        return fail(error, IO_ERROR_CANNOT_CREATE, path,
                    "is from a later release of basemail; update the site with that");
    for (; is_whole && rest.length > 0; number++) {
        line = span_chomp(span_take_line(&rest));
        if (rest.length == 0 && span_equal(line, SPAN("end")))
            return true;
        is_whole = read_line(manifest, line);
    }

    g_autofree char *why = g_strdup_printf(
        "is damaged at line %zu; restore it, or make the site anew in another folder", number);
    return fail(error, IO_ERROR_DATA, path, why);
}

static void append_column(Buffer *out, Span text)
{
    buffer_append(out, text);
    buffer_append_byte(out, '\t');
}

static void append_number(Buffer *out, guint64 number, char after)
{
    buffer_append_number(out, number);
    buffer_append_byte(out, after);
}

static void append_letter(Buffer *out, const Letter *letter)
{
    append_column(out, SPAN("message"));
    buffer_append(out, identity_span(&letter->row.name));
    append_column(out, letter->aliases);
    append_number(out, letter->edition, '\t');
    append_number(out, letter->frame, '\t');
    append_number(out, letter->outline, '\t');
    append_number(out, letter->slot, '\t');
    append_number(out, letter->is_incomplete ? 1 : 0, '\t');
    buffer_append(out, facts_text(&letter->facts));
    buffer_append(out, letter->folders);
    buffer_append_byte(out, '\n');
}

bool manifest_write(const Manifest *manifest, const SiteFolder *folder, GError **error)
{
    g_auto(SiteFile) file;

    if (!site_file_open(&file, folder, MANIFEST_PATH, error))
        return false;

    g_auto(Buffer) lines = buffer_new(&file.output.memory);
    buffer_append(&lines, SPAN(OPENING FORMAT_VERSION "\nsite\t"));
    append_column(&lines, manifest->title);
    append_number(&lines, manifest->edition, '\n');
    for (guint i = 0; i < manifest->lists->len; i++) {
        const ListRecord *record = &g_array_index(manifest->lists, ListRecord, i);

        append_column(&lines, SPAN("list"));
        append_column(&lines, record->path);
        append_number(&lines, record->signature, '\n');
    }
    for (guint i = 0; i < manifest->letters->len; i++) {
        append_letter(&lines, manifest->letters->pdata[i]);
        output_write(&file.output, buffer_span(&lines));
        lines.length = 0;
    }
    buffer_append(&lines, SPAN("end\n"));
    output_write(&file.output, buffer_span(&lines));
    return site_file_commit(&file, true, error);
}
