#include "site/filing.h"

#include "mailbox/maildir.h"
#include "mailbox/named-path.h"
#include "mime/encoded-words.h"
#include "mime/field.h"
#include "site/facts.h"

#include <stdlib.h>

#define MOST_LABELS 50
#define LONGEST_LABELS 8000

/* In nsMsgMessageFlags.idl and camel-message-info.h. */
#define MOZILLA_EXPUNGED 0x8
#define MOZILLA_IMAP_DELETED 0x200000
#define EVOLUTION_DELETED 0x2

static bool is_one_of(Span name, const char *const *names)
{
    for (; *names != NULL; names++) {
        if (span_equal_nocase(name, span_of_string(*names)))
            return true;
    }
    return false;
}

static bool is_bin(Span name)
{
    static const char *const names[] = {"trash", "deleted items", "deleted messages", "spam",
                                        "junk",  "junk e-mail",   "junk email",       NULL};

    return is_one_of(name, names);
}

static Span last_name(Span path)
{
    const char *slash = memrchr(path.data, '/', path.length);

    return slash != NULL ? span_between(slash + 1, span_end(path)) : path;
}

static Span without_last_name(Span path)
{
    return span_head(path, path.length - MIN(path.length, last_name(path).length + 1));
}

static bool is_maildir_part(Span name)
{
    return span_equal(name, SPAN("cur")) || span_equal(name, SPAN("new"));
}

bool folders_hold_sent_mail(Span folders)
{
    static const char *const names[] = {"sent",      "sent items", "sent mail", "sent messages",
                                        "sent-mail", "outbox",     NULL};

    while (folders.length > 0) {
        if (is_one_of(last_name(take_column(&folders)), names))
            return true;
    }
    return false;
}

void folders_merge(Buffer *folders, Span more)
{
    while (more.length > 0) {
        Span name = take_column(&more);
        bool is_new = name.length > 0;

        for (Span rest = buffer_span(folders); is_new && rest.length > 0;)
            is_new = !span_equal(take_column(&rest), name);
        if (is_new) {
            buffer_append(folders, name);
            buffer_append_byte(folders, '\t');
        }
    }
}

/* A file's or directory's @name without what only says how the mail is stored. */
static Span without_suffixes(Span name)
{
    for (const char *dot;
         (dot = memrchr(name.data, '.', name.length)) != NULL && dot > name.data;) {
        if (!span_in_list_nocase(span_between(dot + 1, span_end(name)),
                                 "gz bz2 xz zst mbox mbx sbd"))
            break;
        name = span_between(name.data, dot);
    }
    return name;
}

/* IMAP servers store names in the modified UTF-7 of RFC 3501. */
static void append_file_name(Span name, Buffer *out)
{
    g_autofree char *decoded =
        span_has(name, '&')
            ? g_convert(name.data, (gssize)name.length, "UTF-8", "UTF-7-IMAP", NULL, NULL, NULL)
            : NULL;

    if (decoded == NULL || !span_has(name, '-')) {
        g_free(decoded);
        decoded = g_utf8_make_valid(name.data, (gssize)name.length);
    }
    facts_append_line(span_of_string(decoded), out);
}

void archive_init(Archive *archive, const char *path)
{
    Memory memory = {0};
    g_auto(Buffer) shown = buffer_new(&memory);

    archive->given = path != NULL ? path_trim(path) : NULL;
    archive->real = path != NULL ? realpath(path, NULL) : NULL;

    Span whole = span_of_string(archive->real != NULL ? archive->real : "Mail");
    if (is_maildir_part(last_name(whole)) || span_equal(last_name(whole), SPAN("mbox")))
        whole = without_last_name(whole);

    Span name = without_suffixes(last_name(whole));
    append_file_name(span_skip(name, span_starts(name, SPAN(".")) ? 1 : 0), &shown);
    archive->name = g_strdup(buffer_string(&shown));
}

void archive_clear(Archive *archive)
{
    g_free(archive->given);
    free(archive->real);
    g_free(archive->name);
}

/* What follows the archive's own path in @path. */
static Span path_within(const Archive *archive, const char *path)
{
    const char *const tops[] = {archive->real, archive->given};

    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
        if (tops[i] != NULL && g_str_has_prefix(path, tops[i]) && path[strlen(tops[i])] == '/')
            return span_of_string(path + strlen(tops[i]) + 1);
    }
    return SPAN("");
}

/*
 * Appends the folder that is kept at @path in the archive. Maildir++ names A/B ".A.B", and Apple
 * Mail has directories of its own inside "A.mbox". True if it is for deleted mail or spam, or
 * inside such.
 */
static bool append_folder(Span path, Buffer *out)
{
    size_t start = out->length;
    bool is_unwanted = false;
    bool is_apple = false;

    while (path.length > 0) {
        Span whole = span_between(path.data, search_byte(path.data, span_end(path), '/'));
        bool is_dotted = span_starts(whole, SPAN("."));

        path = span_skip(path, whole.length + 1);
        if (is_apple && !span_ends(whole, SPAN(".mbox")))
            continue;
        is_apple = span_ends(whole, SPAN(".mbox"));
        for (Span rest = span_skip(without_suffixes(whole), is_dotted ? 1 : 0); rest.length > 0;) {
            Span name = is_dotted
                            ? span_between(rest.data, search_byte(rest.data, span_end(rest), '.'))
                            : rest;

            if (out->length > start)
                buffer_append_byte(out, '/');
            append_file_name(name, out);
            is_unwanted |= is_bin(name);
            rest = span_skip(rest, name.length + 1);
        }
    }
    return is_unwanted;
}

/* A file of one message may keep its separator line, and is then no folder for all that. */
static bool is_folder_file(const Message *message, Span name)
{
    Span suffix = span_skip(name, name.length - MIN(name.length, strlen(".eml")));
    bool is_numbered =
        name.length > 0 && g_ascii_isdigit(*name.data) && !span_has_text(name, SPAN(".mbox"));

    return message->in_mbox &&
           !(message->is_only_one && (is_numbered || span_equal_nocase(suffix, SPAN(".eml"))));
}

static Filing read_path(const Archive *archive, const Message *message, Buffer *folders)
{
    Span whole = span_of_string(message->path);
    Span file = last_name(whole);
    Span path = path_within(archive, message->path);
    bool is_folder = is_folder_file(message, file);
    bool is_alone = archive->real == NULL || (path.length == 0 && !is_folder);
    bool in_maildir = !is_folder && is_maildir_part(last_name(without_last_name(whole)));
    /* A conversion changes the sizes in a Maildir's names, and a client the flags. */
    Span stem = span_between(file.data, search_any(file.data, span_end(file), ",:;!+"));

    if (!is_folder)
        path = without_last_name(in_maildir ? without_last_name(path) : path);

    bool is_unwanted = append_folder(path, folders) ||
                       (in_maildir && strchr(maildir_flags(file.data), 'T') != NULL);
    if (path.length == 0 && !is_alone)
        buffer_append(folders, span_of_string(g_ascii_strcasecmp(archive->name, "maildir") == 0
                                                  ? "Inbox"
                                                  : archive->name));
    if (folders->length > 0)
        buffer_append_byte(folders, '\t');
    return (Filing){is_unwanted, signature_add(0, stem)};
}

/* Merges the labels in the @value of Google Takeout's field. True if one is for unwanted mail. */
static bool read_labels(Span value, Buffer *folders)
{
    static const char *const states[] = {"opened", "unread", NULL};
    g_auto(Buffer) text = buffer_new(folders->memory);
    g_auto(Buffer) label = buffer_new(folders->memory);
    bool is_unwanted = false;

    words_decode_text(span_head(value, LONGEST_LABELS), &text);

    Span rest = span_trim(buffer_span(&text));
    for (size_t count = 0; rest.length > 0 && count < MOST_LABELS; count++) {
        bool is_quoted = span_starts(rest, SPAN("\""));
        const char *start = rest.data + (is_quoted ? 1 : 0);
        Span name = span_between(start, search_byte(start, span_end(rest), is_quoted ? '"' : ','));

        label.length = 0;
        facts_append_line(name, &label);
        is_unwanted |= is_bin(buffer_span(&label));
        if (!is_one_of(buffer_span(&label), states))
            folders_merge(folders, buffer_span(&label));
        rest = span_between(search_byte(span_end(name), span_end(rest), ','), span_end(rest));
        rest = span_trim(span_skip(rest, 1));
    }
    return is_unwanted;
}

static bool has_bit(Span hexadecimal, guint32 bit)
{
    guint32 bits = 0;

    for (size_t i = 0; i < hexadecimal.length && g_ascii_isxdigit(hexadecimal.data[i]); i++)
        bits = bits << 4 | (guint32)g_ascii_xdigit_value(hexadecimal.data[i]);
    return (bits & bit) != 0;
}

static bool has_junk_keyword(Span value)
{
    while (value.length > 0) {
        Span word = span_between(value.data, search_any(value.data, span_end(value), " ,\t\r\n"));

        if (is_one_of(word, (const char *const[]){"junk", "$junk", NULL}))
            return true;
        value = span_skip(value, word.length + 1);
    }
    return false;
}

static bool marks_as_unwanted(Span field, Span header)
{
    Span value = field_value(field);

    if (field_is(field, SPAN("x-mozilla-status")))
        return has_bit(value, MOZILLA_EXPUNGED);
    if (field_is(field, SPAN("x-mozilla-status2")))
        return has_bit(value, MOZILLA_IMAP_DELETED);
    if (field_is(field, SPAN("x-evolution")))
        return has_bit(
            span_skip(span_between(search_byte(value.data, span_end(value), '-'), span_end(value)),
                      1),
            EVOLUTION_DELETED);
    if (field_is(field, SPAN("x-status")))
        return span_has(value, 'D');
    if (field_is(field, SPAN("x-keywords")) || field_is(field, SPAN("x-mozilla-keys")))
        return has_junk_keyword(value);
    if (field_is(field, SPAN("x-spam-flag")) || field_is(field, SPAN("x-spam-status")))
        return span_starts_nocase(value, SPAN("yes"));
    return (field_is(field, SPAN("x-imap")) || field_is(field, SPAN("x-imapbase"))) &&
           span_has_text(header, SPAN("FOLDER INTERNAL DATA"));
}

Filing filing_read(const Archive *archive, const Message *message, const Layout *layout,
                   Buffer *folders)
{
    Filing filing = read_path(archive, message, folders);
    bool has_labels = false;

    if (message->in_mbox)
        filing.slot = signature_add(0, span_trim(span_skip_bom(layout->preamble)));
    for (Span rest = layout->header; rest.length > 0;) {
        Span field = layout_take_field(&rest);

        /* Takeout puts its field first, so any other is the sender's. */
        if (!has_labels && field_is(field, SPAN("x-gmail-labels"))) {
            has_labels = true;
            filing.is_unwanted |= read_labels(field_value(field), folders);
        } else if (span_starts_nocase(field, SPAN("x-"))) {
            filing.is_unwanted |= marks_as_unwanted(field, layout->header);
        }
    }
    return filing;
}
