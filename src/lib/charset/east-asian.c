#include "charset/east-asian.h"

#include "bytes/search.h"
#include "charset/converter.h"
#include "charset/corrections.h"

#define ESCAPE 0x1B
#define SHIFT_OUT 0x0E
#define SHIFT_IN 0x0F
#define REPLACEMENT 0xFFFD
#define FIRST_KATAKANA 0xFF61

/* What the bytes from 0x21 to 0x7E stand for in ISO-2022-JP and HZ. */
typedef enum {
    SET_ASCII,
    SET_ROMAN,
    SET_KATAKANA,
    SET_PAIRS,
    SET_SUPPLEMENT, /* JIS X 0212 */
} CharacterSet;

typedef struct {
    Span rest;
    Buffer *out;
    const Charset *table; /* the charset in which characters are looked up */
    GIConv converter;
    CharacterSet set;
    bool is_shifted;
    bool is_valid;
} Decoding;

/* Past the end it is 0, which continues no character. */
static unsigned peek(const Decoding *decoding, size_t index)
{
    return index < decoding->rest.length ? (guchar)decoding->rest.data[index] : 0;
}

static bool is_between(unsigned byte, unsigned first, unsigned last)
{
    return byte >= first && byte <= last;
}

/* Takes @length bytes that stand for @character. */
static void take(Decoding *decoding, size_t length, gunichar character)
{
    buffer_append_character(decoding->out, character != 0 ? character : REPLACEMENT);
    decoding->is_valid &= character != REPLACEMENT;
    decoding->rest = span_skip(decoding->rest, length);
}

/* Takes @length bytes that stand for the same as @bytes do in the table of @converter. */
static bool take_converted(Decoding *decoding, size_t length, GIConv converter, Span bytes)
{
    char text[16];
    char *end = text;
    size_t room = sizeof text;

    if (converter == NULL || !converter_step(converter, &bytes, &end, &room))
        return false;
    converter_step(converter, NULL, &end, &room);
    buffer_append(decoding->out, span_between(text, end));
    decoding->rest = span_skip(decoding->rest, length);
    return true;
}

/* Windows' Shift_JIS has the characters of JIS X 0208 in the same order, and the vendors' too. */
static void take_jis(Decoding *decoding)
{
    unsigned index = ((peek(decoding, 0) & 0x7F) - 0x21) * 94 + (peek(decoding, 1) & 0x7F) - 0x21;
    unsigned lead = index / 188;
    unsigned trail = index % 188;
    const char bytes[] = {(char)(lead + (lead < 0x1F ? 0x81 : 0xC1)),
                          (char)(trail + (trail < 0x3F ? 0x40 : 0x41))};

    if (!take_converted(decoding, 2, decoding->converter, (Span){bytes, 2}))
        take(decoding, 2, REPLACEMENT);
}

/* The pair of JIS X 0212 is the last two of the next @length bytes. */
static void take_supplement(Decoding *decoding, size_t length)
{
    const char bytes[] = {'\x8F', (char)(peek(decoding, length - 2) | 0x80),
                          (char)(peek(decoding, length - 1) | 0x80)};
    GIConv converter = converter_take(charset_jis_supplement());

    if (!take_converted(decoding, length, converter, (Span){bytes, 3}))
        take(decoding, length, REPLACEMENT);
    converter_return(charset_jis_supplement(), converter);
}

/* A bad character takes its last byte with it, unless that is ASCII. */
static void take_bad(Decoding *decoding, size_t length)
{
    take(decoding, length > 1 && peek(decoding, length - 1) < 0x80 ? length - 1 : length,
         REPLACEMENT);
}

static void step_euc_jp(Decoding *decoding)
{
    unsigned lead = peek(decoding, 0);
    unsigned next = peek(decoding, 1);

    if (lead == 0x8E && is_between(next, 0xA1, 0xDF))
        take(decoding, 2, FIRST_KATAKANA + next - 0xA1);
    else if (lead != 0x8E && lead != 0x8F && !is_between(lead, 0xA1, 0xFE))
        take_bad(decoding, 1);
    else if (lead == 0x8E || !is_between(next, 0xA1, 0xFE))
        take_bad(decoding, 2);
    else if (lead != 0x8F)
        take_jis(decoding);
    else if (is_between(peek(decoding, 2), 0xA1, 0xFE))
        take_supplement(decoding, 3);
    else
        take_bad(decoding, 3);
}

static void step_chinese(Decoding *decoding)
{
    Decoder decoder = decoding->table->decoder;
    unsigned lead = peek(decoding, 0);
    unsigned next = peek(decoding, 1);
    bool has_four = decoder == DECODER_GB18030 && is_between(next, '0', '9') &&
                    is_between(peek(decoding, 2), 0x81, 0xFE) &&
                    is_between(peek(decoding, 3), '0', '9');
    size_t length = has_four ? 4 : 2;
    gunichar corrected = corrections_find(decoder, (guint16)(lead << 8 | next));

    if (!is_between(lead, 0x81, 0xFE))
        take(decoding, 1, lead == 0x80 && decoder == DECODER_GB18030 ? 0x20AC : REPLACEMENT);
    else if (corrected != 0)
        take(decoding, 2, corrected);
    else if (!take_converted(decoding, length, decoding->converter,
                             span_head(decoding->rest, length)))
        take(decoding, has_four || next >= 0x80 ? length : 1, REPLACEMENT);
}

/* The standard also refuses two escapes in a row, but joined encoded-words have just that. */
static void take_escape(Decoding *decoding)
{
    static const struct {
        Span bytes;
        CharacterSet set;
    } escapes[] = {
        {SPAN_INIT("\x1B(B"), SET_ASCII},       {SPAN_INIT("\x1B(J"), SET_ROMAN},
        {SPAN_INIT("\x1B(H"), SET_ROMAN},       {SPAN_INIT("\x1B(I"), SET_KATAKANA},
        {SPAN_INIT("\x1B$@"), SET_PAIRS},       {SPAN_INIT("\x1B$B"), SET_PAIRS},
        {SPAN_INIT("\x1B$(D"), SET_SUPPLEMENT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        if (span_starts(decoding->rest, escapes[i].bytes)) {
            decoding->set = escapes[i].set;
            decoding->rest = span_skip(decoding->rest, escapes[i].bytes.length);
            return;
        }
    }
    take_bad(decoding, 1);
}

/* Spaces and line ends are themselves in every set. Windows shifts out for katakana. */
static void step_iso_2022_jp(Decoding *decoding)
{
    unsigned byte = peek(decoding, 0);
    CharacterSet set = decoding->is_shifted ? SET_KATAKANA : decoding->set;

    if (byte == ESCAPE) {
        take_escape(decoding);
    } else if (byte == SHIFT_OUT || byte == SHIFT_IN) {
        decoding->is_shifted = byte == SHIFT_OUT;
        decoding->rest = span_skip(decoding->rest, 1);
    } else if (set == SET_ASCII || !is_between(byte, 0x21, 0x7E)) {
        take(decoding, 1, byte < 0x80 ? byte : REPLACEMENT);
    } else if (set == SET_ROMAN) {
        take(decoding, 1, byte == '\\' ? 0xA5 : byte == '~' ? 0x203E : byte);
    } else if (set == SET_KATAKANA) {
        take(decoding, 1, byte <= 0x5F ? FIRST_KATAKANA + byte - 0x21 : REPLACEMENT);
    } else if (!is_between(peek(decoding, 1), 0x21, 0x7E)) {
        take_bad(decoding, 2);
    } else if (set == SET_PAIRS) {
        take_jis(decoding);
    } else {
        take_supplement(decoding, 2);
    }
}

/* RFC 1843: between "~{" and "~}" stand pairs of GB2312 without their top bits. */
static void step_hz(Decoding *decoding)
{
    unsigned byte = peek(decoding, 0);
    unsigned next = peek(decoding, 1);
    const char pair[] = {(char)(byte | 0x80), (char)(next | 0x80)};

    if (byte == '~' && (next == '{' || next == '}' || next == '\n')) {
        decoding->set = next == '\n' ? decoding->set : next == '{' ? SET_PAIRS : SET_ASCII;
        decoding->rest = span_skip(decoding->rest, 2);
    } else if (decoding->set == SET_ASCII || !is_between(byte, 0x21, 0x7E)) {
        take(decoding, byte == '~' && next == '~' ? 2 : 1, byte < 0x80 ? byte : REPLACEMENT);
    } else if (!is_between(next, 0x21, 0x7E)) {
        take_bad(decoding, 1);
    } else if (!take_converted(decoding, 2, decoding->converter, (Span){pair, 2})) {
        take(decoding, 2, REPLACEMENT);
    }
}

/* Most of the text is markup, which needs no decoding. */
static void take_plain_run(Decoding *decoding)
{
    const char *stop = search_unprintable_or(decoding->rest.data, span_end(decoding->rest), "~");

    buffer_append(decoding->out, span_between(decoding->rest.data, stop));
    decoding->rest = span_between(stop, span_end(decoding->rest));
}

bool east_asian_append_utf8(Buffer *out, const Charset *charset, Span text)
{
    Decoder decoder = charset->decoder;
    const Charset *table =
        decoder == DECODER_BIG5 || decoder == DECODER_GB18030
            ? charset
            : charset_by_label(decoder == DECODER_HZ ? SPAN("gbk") : SPAN("sjis"));
    Decoding decoding = {text, out, table, converter_take(table), SET_ASCII, false, true};

    while (decoding.rest.length > 0) {
        unsigned byte = peek(&decoding, 0);

        if (decoding.set == SET_ASCII && !decoding.is_shifted && is_between(byte, ' ', '}'))
            take_plain_run(&decoding);
        else if (decoder == DECODER_ISO_2022_JP)
            step_iso_2022_jp(&decoding);
        else if (decoder == DECODER_HZ)
            step_hz(&decoding);
        else if (byte < 0x80)
            take(&decoding, 1, byte);
        else if (decoder == DECODER_EUC_JP)
            step_euc_jp(&decoding);
        else
            step_chinese(&decoding);
    }
    converter_return(table, decoding.converter);
    return decoding.is_valid;
}
