#include "page/sanitise/allowed.h"

#include "bytes/search.h"

#include <pthread.h>

typedef struct {
    unsigned rule;
    const char *names; /* in lower case, separated by single spaces */
} Names;

/*
 * Not allowed, among others: animate and set, which can change an href; and the tags that w3m uses
 * internally. Those in the first row would move what follows them if they were only renamed.
 */
static const Names elements[] = {
    {ALLOW_NO_ELEMENT, "applet base basefont bgsound head isindex keygen noembed noframes noscript "
                       "param track"},
    {ALLOW_ORDINARY,
     "abbr acronym address article aside b bdi bdo big blink blockquote caption center "
     "cite code colgroup datalist dd del details dfn dialog dir div dl dt em fieldset figcaption "
     "figure font footer h1 h2 h3 h4 h5 h6 header hgroup i ins kbd label legend li listing main "
     "map mark menu meter nav nobr ol optgroup option output p picture pre progress q rb rp rt "
     "rtc ruby s samp search section slot small span strike strong sub summary sup tbody td tfoot "
     "th thead time tr tt u ul var canvas data"},
    {ALLOW_ORDINARY,
     "svg circle clippath defs desc ellipse feblend fecolormatrix fecomponenttransfer fecomposite "
     "fedisplacementmap fedropshadow feflood fefunca fefuncb fefuncg fefuncr fegaussianblur "
     "femerge femergenode femorphology feoffset fetile feturbulence filter foreignobject g line "
     "lineargradient marker mask metadata path pattern polygon polyline radialgradient rect stop "
     "switch symbol text textpath tspan use"},
    {ALLOW_ORDINARY,
     "math annotation menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom "
     "mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder "
     "munderover semantics"},
    {ALLOW_VOID, "br col hr wbr"},
    {ALLOW_TABLE, "table"},
    {ALLOW_HYPERLINK, "a area"},
    {ALLOW_IMAGE, "img image feimage amp-img v:imagedata"},
    {ALLOW_SOURCE, "source"},
    {ALLOW_MEDIA, "audio video"},
    {ALLOW_OBJECT, "embed object"},
    {ALLOW_FORM, "form"},
    {ALLOW_BUTTON, "button"},
    {ALLOW_INPUT, "input"},
    {ALLOW_SELECT, "select"},
    {ALLOW_TEXTAREA, "textarea"},
    {ALLOW_LITERAL, "plaintext xmp"},
    {ALLOW_MARQUEE, "marquee"},
    {ALLOW_HTML, "html"},
    {ALLOW_BODY, "body"},
    {ALLOW_TITLE, "title"},
    {ALLOW_SCRIPT, "script"},
    {ALLOW_META, "meta"},
    {ALLOW_STYLE, "style"},
    {ALLOW_LINK, "link"},
    {ALLOW_TEMPLATE, "template"},
    {ALLOW_IFRAME, "iframe"},
    {ALLOW_FRAMESET, "frameset"},
    {ALLOW_FRAME, "frame"},
};

/*
 * Not here, among others: event handlers; action, ping and other URLs that are never shown;
 * target and download; autofocus, which scrolls; and popover and command, which lift an element
 * above the whole page.
 */
static const Names attributes[] = {
    {ALLOW_TEXT,
     "abbr align axis border bordercolor bottommargin cellpadding cellspacing char charoff "
     "checked class clear cols colspan compact controls coords datetime dir disabled face for "
     "frame frameborder headers height hidden high hreflang hspace itemprop label lang leftmargin "
     "loop low marginheight marginwidth max maxlength min multiple muted noshade nowrap "
     "open optimum part placeholder readonly required reversed rightmargin role rows rowspan "
     "rules scope scrolling selected shape size sizes slot span start step summary title "
     "topmargin type valign value vspace wrap xml:lang"},
    {ALLOW_TEXT,
     "alignment-baseline basefrequency baseline-shift clip-rule clippathunits "
     "color-interpolation-filters cx cy d display dominant-baseline dx dy fill-opacity fill-rule "
     "filterunits flood-color flood-opacity font-family font-size font-style font-weight fr fx fy "
     "gradienttransform gradientunits in in2 k1 k2 k3 k4 letter-spacing markerheight markerunits "
     "markerwidth maskcontentunits maskunits mode numoctaves offset opacity operator orient "
     "overflow paint-order pathlength patterncontentunits patterntransform patternunits points "
     "preserveaspectratio r radius refx refy result rotate rx ry scale shape-rendering "
     "spreadmethod startoffset stddeviation stop-color stop-opacity stroke-dasharray "
     "stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity "
     "stroke-width text-anchor text-decoration textlength transform transform-origin values "
     "vector-effect viewbox visibility x x1 x2 xml:space y y1 y2"},
    {ALLOW_TEXT,
     "accent accentunder columnalign columnspan depth displaystyle fence form largeop "
     "linethickness lspace mathsize mathvariant maxsize minsize movablelimits rspace scriptlevel "
     "separator stretchy symmetric"},
    {ALLOW_COLOUR, "alink bgcolor color link text vlink"},
    {ALLOW_ANCHOR, "id name"},
    {ALLOW_WIDTH, "width"},
    {ALLOW_QUERY, "media"},
    {ALLOW_STYLE_ATTRIBUTE, "style"},
    {ALLOW_ALT, "alt"},
    {ALLOW_CSS, "clip-path fill filter marker-end marker-mid marker-start mask stroke"},
    {ALLOW_HREF, "href xlink:href"},
    {ALLOW_SRC, "src"},
    {ALLOW_SRCSET, "srcset"},
    {ALLOW_BACKDROP, "background poster"},
    {ALLOW_USEMAP, "usemap"},
};

#define SLOTS 512
#define MAX_NAME 100

/* A hash table with open addressing. Only the names above are ever put in it. */
typedef struct {
    struct {
        guint64 key;
        const char *name;
        guint8 length;
        guint8 rule;
    } slots[SLOTS];
} NameTable;

/* Names of one length up to eight are equal if their keys are. */
static guint64 key_of(Span name)
{
    return bytes_lower(bytes_pack(name.data, MIN(name.length, 8)));
}

/* The slot that holds @name, or the empty one where it would go. */
static size_t find_slot(const NameTable *index, Span name)
{
    guint64 key = key_of(name);
    size_t slot =
        (size_t)((key + name.length) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) >> 40) % SLOTS;

    for (; index->slots[slot].name != NULL; slot = (slot + 1) % SLOTS) {
        Span known = {index->slots[slot].name, index->slots[slot].length};

        if (index->slots[slot].key == key && known.length == name.length &&
            (name.length <= 8 || span_equal_nocase(name, known)))
            break;
    }
    return slot;
}

static void fill_index(NameTable *index, const Names *table, size_t count)
{
    for (const Names *row = table; row < table + count; row++) {
        const char *end = row->names + strlen(row->names);

        for (const char *at = row->names; at < end;) {
            Span name = span_between(at, search_byte(at, end, ' '));
            size_t slot = find_slot(index, name);

            index->slots[slot].key = key_of(name);
            index->slots[slot].name = name.data;
            index->slots[slot].length = (guint8)name.length;
            index->slots[slot].rule = (guint8)row->rule;
            at = MIN(span_end(name) + 1, end);
        }
    }
}

static NameTable element_index;
static NameTable attribute_index;

static void fill_indexes(void)
{
    fill_index(&element_index, elements, G_N_ELEMENTS(elements));
    fill_index(&attribute_index, attributes, G_N_ELEMENTS(attributes));
}

static unsigned look_up(const NameTable *index, Span name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, fill_indexes);
    return index->slots[find_slot(index, name)].rule;
}

static bool is_simple_name(Span name)
{
    return search_word_end(name.data, span_end(name), "-:_") == span_end(name);
}

/* Custom elements, and Word's such as o:p, do nothing without a script, but CSS selects them. */
AllowedElement allowed_element(Span name)
{
    AllowedElement rule = look_up(&element_index, name);

    if (rule != ALLOW_RENAMED)
        return rule;
    if (name.length > MAX_NAME || !is_simple_name(name) || !byte_is_letter(*name.data))
        return ALLOW_NO_ELEMENT;
    return span_has(name, '-') || span_has(name, ':') ? ALLOW_ORDINARY : ALLOW_RENAMED;
}

AllowedAttribute allowed_attribute(Span name)
{
    AllowedAttribute rule = look_up(&attribute_index, name);

    if (rule == ALLOW_NO_ATTRIBUTE &&
        span_in_list_nocase(name, "data-* aria-* _ngcontent* _nghost*") && is_simple_name(name))
        return ALLOW_TEXT;
    return rule;
}

bool allowed_as_remote(Span url)
{
    return span_starts_nocase(url, SPAN("https://")) || span_starts_nocase(url, SPAN("http://"));
}
