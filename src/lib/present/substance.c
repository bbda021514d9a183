#include "present/substance.h"

#include "bytes/search.h"
#include "scan/html/entities.h"
#include "window/looks.h"
#include "window/sheets.h"

#define BLANK_BRAILLE_PATTERN 0x2800
#define SOFT_HYPHEN 0xAD

Substance substance_of_text(Span text)
{
    for (const char *at = text.data; at < span_end(text); at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (!g_unichar_isspace(character) && !g_unichar_iszerowidth(character) &&
            character != BLANK_BRAILLE_PATTERN && character != SOFT_HYPHEN)
            return SUBSTANCE_REAL;
    }
    return SUBSTANCE_NONE;
}

static Span attribute(const Node *node, Span name)
{
    Span value = node_attribute(node, name);

    return value.data != NULL ? span_trim(value) : SPAN("");
}

/* A link or a background is something, even on an empty element. */
static bool may_draw(const Node *node)
{
    Span css = span_equal_nocase(node->tag.name, SPAN("style")) && node->content.length > 0
                   ? node->content
                   : attribute(node, SPAN("style"));

    return attribute(node, SPAN("href")).length > 0 ||
           attribute(node, SPAN("background")).length > 0 ||
           search_text_nocase(css.data, span_end(css), SPAN("url(")) < span_end(css);
}

static Substance substance_of_element(const Node *node)
{
    if (span_in_list_nocase(node->tag.name, "xmp textarea plaintext"))
        return substance_of_text(node->content);
    if (!span_in_list_nocase(node->tag.name, "img image svg video audio object iframe frame input "
                                             "v:imagedata"))
        return may_draw(node) ? SUBSTANCE_FAINT : SUBSTANCE_NONE;
    return span_in_list_nocase(attribute(node, SPAN("src")), "cid:* data:*") ? SUBSTANCE_REAL
                                                                             : SUBSTANCE_FAINT;
}

typedef struct {
    TreeReader reader;
    Rules rules;
    Looks *looks; /* of each open node, by its depth */
    Buffer scratch;
    Substance most;
} Survey;

static void take(Survey *survey, Substance found, bool is_seen)
{
    found = MIN(found, is_seen ? SUBSTANCE_REAL : SUBSTANCE_FAINT);
    survey->most = MAX(survey->most, found);
}

static void look_at(TreeReader *reader, const Node *node)
{
    Survey *survey = (Survey *)reader;
    Looks *looks = &survey->looks[node->depth];

    looks_find(looks, node, &survey->rules, &survey->scratch);
    looks_inherit(looks, node, node->parent != NULL ? &survey->looks[node->parent->depth] : NULL);
    take(survey, substance_of_element(node), !looks->is_hidden && !looks->is_invisible);
}

static void ignore(G_GNUC_UNUSED TreeReader *reader, G_GNUC_UNUSED const Node *node)
{
}

static bool look_at_text(TreeReader *reader, const Node *parent, Span text, bool is_literal)
{
    Survey *survey = (Survey *)reader;
    Unescaped decoded = {.text = text};

    if (!is_literal)
        unescape(&decoded, &entity_syntax, text, &survey->scratch);
    take(survey, substance_of_text(decoded.text), looks_show_text(&survey->looks[parent->depth]));
    return survey->most != SUBSTANCE_REAL;
}

Substance substance_of_html(Markup html, bool obeys_sheets, Memory *memory)
{
    g_auto(Buffer) looks = buffer_new(memory);
    Survey survey = {
        .reader = {look_at, ignore, look_at, look_at_text},
        .rules = rules_new(memory, html.text.length),
        .looks = (Looks *)(void *)buffer_reserve(&looks, DEEPEST_NODE * sizeof(Looks)),
        .scratch = buffer_new(memory),
        .most = SUBSTANCE_NONE,
    };

    if (obeys_sheets)
        sheets_read(html, &survey.rules, NULL, NULL);
    if (survey.looks != NULL)
        tree_read(html, memory, &survey.reader);
    rules_clear(&survey.rules);
    buffer_clear(&survey.scratch);
    return survey.most;
}
