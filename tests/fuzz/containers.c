/* The input is each kind of container, and the inner layers of winmail.dat, past its checksums. */
#include "formats/container.h"
#include "mime/tree.h"
#include "target.h"

#define SLACK 4096

/* What is unpacked stays in proportion, and its content cannot make parts of its own. */
static void check(ContainerKind kind, Span content)
{
    Memory memory = {0};
    Entity entity = entity_new_bare(content, SPAN("text/plain; name=a.b.p7m"));
    g_auto(Buffer) unpacked = buffer_new(&memory);
    g_auto(Tree) tree = tree_new(&memory);
    FormatOutcome outcome = container_unpack(kind, &entity, content, true, &unpacked);

    g_assert_true(outcome == OUTCOME_DAMAGED || (outcome == OUTCOME_READ) == (unpacked.length > 0));
    g_assert_cmpuint(unpacked.length, <=, 48 * content.length + SLACK);
    if (unpacked.length == 0 || kind == CONTAINER_MESSAGE)
        return;
    g_assert_true(tree_parse(&tree, buffer_span(&unpacked), &(TreeLimits){1, G_MAXINT, 16 << 10}) ==
                  TREE_PARSED);
    for (size_t i = 1; i <= tree_root(&tree)->descendants; i++)
        g_assert_true(tree_root(&tree)[i].encoding == ENCODING_BASE64);
}

static void append_number(Buffer *out, size_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer_append_byte(out, (char)(number >> 8 * i));
}

static void check_attribute(size_t id, Span opening, Span input)
{
    Memory memory = {0};
    g_auto(Buffer) stream = buffer_new(&memory);
    size_t sum = 0;

    buffer_append(&stream, SPAN("\x78\x9F\x3E\x22\1\1\1"));
    append_number(&stream, id, 4);
    append_number(&stream, opening.length + input.length, 4);

    size_t start = stream.length;
    buffer_append(&stream, opening);
    buffer_append(&stream, input);
    for (size_t i = start; i < stream.length; i++)
        sum += (guchar)stream.data[i];
    append_number(&stream, sum, 2);
    check(CONTAINER_TNEF, buffer_span(&stream));
}

static void check_compressed_rtf(Span input)
{
    Memory memory = {0};
    g_auto(Buffer) opening = buffer_new(&memory);
    Span header = SPAN("........LZFu....");

    buffer_append(&opening, SPAN("\1\0\0\0\2\1\x09\x10\1\0\0\0"));
    append_number(&opening, header.length + input.length, 4);
    buffer_append(&opening, header);
    check_attribute(0x9003, buffer_span(&opening), input);
}

void fuzz(Span input)
{
    for (ContainerKind kind = CONTAINER_TNEF; kind <= CONTAINER_UUENCODED; kind++)
        check(kind, input);
    check_attribute(0x9003, SPAN(""), input);
    check_attribute(0x9005, SPAN(""), input);
    check_compressed_rtf(input);
}
