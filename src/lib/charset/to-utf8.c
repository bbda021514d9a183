#include "charset/to-utf8.h"

#include "bytes/search.h"
#include "charset/converter.h"
#include "charset/east-asian.h"

#define VALIDATED_AT_ONCE 64

gunichar charset_windows_1252(guchar byte)
{
    static const guint16 from_0x80[] = {
        0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
        0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178,
    };

    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

ALWAYS_INLINE Block mark_nul_or_high(Block block, G_GNUC_UNUSED const char *set)
{
    return (Block)(block - 1 >= 0x7F);
}

/* The first byte that is NUL or not valid UTF-8. GLib would read the ASCII one byte at a time. */
static const char *find_invalid(Span text)
{
    const char *end = span_end(text);
    const char *at = text.data;

    while ((at = block_search_far(at, end, mark_nul_or_high, "")) < end && *at != '\0') {
        Span run = span_head(span_between(at, end), VALIDATED_AT_ONCE);

        /* A character that the end of the run cuts in two is the start of the next run. */
        if (!g_utf8_validate_len(run.data, run.length, &at) && at == run.data)
            break;
    }
    return at;
}

/* Appends text that is meant to be UTF-8. With @guess, other bytes are read as Windows-1252. */
static bool append_checked(Buffer *out, Span text, bool guess)
{
    bool valid = true;

    for (const char *stop; (stop = find_invalid(text)) < span_end(text);) {
        buffer_append(out, span_between(text.data, stop));
        buffer_append_character(out, guess && *stop != '\0' ? charset_windows_1252((guchar)*stop)
                                                            : 0xFFFD);
        valid = valid && (guess || *stop == '\0');
        text = span_between(stop + 1, span_end(text));
    }
    buffer_append(out, text);
    return valid;
}

/* Takes the bad character off @text, and appends what a browser shows for it. */
static bool replace_bad_character(Buffer *out, const Charset *charset, Span *text)
{
    guchar byte = (guchar)*text->data;
    bool is_control = charset->family == CHARSET_SINGLE_BYTE && byte >= 0x80 && byte < 0xA0;
    bool is_pair = (charset->family == CHARSET_DOUBLE_BYTE || charset->family == CHARSET_EUC ||
                    charset->family == CHARSET_SHIFT_JIS) &&
                   byte > 0x80 && byte < 0xFF && text->length > 1 && (guchar)text->data[1] >= 0x80;
    size_t length = charset->family == CHARSET_UTF_32              ? 4
                    : charset->family == CHARSET_UTF_16 || is_pair ? 2
                                                                   : 1;

    buffer_append_character(out, is_control ? byte : 0xFFFD);
    *text = span_skip(*text, length);
    return is_control;
}

/* Converts as much of @text as goes in one step, or with NULL ends it. False at a bad byte. */
static bool convert_step(Buffer *out, GIConv converter, Span *text)
{
    char converted[4096];
    char *to = converted;
    gsize room = sizeof converted;
    bool good = converter_step(converter, text, &to, &room);

    append_checked(out, span_between(converted, to), false);
    return good;
}

bool charset_differs_from_utf8(const Charset *charset, Span text)
{
    if (charset_is_wide(charset))
        return true;
    if (charset->family == CHARSET_UTF_8 || charset->family == CHARSET_UNDECLARED)
        return find_invalid(text) < span_end(text);
    return block_search(text.data, span_end(text), mark_nul_or_high, "") < span_end(text) ||
           (charset->family == CHARSET_ISO_2022 &&
            search_any(text.data, span_end(text), "\x1B\x0E") < span_end(text)) ||
           (charset->family == CHARSET_HZ && span_has(text, '~'));
}

bool charset_append_utf8(Buffer *out, const Charset *charset, Span text)
{
    if (!charset_differs_from_utf8(charset, text)) {
        buffer_append(out, text);
        return true;
    }
    if (charset->family == CHARSET_UTF_8 || charset->family == CHARSET_UNDECLARED)
        return append_checked(out, text, charset->family == CHARSET_UNDECLARED);
    if (charset->decoder != DECODER_ICONV)
        return east_asian_append_utf8(out, charset, text);

    GIConv converter = converter_take(charset);
    bool valid = true;

    if (converter == NULL) {
        append_checked(out, text, false);
        return false;
    }
    while (text.length > 0) {
        if (!convert_step(out, converter, &text) && text.length > 0)
            valid &= replace_bad_character(out, charset, &text);
    }
    convert_step(out, converter, NULL);
    converter_return(charset, converter);
    return valid;
}
