#include "window/properties.h"

#include "bytes/search.h"
#include "scan/css/token.h"

#define LONGEST_LENGTH 30000
#define RANK_IMPORTANT (1U << 31)
/* A reader answers this for a value that a browser would drop. */
#define INVALID G_MININT16

/* One declaration while it is read. */
typedef struct {
    Declarations *out;
    Span value;
    bool is_important;
} Declaration;

static void declare(const Declaration *declaration, Property property, int value)
{
    Declarations *out = declaration->out;
    guint32 bit = 1U << property;

    if (value == INVALID || ((out->important & bit) && !declaration->is_important))
        return;
    out->set |= bit;
    out->important |= declaration->is_important ? bit : 0;
    out->values[property] = (gint16)value;
}

static Span take_word(Span *rest)
{
    const char *start = skip_spaces(rest->data, span_end(*rest));
    const char *stop = start;

    while (stop < span_end(*rest) && !byte_is_space(*stop))
        stop++;
    *rest = span_between(stop, span_end(*rest));
    return span_between(start, stop);
}

static bool has_word(Span value, Span word)
{
    return search_text_nocase(value.data, span_end(value), word) < span_end(value);
}

/* Takes a number off @text. False if it starts with none. */
static bool take_number(Span *text, double *number)
{
    bool is_negative = span_starts(*text, SPAN("-"));
    const char *start = text->data + (is_negative ? 1 : 0);
    const char *at = start;
    double scale = 1;

    for (*number = 0; at < span_end(*text) && g_ascii_isdigit(*at); at++)
        *number = MIN(*number * 10 + (*at - '0'), LONGEST_LENGTH);
    if (at < span_end(*text) && *at == '.') {
        for (at++; at < span_end(*text) && g_ascii_isdigit(*at); at++)
            *number += (*at - '0') * (scale /= 10);
    }
    *number = is_negative ? -*number : *number;
    *text = span_between(at, span_end(*text));
    return at > start;
}

int length_read(Span text)
{
    static const struct {
        char name[4];
        double pixels;
    } units[] = {{"px", 1},  {"", 1},    {"pt", 4.0 / 3}, {"em", USUAL_FONT_SIZE},
                 {"in", 96}, {"cm", 38}, {"mm", 3.8},     {"rem", USUAL_FONT_SIZE}};
    double number;

    if (!take_number(&text, &number))
        return LENGTH_UNKNOWN;

    Span unit = {text.data, 0};
    while (unit.length < text.length &&
           (byte_is_letter(text.data[unit.length]) || text.data[unit.length] == '%'))
        unit.length++;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (number == 0 || span_equal_nocase(unit, span_of_string(units[i].name)))
            return (int)CLAMP(number * units[i].pixels, -LONGEST_LENGTH, LONGEST_LENGTH);
    }
    return LENGTH_UNKNOWN;
}

static int read_placement(Span value)
{
    static const char *const keywords[] = {
        [FLOWS_NOWHERE] = "none",
        [FLOWS_INLINE] = "inline contents initial unset",
        [FLOWS_AS_INLINE_BOX] = "inline-* -webkit-inline-*",
        [FLOWS_AS_BLOCK] = "block list-item flow-root grid inherit revert -webkit-box",
        [FLOWS_AS_TABLE] = "table*",
        [FLOWS_AS_FLEX] = "flex -webkit-flex",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (span_in_list_nocase(value, keywords[i]))
            return (int)i;
    }
    return INVALID;
}

static int read_visibility(Span value)
{
    return span_in_list_nocase(value, "hidden collapse") ? true
           : span_in_list_nocase(value, "visible")       ? false
                                                         : INVALID;
}

static int read_opacity(Span value)
{
    double number;

    return take_number(&value, &number) ? number <= 0 : INVALID;
}

static int read_overflow(Span value)
{
    return span_in_list_nocase(value, "hidden* clip*");
}

static int read_clip(Span value)
{
    return span_starts_nocase(value, SPAN("rect(")) &&
           search_any(value.data, span_end(value), "23456789a") == span_end(value) &&
           !has_word(value, SPAN("10"));
}

static int read_position(Span value)
{
    return span_in_list_nocase(value, "absolute fixed");
}

static int read_float(Span value)
{
    return span_in_list_nocase(value, "left right");
}

static int read_border(Span value)
{
    bool is_drawn = false;

    for (Span word; (word = take_word(&value)).length > 0;) {
        if (span_in_list_nocase(word, "0 0px transparent"))
            return false;
        is_drawn |= span_in_list_nocase(word, "solid dashed dotted double");
    }
    return is_drawn;
}

/* A size that is relative to the parent's is left to that: of no size, any share is none. */
static int read_font_size(Span value)
{
    int pixels = length_read(value);

    if (pixels != 0 &&
        (span_in_list_nocase(value, "inherit smaller larger") || span_ends(value, SPAN("%")) ||
         (span_ends(value, SPAN("em")) && !span_ends(value, SPAN("rem")))))
        return LENGTH_UNKNOWN;
    return pixels == LENGTH_UNKNOWN ? USUAL_FONT_SIZE : pixels;
}

static int read_weight(Span value)
{
    return span_in_list_nocase(value, "bold bolder 600 700 800 900");
}

static int read_family(Span value)
{
    return has_word(value, SPAN("monospace")) || has_word(value, SPAN("courier")) ||
           has_word(value, SPAN("consolas"));
}

static int read_decoration(Span value)
{
    return has_word(value, SPAN("line-through"));
}

static int read_white_space(Span value)
{
    if (span_in_list_nocase(value, "pre pre-wrap break-spaces"))
        return SPACING_LITERAL;
    if (span_in_list_nocase(value, "pre-line"))
        return SPACING_KEEPS_LINES;
    return span_in_list_nocase(value, "normal nowrap") ? SPACING_COLLAPSED : INVALID;
}

static int read_marker(Span value)
{
    static const struct {
        const char *keywords;
        char marker;
    } types[] = {{"none", MARKER_NONE},
                 {"disc circle square", MARKER_BULLET},
                 {"decimal*", '1'},
                 {"lower-alpha lower-latin", 'a'},
                 {"upper-alpha upper-latin", 'A'},
                 {"lower-roman", 'i'},
                 {"upper-roman", 'I'}};

    for (Span word; (word = take_word(&value)).length > 0;) {
        for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
            if (span_in_list_nocase(word, types[i].keywords))
                return types[i].marker;
        }
    }
    return INVALID;
}

/* As in "mso-list: l0 level2 lfo1". */
static int read_list_level(Span value)
{
    take_word(&value);

    Span level = take_word(&value);
    return span_starts(level, SPAN("level")) && level.length == strlen("level1")
               ? g_ascii_digit_value(span_end(level)[-1])
               : INVALID;
}

/* Of the values for the four sides, the first is for the top and any third for the bottom. */
static void declare_sides(const Declaration *declaration, Property top)
{
    Span rest = declaration->value;
    Span first = take_word(&rest);

    take_word(&rest);

    Span third = take_word(&rest);
    declare(declaration, top, length_read(first));
    declare(declaration, top + 1, length_read(third.length > 0 ? third : first));
}

static void declare_borders(const Declaration *declaration, Property top)
{
    declare(declaration, top, read_border(declaration->value));
    declare(declaration, top + 1, read_border(declaration->value));
}

/* The size is the first word that is a length with a unit, or is 0. */
static void declare_font(const Declaration *declaration, Property size)
{
    Span rest = declaration->value;
    Span word;

    do
        word = take_word(&rest);
    while (word.length > 0 && (!g_ascii_isdigit(*word.data) || span_ends(word, SPAN("00"))));
    word = span_between(word.data, search_any(word.data, span_end(word), "/"));
    declare(declaration, size, read_font_size(word.length > 0 ? word : declaration->value));
    declare(declaration, PROPERTY_MONOSPACE, read_family(rest));
}

typedef struct {
    char name[sizeof "text-decoration-line"];
    guint8 length;
    Property property;
    int (*read)(Span value);
    void (*declare_several)(const Declaration *declaration, Property first);
} PropertyRule;

#define NAME(literal) literal, sizeof(literal) - 1

static const PropertyRule rules[] = {
    {NAME("top"), PROPERTY_TOP, length_read, NULL},
    {NAME("clip"), PROPERTY_CLIPPED, read_clip, NULL},
    {NAME("font"), PROPERTY_FONT_SIZE, NULL, declare_font},
    {NAME("left"), PROPERTY_LEFT, length_read, NULL},
    {NAME("float"), PROPERTY_FLOATS, read_float, NULL},
    {NAME("width"), PROPERTY_WIDTH, length_read, NULL},
    {NAME("border"), PROPERTY_BORDER_TOP, NULL, declare_borders},
    {NAME("height"), PROPERTY_HEIGHT, length_read, NULL},
    {NAME("margin"), PROPERTY_MARGIN_TOP, NULL, declare_sides},
    {NAME("display"), PROPERTY_DISPLAY, read_placement, NULL},
    {NAME("opacity"), PROPERTY_TRANSPARENT, read_opacity, NULL},
    {NAME("padding"), PROPERTY_PADDING_TOP, NULL, declare_sides},
    {NAME("mso-list"), PROPERTY_LIST_LEVEL, read_list_level, NULL},
    {NAME("overflow"), PROPERTY_CLIPS, read_overflow, NULL},
    {NAME("position"), PROPERTY_POSITIONED, read_position, NULL},
    {NAME("font-size"), PROPERTY_FONT_SIZE, read_font_size, NULL},
    {NAME("max-width"), PROPERTY_MAX_WIDTH, length_read, NULL},
    {NAME("border-top"), PROPERTY_BORDER_TOP, read_border, NULL},
    {NAME("list-style"), PROPERTY_MARKER, read_marker, NULL},
    {NAME("margin-top"), PROPERTY_MARGIN_TOP, length_read, NULL},
    {NAME("max-height"), PROPERTY_MAX_HEIGHT, length_read, NULL},
    {NAME("overflow-y"), PROPERTY_CLIPS, read_overflow, NULL},
    {NAME("visibility"), PROPERTY_INVISIBLE, read_visibility, NULL},
    {NAME("font-family"), PROPERTY_MONOSPACE, read_family, NULL},
    {NAME("font-weight"), PROPERTY_BOLD, read_weight, NULL},
    {NAME("padding-top"), PROPERTY_PADDING_TOP, length_read, NULL},
    {NAME("white-space"), PROPERTY_SPACING, read_white_space, NULL},
    {NAME("border-bottom"), PROPERTY_BORDER_BOTTOM, read_border, NULL},
    {NAME("margin-bottom"), PROPERTY_MARGIN_BOTTOM, length_read, NULL},
    {NAME("padding-bottom"), PROPERTY_PADDING_BOTTOM, length_read, NULL},
    {NAME("list-style-type"), PROPERTY_MARKER, read_marker, NULL},
    {NAME("text-decoration"), PROPERTY_STRUCK, read_decoration, NULL},
    {NAME("text-decoration-line"), PROPERTY_STRUCK, read_decoration, NULL},
};

static const PropertyRule *find_rule(Span name)
{
    char first = byte_lower(*name.data);

    for (const PropertyRule *rule = rules;
         rule < rules + G_N_ELEMENTS(rules) && rule->length <= name.length; rule++) {
        if (rule->length == name.length && *rule->name == first &&
            span_equal_nocase(name, (Span){rule->name, rule->length}))
            return rule;
    }
    return NULL;
}

static Span skip_spaces_and_comments(Span text)
{
    const char *end = span_end(text);

    text = span_between(skip_spaces(text.data, end), end);
    return span_starts(text, SPAN("/*"))
               ? span_between(css_take_significant(&text).source.data, end)
               : text;
}

/* Mail has thousands of these, so a name is read as plain letters, without the lexer's escapes. */
static void read_declaration(Declarations *declarations, Span statement)
{
    Span rest = skip_spaces_and_comments(statement);
    Span name = span_between(rest.data, search_word_end(rest.data, span_end(rest), "-"));
    const PropertyRule *rule = name.length > 0 ? find_rule(name) : NULL;

    if (rule == NULL)
        return;
    rest = skip_spaces_and_comments(span_skip(rest, name.length));
    if (!span_starts(rest, SPAN(":")))
        return;
    rest = skip_spaces_and_comments(span_skip(rest, 1));

    const char *end = span_end(rest);
    const char *stop = search_any(rest.data, end, "!;}/");
    while (stop < end && *stop == '/' && !span_starts(span_between(stop, end), SPAN("/*")))
        stop = search_any(stop + 1, end, "!;}/");

    Declaration declaration = {declarations, span_trim_end(span_between(rest.data, stop)),
                               span_has(span_between(stop, end), '!')};
    if (declaration.value.length == 0)
        return;
    if (rule->read != NULL)
        declare(&declaration, rule->property, rule->read(declaration.value));
    else
        rule->declare_several(&declaration, rule->property);
}

void declarations_read(Declarations *declarations, Span text)
{
    while (text.length > 0)
        read_declaration(declarations, css_take_statement(&text));
}

void cascade_add(Cascade *cascade, const Declarations *declarations, guint32 rank)
{
    Declarations *winners = &cascade->winners;

    for (guint32 rest = declarations->set; rest != 0; rest &= rest - 1) {
        Property property = (Property)__builtin_ctz(rest);
        guint32 own = rank | (declarations->important >> property & 1 ? RANK_IMPORTANT : 0);

        if (declarations_have(winners, property) && own < cascade->ranks[property])
            continue;
        cascade->ranks[property] = own;
        winners->values[property] = declarations->values[property];
        winners->set |= 1U << property;
    }
}
