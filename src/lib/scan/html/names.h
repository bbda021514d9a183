/* Looking up the names of elements and attributes. The tables are in names.py. */
#pragma once

#include "bytes/span.h"

#include <basemail.h>

typedef enum {
    TRAIT_BASE = 1 << 0,
    TRAIT_META = 1 << 1,
    TRAIT_STYLE = 1 << 2,
    TRAIT_SCRIPT = 1 << 3,
    TRAIT_TEMPLATE = 1 << 4,
    TRAIT_NOFRAMES = 1 << 5,
    TRAIT_PLAINTEXT = 1 << 6,
    TRAIT_RAW_TEXT = 1 << 7, /* its content is text, up to its own end tag */
    TRAIT_HYPERLINK = 1 << 8,
    TRAIT_SVG_ROOT = 1 << 9,
    TRAIT_MATH_ROOT = 1 << 10,
    TRAIT_HTML_IN_SVG = 1 << 11, /* as an SVG element, it holds HTML again */
    TRAIT_HTML_IN_MATH = 1 << 12,
    TRAIT_ENDS_FOREIGN = 1 << 13, /* its start tag ends SVG and MathML */
    TRAIT_NEVER_OPEN = 1 << 14,   /* no end tag closes it */
    TRAIT_FORMATTING = 1 << 15,
    TRAIT_BLOCK = 1 << 16,
    TRAIT_SCOPE = 1 << 17, /* an end tag inside it closes nothing outside it */
    TRAIT_TABLE_PART = 1 << 18,
    TRAIT_HEADING = 1 << 19,
} ElementTrait;

typedef enum {
    VALUE_URL,
    VALUE_MAP_URL,
    VALUE_URL_LIST,
    VALUE_CODEBASE_URLS, /* relative to the element's codebase, if it has one */
    VALUE_SRCSET,
    VALUE_REFRESH,
    VALUE_CSS,
    VALUE_DOCUMENT,
    VALUE_ANCHOR, /* no URL, but a name that a fragment can lead to */
} ValueSyntax;

/* One bit for each row of html_attributes. */
typedef guint64 AttributeSet;

#define MOST_ATTRIBUTES 48

typedef struct {
    guint64 key; /* its first eight bytes */
    guint8 length;
    char text[15];
} HtmlName;

typedef struct {
    HtmlName name;
    unsigned traits;
    BasemailKind kind;         /* of its src or href */
    AttributeSet html_urls;    /* the attributes in which it holds URLs as an HTML element */
    AttributeSet foreign_urls; /* the same as an SVG or MathML element */
} Element;

typedef struct {
    HtmlName name;
    ValueSyntax syntax;
    BasemailKind kind;
} AttributeRule;

#define NAME_SLOT_BITS 11

typedef struct {
    guint64 multiplier;
    guint8 rows[1 << NAME_SLOT_BITS];
} NameIndex;

typedef enum {
    WORD_ELEMENT = 1 << 0,
    WORD_ATTRIBUTE = 1 << 1,
    WORD_ONE_URL = 1 << 2, /* every attribute that ends in it holds one URL */
    WORD_STYLE = 1 << 3,   /* every such attribute holds CSS */
} WordUse;

/* The letters in which a name ends, such as the "href" of "xlink:href". */
typedef struct {
    guint64 key; /* the last eight of them */
    guint8 length;
    WordUse use;
} Word;

#define WORD_SLOT_BITS 7
#define ENDING_LENGTH 5

typedef struct {
    /* The words are in eight groups. For each of the last bytes, this says which groups have it. */
    guint8 endings[ENDING_LENGTH][32];
    guint64 multiplier;
    Word slots[1 << WORD_SLOT_BITS]; /* the first is empty */
} Words;

/* Row 0 of each table stands for every unknown name, and row 1 of the elements for VML. */
#pragma GCC visibility push(hidden)
extern const Element html_elements[];
extern const AttributeRule html_attributes[];
extern const NameIndex html_element_index;
extern const NameIndex html_attribute_index;
extern const AttributeSet html_anchor_attributes;
/* Of the names that bear on how a document is read, with those that hold URLs or are anchors. */
extern const Words html_url_words;
extern const Words html_anchor_words;
#pragma GCC visibility pop

/* The one of @words that ends at @at, which has eight readable bytes before it; or one of no use.
 */
static inline const Word *html_find_word(const Words *words, const char *at)
{
    const guint64 ones = G_GUINT64_CONSTANT(0x0101010101010101);
    guint64 key = 0;

    memcpy(&key, at - sizeof key, sizeof key);
    key = GUINT64_FROM_LE(key);

    /* Letters have the bit 0x40, and no byte that can come before a name does. */
    int before_letters = 63 - __builtin_clzll((~key & 0x40 * ones) << 1 | 1);
    key = (key | 0x20 * ones) >> before_letters >> 1;

    size_t slot = key * words->multiplier >> (64 - WORD_SLOT_BITS);
    return &words->slots[slot & (0 - (size_t)(words->slots[slot].key == key))];
}

/*
 * The first eight bytes of @name in lower case. Signs such as "@" and bytes beyond ASCII may change
 * too, but not into anything that a known name has. @name is not empty, and lies before @end.
 */
static inline guint64 html_name_key(Span name, const char *end)
{
    guint64 bytes = 0;

    if (LIKELY(end - name.data >= 8))
        bytes = GUINT64_FROM_LE(bytes_pack(name.data, 8));
    else
        for (size_t i = 0; i < name.length; i++)
            bytes |= (guint64)(guchar)name.data[i] << 8 * i;
    if (name.length < 8)
        bytes &= (G_GUINT64_CONSTANT(1) << 8 * name.length) - 1;
    return bytes | (bytes & G_GUINT64_CONSTANT(0x4040404040404040)) >> 1;
}

static inline size_t html_name_row(const NameIndex *index, guint64 key, size_t length)
{
    return index->rows[(key + length) * index->multiplier >> (64 - NAME_SLOT_BITS)];
}

/* @row if it is that of @known, and otherwise 0. A branch here would have to wait for two loads. */
static inline size_t html_confirm_row(size_t row, const HtmlName *known, guint64 key, Span name)
{
    if (UNLIKELY(name.length > 8) && !span_equal_nocase(name, (Span){known->text, known->length}))
        return 0;
    return row & (0 - (size_t)(((known->key ^ key) | (known->length ^ name.length)) == 0));
}

static inline const Element *html_find_element(Span name, const char *end)
{
    guint64 key = html_name_key(name, end);
    size_t row = html_name_row(&html_element_index, key, name.length);
    bool is_vml = (key & 0xFFFF) == ('v' | ':' << 8);

    return &html_elements[is_vml ? 1 : html_confirm_row(row, &html_elements[row].name, key, name)];
}

/* The row of html_attributes for @name. */
static inline size_t html_find_attribute(Span name, const char *end)
{
    guint64 key = html_name_key(name, end);
    size_t row = html_name_row(&html_attribute_index, key, name.length);

    return html_confirm_row(row, &html_attributes[row].name, key, name);
}
