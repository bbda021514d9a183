/* The input is a body in each encoding. Edits put back under it must decode as they were meant. */
#include "mime/body.h"
#include "mime/tree.h"
#include "target.h"

static void make_edits(Span content, Edits *edits)
{
    for (size_t i = 0; i < content.length; i++) {
        /* As in real use, what is inserted starts with a letter and follows none. */
        if (byte_is_one_of(content.data[i], "</") &&
            (i == 0 || !g_ascii_isalnum(content.data[i - 1]))) {
            buffer_append(&edits->text, SPAN("feed://example.org/a=b/From-here-to-a-full-line/"));
            edits_commit(edits, (Span){content.data + i, content.data[i] == '/' ? 1 : 0});
        }
    }
}

static Entity entity_of(Span text, Encoding encoding)
{
    Entity entity = entity_new_bare(text, SPAN("text/plain"));

    entity.encoding = encoding;
    return entity;
}

static void check_encoding(Span text, Encoding encoding)
{
    Memory memory = {0};
    Entity entity = entity_of(text, encoding);
    g_auto(Edits) edits = edits_new(&memory);
    g_auto(Edits) encoded_edits = edits_new(&memory);
    g_auto(Buffer) expected = buffer_new(&memory);
    g_auto(Buffer) encoded = buffer_new(&memory);
    Body body;

    body_decode(&body, &entity, &memory);
    make_edits(body.content, &edits);

    Splice content = splice_from(body.content, &edits, 0);
    splice_append(&content, &expected);
    if (!body.doubtful && body_apply_edits(&body, &edits, &encoded_edits)) {
        Splice source = splice_from(text, &encoded_edits, 0);

        splice_append(&source, &encoded);
        body_clear(&body);
        entity = entity_of(buffer_span(&encoded), encoding);
        body_decode(&body, &entity, &memory);
        g_assert_true(span_equal(body.content, buffer_span(&expected)));
    }
    body_clear(&body);
}

void fuzz(Span input)
{
    check_encoding(input, ENCODING_QUOTED_PRINTABLE);
    check_encoding(input, ENCODING_BASE64);
}
