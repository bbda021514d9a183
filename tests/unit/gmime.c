/*
 * gmime PATH: the walker and GMime's parser find the same tree in each message at or under PATH.
 *
 * A tree is compared as text: each entity's depth and type, and a digest of each leaf's body.
 */
#include "mime/header.h"
#include "mime/tree.h"
#include "support/files.h"
#include "support/unit.h"

/* The two disagree on who owns the line end before a boundary that never comes. */
static void add_line(GString *tree, unsigned depth, const char *type, Span body)
{
    g_autofree char *lower = g_ascii_strdown(type, -1);
    Span text = span_trim_end(body);
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)text.data, text.length);

    g_string_append_printf(tree, "  %u %s %zu %s\n", depth, lower, text.length, digest);
}

static void describe_ours(Span message, GString *text)
{
    Memory memory = {0};
    g_auto(Tree) tree = tree_new(&memory);

    assert_int_equal(tree_parse(&tree, message, &(TreeLimits){100, 10000, 16384}), TREE_PARSED);
    for (const Entity *at = tree_root(&tree); at < entity_after(tree_root(&tree)); at++) {
        g_autofree char *type = g_strdup_printf("%.*s/%.*s", (int)at->type.length, at->type.data,
                                                (int)at->subtype.length, at->subtype.data);
        bool container =
            at->kind == ENTITY_MESSAGE || span_equal_nocase(at->type, SPAN("multipart"));

        /* GMime drops the empty part between two boundary lines, which IMAP servers count. */
        if (!at->is_message && span_end(at->body) == at->header.data)
            continue;
        add_line(text, at->depth, type, container ? SPAN("") : at->body);
    }
}

static void describe_object(GMimeObject *object, unsigned depth, GString *text)
{
    g_autofree char *type =
        g_mime_content_type_get_mime_type(g_mime_object_get_content_type(object));
    g_autoptr(GByteArray) body = unit_body(object, false);

    add_line(text, depth, type, (Span){(char *)body->data, body->len});
    if (GMIME_IS_MESSAGE_PART(object) && GMIME_MESSAGE_PART(object)->message != NULL)
        describe_object(GMIME_MESSAGE_PART(object)->message->mime_part, depth + 1, text);
    for (int i = 0;
         GMIME_IS_MULTIPART(object) && i < g_mime_multipart_get_count(GMIME_MULTIPART(object)); i++)
        describe_object(g_mime_multipart_get_part(GMIME_MULTIPART(object), i), depth + 1, text);
}

static void compare(const char *path, Span text, void *disagreements)
{
    /* GMime loses the first header after a BOM, so both start at the header itself. */
    Span message = header_skip_preamble(text);
    g_autoptr(GMimeMessage) parsed = unit_parse(message);
    g_autoptr(GString) ours = g_string_new(NULL);
    g_autoptr(GString) theirs = g_string_new(NULL);

    describe_ours(message, ours);
    if (parsed != NULL)
        describe_object(parsed->mime_part, 0, theirs);
    if (!g_string_equal(ours, theirs)) {
        print_error("%s\nwalker:\n%sGMime:\n%s", path, ours->str, theirs->str);
        ++*(size_t *)disagreements;
    }
}

static void the_trees_agree(void **path)
{
    size_t disagreements = 0;
    size_t files = files_each(*path, compare, &disagreements);

    print_message("%zu files, %zu disagreements\n", files, disagreements);
    assert_true(files > 0 && disagreements == 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(the_trees_agree, argv[argc - 1])};

    g_mime_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
