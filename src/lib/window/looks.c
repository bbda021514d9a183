#include "window/looks.h"

#include "scan/html/entities.h"

/* In pixels: */
#define SMALLEST_READABLE_FONT 3
#define SMALLEST_HEADLINE 20
#define SMALLEST_GAP 8
#define USUAL_MARGIN 16
#define FAR_OFF_SCREEN (-999)

/* The attributes that bear on looks. Of duplicates, the first counts. */
typedef struct {
    Span style;
    Span classes;
    Span id;
    bool is_revealed;
    Declarations hints; /* what the others stand for */
} Styling;

static void hint(Styling *styling, Property property, int value)
{
    styling->hints.set |= 1U << property;
    styling->hints.values[property] = (gint16)value;
}

static void read_hint(Styling *styling, const Node *node, const Attribute *attribute)
{
    Meaning meaning = node->tag.known->meaning;
    Span name = attribute->name;

    if (span_equal_nocase(name, SPAN("hidden")))
        hint(styling, PROPERTY_DISPLAY, FLOWS_NOWHERE);
    else if (node->tag.known->habits & HABIT_HIDDEN)
        styling->is_revealed |= span_equal_nocase(node->tag.name, SPAN("dialog"))
                                    ? span_equal_nocase(name, SPAN("open"))
                                    : (node->tag.element->traits & TRAIT_TEMPLATE) &&
                                          span_in_list_nocase(name, "shadowmode shadowrootmode");
    else if (span_equal_nocase(name, SPAN("height")) &&
             (meaning == MEANING_IMAGE || meaning >= MEANING_TABLE))
        hint(styling, PROPERTY_HEIGHT, length_read(attribute->value));
    else if (span_equal_nocase(name, SPAN("width")) && meaning == MEANING_IMAGE)
        hint(styling, PROPERTY_WIDTH, length_read(attribute->value));
    else if (span_equal_nocase(name, SPAN("align")) && meaning == MEANING_TABLE)
        hint(styling, PROPERTY_FLOATS, span_in_list_nocase(attribute->value, "left right"));
    else if (span_equal_nocase(name, SPAN("size")) && meaning == MEANING_FONT)
        hint(styling, PROPERTY_FONT_SIZE, USUAL_FONT_SIZE);
}

static Styling read_styling(const Node *node)
{
    Styling styling = {0};
    Attribute attribute;

    for (Span rest = node->tag.attributes; html_take_attribute(&rest, &attribute);) {
        Span *kept = span_equal_nocase(attribute.name, SPAN("style"))   ? &styling.style
                     : span_equal_nocase(attribute.name, SPAN("class")) ? &styling.classes
                     : span_equal_nocase(attribute.name, SPAN("id"))    ? &styling.id
                                                                        : NULL;
        if (kept == NULL)
            read_hint(&styling, node, &attribute);
        else if (kept->data == NULL)
            *kept = attribute.value;
    }
    return styling;
}

void looks_find(Looks *looks, const Node *node, Rules *rules, Buffer *scratch)
{
    Styling styling = read_styling(node);
    Cascade cascade = {.winners = styling.hints};

    rules_apply(rules, node, styling.classes.length > 0 ? styling.classes : SPAN(""), styling.id,
                &cascade);
    if (styling.style.length > 0) {
        Declarations own = {0};
        Unescaped style;

        unescape(&style, &entity_syntax, styling.style, scratch);
        declarations_read(&own, style.text);
        cascade_add(&cascade, &own, RANK_OF_ATTRIBUTE);
    }
    looks->declared = cascade.winners;
    looks->is_revealed = styling.is_revealed;
}

static int get(const Looks *looks, Property property, int otherwise)
{
    return declarations_get(&looks->declared, property, otherwise);
}

static int pixels(const Looks *looks, Property property, int otherwise)
{
    int length = get(looks, property, otherwise);

    return length != LENGTH_UNKNOWN ? length : otherwise;
}

static Placement find_placement(const Looks *looks, const Node *node, const Looks *parent)
{
    const KnownElement *known = node->tag.known;
    Placement usual = known->meaning >= MEANING_TABLE    ? FLOWS_AS_TABLE
                      : known->habits & HABIT_BLOCK      ? FLOWS_AS_BLOCK
                      : known->meaning == MEANING_BUTTON ? FLOWS_AS_INLINE_BOX
                                                         : FLOWS_INLINE;
    Placement placement = (Placement)get(looks, PROPERTY_DISPLAY, (int)usual);

    if ((known->habits & HABIT_HIDDEN) && !looks->is_revealed)
        return FLOWS_NOWHERE;
    if (placement != FLOWS_NOWHERE && known->meaning <= MEANING_TABLE &&
        (get(looks, PROPERTY_FLOATS, false) || parent->placement == FLOWS_AS_FLEX ||
         (placement == FLOWS_AS_TABLE && usual != FLOWS_AS_TABLE) ||
         (placement == FLOWS_INLINE && known->meaning == MEANING_TABLE)))
        return FLOWS_AS_INLINE_BOX;
    return placement;
}

/* Whether its box leaves no room for what is in it. */
static bool is_squashed(const Looks *looks, const Node *node)
{
    Meaning meaning = node->tag.known->meaning;
    bool is_positioned = get(looks, PROPERTY_POSITIONED, false);
    bool is_flat = MIN(get(looks, PROPERTY_HEIGHT, LENGTH_UNKNOWN),
                       get(looks, PROPERTY_MAX_HEIGHT, LENGTH_UNKNOWN)) <= 1;
    bool is_thin = MIN(get(looks, PROPERTY_WIDTH, LENGTH_UNKNOWN),
                       get(looks, PROPERTY_MAX_WIDTH, LENGTH_UNKNOWN)) <= 1;

    if (is_positioned &&
        (get(looks, PROPERTY_CLIPPED, false) ||
         MIN(get(looks, PROPERTY_LEFT, 0), get(looks, PROPERTY_TOP, 0)) <= FAR_OFF_SCREEN))
        return true;
    if (meaning == MEANING_IMAGE || meaning == MEANING_FRAME)
        return is_flat || is_thin;
    /* A box of no height can get one from its padding, to keep the shape of a picture. */
    is_flat &=
        get(looks, PROPERTY_PADDING_TOP, 0) == 0 && get(looks, PROPERTY_PADDING_BOTTOM, 0) == 0;
    return (is_flat || is_thin) && get(looks, PROPERTY_CLIPS, false) &&
           (is_positioned ||
            (looks->placement != FLOWS_INLINE && looks->placement != FLOWS_AS_TABLE));
}

static void inherit_font(Looks *looks, const KnownElement *known, const Looks *parent)
{
    int size = get(looks, PROPERTY_FONT_SIZE, LENGTH_UNKNOWN);
    /* Without a doctype, a table starts afresh. In doubt, text is shown. */
    bool starts_afresh = known->meaning == MEANING_TABLE || known->meaning == MEANING_BUTTON;
    bool is_bold = get(looks, PROPERTY_BOLD, (known->habits & HABIT_BOLD) || parent->is_bold);
    Spacing usual = known->habits & HABIT_PREFORMATTED ? SPACING_LITERAL
                    : known->meaning == MEANING_TABLE  ? SPACING_COLLAPSED
                                                       : parent->spacing;

    looks->has_tiny_text = size != LENGTH_UNKNOWN ? size < SMALLEST_READABLE_FONT
                                                  : parent->has_tiny_text && !starts_afresh;
    looks->is_italic = parent->is_italic || (known->habits & HABIT_ITALIC);
    looks->is_bold = is_bold || (size != LENGTH_UNKNOWN && size >= SMALLEST_HEADLINE);
    looks->is_struck =
        parent->is_struck || get(looks, PROPERTY_STRUCK, (known->habits & HABIT_STRUCK) != 0);
    looks->spacing = (Spacing)get(looks, PROPERTY_SPACING, (int)usual);
    if (get(looks, PROPERTY_MONOSPACE, (known->habits & HABIT_MONOSPACE) != 0))
        looks->spacing |= SPACING_KEEPS_FIXED;
}

void looks_inherit(Looks *looks, const Node *node, const Looks *parent)
{
    static const Looks window = {.placement = FLOWS_AS_BLOCK};

    parent = parent != NULL ? parent : &window;
    looks->placement = find_placement(looks, node, parent);
    inherit_font(looks, node->tag.known, parent);
    /* A page that hides its whole body does so until a script has run. */
    if (node->tag.known->meaning == MEANING_ROOT) {
        looks->is_hidden = looks->is_invisible = false;
        return;
    }
    looks->is_hidden = parent->is_hidden || looks->placement == FLOWS_NOWHERE ||
                       get(looks, PROPERTY_TRANSPARENT, false) || is_squashed(looks, node);
    looks->is_invisible = get(looks, PROPERTY_INVISIBLE, parent->is_invisible);
}

bool looks_have_gap(const Looks *looks, const Node *node, Property side)
{
    const KnownElement *known = node->tag.known;
    Property padding = side + (PROPERTY_PADDING_TOP - PROPERTY_MARGIN_TOP);
    int margin = pixels(looks, side, known->habits & HABIT_MARGINS ? USUAL_MARGIN : 0);

    return (known->meaning > MEANING_TABLE ? 0 : margin) + pixels(looks, padding, 0) >=
           SMALLEST_GAP;
}
