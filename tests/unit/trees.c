/*
 * Seeded MIME trees with bases, encodings, charsets and line ends. As it writes a tree, the
 * generator works out what each leaf must say afterwards; GMime then decodes the real output.
 */
#include "support/model.h"
#include "support/promises.h"
#include "support/unit.h"

#define ROUNDS 1500
#define PICK(list) (list)[g_rand_int_range(maker->dice, 0, G_N_ELEMENTS(list))]

typedef struct {
    const char *url; /* or NULL */
    BasemailRules rules;
} ModelBase;

typedef struct {
    GRand *dice;
    const char *line_end;
    GStringChunk *strings;
    GString *message;
    GPtrArray *leaves; /* of GBytes: the decoded content to expect */
} Maker;

static const char *const bases[] = {"http://a/b/c/d;p?q#f", "https://example.org", "ftp://f/x=1/y/",
                                    "http://a/long/long/long/long/long/path/"};
static const char *const references[] = {"g",  "../g",   "../../../g", "./x/../y?a=b",
                                         ";x", "?y",     "/./g",       "//h/g",
                                         "..", "http:g", "g#s",        "http://z/../g"};
static const char *const prose[] = {"", " \346\227\245\346\234\254\350\241\250 ", " From me = you ",
                                    " a few more words, to move the link towards the margin "};
static const char *const charsets[] = {"utf-8", "iso-2022-jp", "shift_jis", "euc-jp", "utf-16le"};

static bool chance(Maker *maker, int one_in)
{
    return g_rand_int_range(maker->dice, 0, one_in) == 0;
}

static void add_line(Maker *maker, const char *name, const char *value)
{
    g_string_append_printf(maker->message, "%s%s%s", name, value, maker->line_end);
}

static const char *resolve(Maker *maker, ModelBase base, const char *reference)
{
    if (base.url == NULL)
        return reference;

    g_autofree char *url = model_resolve(base.url, reference, base.rules);
    return g_string_chunk_insert(maker->strings, url);
}

/* The headers go from the weakest to the strongest, so each simply replaces the base. */
static ModelBase add_bases(Maker *maker, ModelBase base)
{
    if (chance(maker, 4)) {
        const char *location = chance(maker, 2) ? "in/here" : PICK(bases);

        add_line(maker, "Content-Location: ", location);
        if (base.url != NULL || strchr(location, ':') != NULL)
            base = (ModelBase){resolve(maker, base, location), BASEMAIL_RULES_RFC3986};
    }
    if (chance(maker, 5)) {
        base = (ModelBase){PICK(bases), BASEMAIL_RULES_RFC3986};
        add_line(maker, "content-base: ", base.url);
    }
    if (chance(maker, 4)) {
        base = (ModelBase){PICK(bases), BASEMAIL_RULES_RFC1808};
        add_line(maker, "Base: <URL:", "");
        g_string_append_printf(maker->message, "\t%s>%s", base.url, maker->line_end);
    }
    return base;
}

/* Writes the same text twice: as it is sent, and as it must become. */
static void write_text(Maker *maker, ModelBase base, bool html, GString *texts[2])
{
    static const char *const places[][2] = {
        {"<URL:", ">"}, {"<a href=\"", "\">"}, {"<img src=", ">"}, {"<p style='x:url(", ")'>"}};

    if (html && chance(maker, 4)) {
        base = (ModelBase){PICK(bases), BASEMAIL_RULES_RFC3986};
        for (size_t side = 0; side < 2; side++)
            g_string_append_printf(texts[side], "<base href=\"%s\">", base.url);
    }
    while (!chance(maker, 5)) {
        const char *const *place = places[html ? g_rand_int_range(maker->dice, 1, 4) : 0];
        const char *reference = PICK(references);
        const char *before = PICK(prose);
        const char *after = chance(maker, 2) ? maker->line_end : "";

        for (size_t side = 0; side < 2; side++)
            g_string_append_printf(texts[side], "%s%s%s%s%s", before, place[0],
                                   side == 0 ? reference : resolve(maker, base, reference),
                                   place[1], after);
    }
}

static void add_quoted_printable(Maker *maker, Span content)
{
    for (size_t i = 0; i < content.length; i++) {
        if (chance(maker, 30))
            add_line(maker, "=", "");
        if (g_ascii_isgraph(content.data[i]) && content.data[i] != '=' && !chance(maker, 20))
            g_string_append_c(maker->message, content.data[i]);
        else
            g_string_append_printf(maker->message, "=%02X", (guchar)content.data[i]);
    }
}

static void add_body(Maker *maker, Span content, bool wide)
{
    static const char *const encodings[] = {"8bit", "quoted-printable", "base64"};
    int encoding = g_rand_int_range(maker->dice, wide ? 1 : 0, 3);

    add_line(maker, "Content-Transfer-Encoding: ", encodings[encoding]);
    add_line(maker, "", "");
    if (encoding == 0)
        g_string_append_len(maker->message, content.data, (gssize)content.length);
    else if (encoding == 1)
        add_quoted_printable(maker, content);
    for (; encoding == 2 && content.length > 0; content = span_skip(content, 45)) {
        g_autofree char *line = g_base64_encode((guchar *)content.data, MIN(content.length, 45));

        add_line(maker, line, "");
    }
}

static void add_leaf(Maker *maker, ModelBase base)
{
    bool html = chance(maker, 2);
    const char *charset = PICK(charsets);
    GString *texts[2] = {g_string_new(NULL), g_string_new(NULL)};

    write_text(maker, base, html, texts);
    add_line(
        maker,
        html ? "Content-Type: text/html; charset=" : "Content-Type: text/plain; charset=", charset);
    for (size_t side = 0; side < 2; side++) {
        gsize size = 0;
        g_autofree char *text =
            g_convert(texts[side]->str, -1, charset, "UTF-8", NULL, &size, NULL);

        if (side == 0)
            add_body(maker, (Span){text, size}, strcmp(charset, "utf-16le") == 0);
        else
            g_ptr_array_add(maker->leaves, g_bytes_new(text, size));
        g_string_free(texts[side], TRUE);
    }
}

static void add_entity(Maker *maker, ModelBase base, unsigned depth)
{
    const char boundary[] = {'b', (char)('0' + depth), '\0'};

    base = add_bases(maker, base);
    if (depth == 4 || chance(maker, 3)) {
        add_leaf(maker, base);
    } else if (chance(maker, 3)) {
        add_line(maker, "Content-Type: message/rfc822", maker->line_end);
        add_entity(maker, base, depth + 1);
    } else {
        add_line(maker, "Content-Type: multipart/mixed; boundary=", boundary);
        do {
            g_string_append(maker->message, maker->line_end);
            add_line(maker, "--", boundary);
            add_entity(maker, base, depth + 1);
        } while (chance(maker, 2));
        g_string_append_printf(maker->message, "%s--%s--%s", maker->line_end, boundary,
                               maker->line_end);
    }
}

static void check_leaf(G_GNUC_UNUSED GMimeObject *parent, GMimeObject *object, void *leaves)
{
    if (GMIME_IS_MESSAGE_PART(object))
        g_mime_message_foreach(GMIME_MESSAGE_PART(object)->message, check_leaf, leaves);
    if (!GMIME_IS_PART(object))
        return;

    g_autoptr(GBytes) expected = g_ptr_array_steal_index(leaves, 0);
    g_autoptr(GByteArray) content = unit_body(object, true);

    assert_int_equal(content->len, g_bytes_get_size(expected));
    assert_memory_equal(content->data, g_bytes_get_data(expected, NULL), content->len);
}

static void check_tree(guint32 seed)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();
    g_autoptr(BasemailOptions) options = basemail_options_new();
    Maker maker = {dice, seed % 2 == 0 ? "\n" : "\r\n", strings, text, leaves};
    ModelBase retrieval = {seed % 3 == 0 ? "http://r/s/t" : NULL, BASEMAIL_RULES_RFC1808};

    basemail_options_set_base(options, retrieval.url, NULL);
    add_entity(&maker, retrieval, 0);
    promises_check(options, (Span){text->str, text->len});

    g_autoptr(GBytes) output = unit_rewrite(options, (Span){text->str, text->len});
    g_autoptr(GMimeMessage) message =
        unit_parse((Span){g_bytes_get_data(output, NULL), g_bytes_get_size(output)});

    g_mime_message_foreach(message, check_leaf, leaves);
    assert_int_equal(leaves->len, 0);
}

TEST(every_leaf_says_what_the_model_says)
{
    for (guint32 seed = 0; seed < ROUNDS; seed++)
        check_tree(seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_leaf_says_what_the_model_says)};

    g_mime_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
