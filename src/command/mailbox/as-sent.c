#include "mailbox/as-sent.h"

#include "io/directory.h"
#include "io/input.h"
#include "mime/base64.h"
#include "mime/header.h"
#include "mime/tree.h"

#include <fcntl.h>

#define PARTIAL_SUFFIX SPAN(".partial.emlx")
#define APPLE_LENGTH SPAN("x-apple-content-length")
/* In base64, so much still leaves room within the library's limit on a message. */
#define MOST_RESTORED ((size_t)512 << 20)

/* A copy of a message that is begun only once something differs. */
typedef struct {
    Span rest; /* of the stored message */
    Buffer out;
} Copy;

static void replace(Copy *copy, Span old)
{
    buffer_append(&copy->out, span_between(copy->rest.data, old.data));
    copy->rest = span_between(span_end(old), span_end(copy->rest));
}

static void unquote_from_lines(Copy *copy)
{
    const char *start = copy->rest.data;
    const char *end = span_end(copy->rest);

    for (const char *at = start; (at = search_text(at, end, SPAN(">From "))) < end; at++) {
        const char *line = at;

        while (line > start && line[-1] == '>')
            line--;
        if (line > start && line[-1] == '\n')
            replace(copy, (Span){at, 1});
    }
}

/* The one file in the folder @name. The Finder leaves hidden ones there too. */
static int open_only_file(int parent, const char *name)
{
    g_auto(Descriptor) folder = open_directory(parent, name);
    const char *found = NULL;

    if (folder < 0)
        return -1;

    g_auto(Directory) listing;
    if (!directory_open(&listing, folder, name, NULL) || !directory_read(&listing, NULL))
        return -1;
    for (size_t i = 0; i < listing.count; i++) {
        const DirectoryEntry *entry = listing.entries[i];

        if (strcmp(entry->name, ".DS_Store") == 0 || g_str_has_prefix(entry->name, "._"))
            continue;
        if (found != NULL || entry->type != DT_REG)
            return -1;
        found = entry->name;
    }
    return found != NULL ? openat(folder, found, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                         : -1;
}

/* A part whose file cannot be had stays as it is, and its page then says that it is absent. */
static void restore_part(Copy *copy, const Entity *part, int attachments, const char *number)
{
    g_auto(Descriptor) fd = open_only_file(attachments, number);
    g_autoptr(Input) input = fd >= 0 ? input_new(fd, number, NULL) : NULL;

    if (input == NULL || copy->out.length + input_remaining(input) > MOST_RESTORED ||
        !input_fill(input, input_remaining(input), NULL))
        return;
    replace(copy, span_between(part->header.data, span_end(part->body)));
    buffer_append(&copy->out, SPAN("Content-Transfer-Encoding: base64\n"));
    for (size_t i = 0; i < part->field_count; i++) {
        Span field = entity_field_at(part, i);

        if (!field_is(field, APPLE_LENGTH) && !field_is(field, SPAN("content-transfer-encoding"))) {
            buffer_append(&copy->out, span_chomp(field));
            buffer_append_byte(&copy->out, '\n');
        }
    }
    buffer_append_byte(&copy->out, '\n');
    base64_append(&copy->out, input_peek(input));
    buffer_append_byte(&copy->out, '\n');
}

/* Each file is in a folder that has the IMAP number of its part. */
static void restore_parts(Copy *copy, const Entity *entity, int attachments, const char *outer,
                          unsigned position)
{
    g_autofree char *number =
        entity->is_message && entity->kind == ENTITY_MULTIPART
            ? g_strdup(outer)
            : g_strdup_printf("%s%s%u", outer, *outer != '\0' ? "." : "", position);

    if (entity_find_field(entity, APPLE_LENGTH).length > 0 && span_trim(entity->body).length == 0) {
        restore_part(copy, entity, attachments, number);
        return;
    }
    position = 0;
    for (const Entity *child = entity + 1; child < entity_after(entity);
         child = entity_after(child))
        restore_parts(copy, child, attachments, number, ++position);
}

/* The files of "Messages/7.partial.emlx" are in "Attachments/7". No link is followed there. */
static void restore_attachments(Copy *copy, const char *path)
{
    g_autofree char *messages = g_path_get_dirname(path);
    g_autofree char *top = g_build_filename(messages, "..", "Attachments", NULL);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(Descriptor) all = open_directory(AT_FDCWD, top);
    g_auto(Tree) tree = tree_new(copy->out.memory);
    TreeLimits limits = {100, 10000, 16 << 10};

    name[strcspn(name, ".")] = '\0';

    g_auto(Descriptor) attachments = all >= 0 ? open_directory(all, name) : -1;
    if (attachments >= 0 &&
        tree_parse(&tree, header_skip_preamble(copy->rest), &limits) == TREE_PARSED)
        restore_parts(copy, tree_root(&tree), attachments, "", 1);
}

GBytes *message_as_sent(GBytes *stored, const char *path, bool in_mbox, GError **error)
{
    Span name = span_of_string(path);
    Memory memory = {0};
    Copy copy = {span_of_bytes(stored), buffer_new(&memory)};

    if (in_mbox)
        unquote_from_lines(&copy);
    else if (span_equal_nocase(
                 span_skip(name, name.length - MIN(name.length, PARTIAL_SUFFIX.length)),
                 PARTIAL_SUFFIX))
        restore_attachments(&copy, path);
    if (copy.out.length > 0)
        buffer_append(&copy.out, copy.rest);
    if (memory.exhausted) {
        buffer_clear(&copy.out);
        fail_memory(error, path);
        return NULL;
    }
    return copy.out.length > 0 ? g_bytes_new_take(copy.out.data, copy.out.length)
                               : g_bytes_ref(stored);
}
