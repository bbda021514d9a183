#include "charset/multibyte.h"

#include "bytes/search.h"

#define ESCAPE '\x1B'
#define SHIFT_OUT '\x0E'
#define SHIFT_IN '\x0F'

static void hide(char *at, size_t count)
{
    for (size_t i = 0; i < count; i++)
        at[i] = (char)(at[i] | 0x80);
}

static void hide_trail_bytes(char *at, const char *end, bool shift_jis)
{
    for (; end - at >= 2; at++) {
        while (end - at >= BLOCK_SIZE + 2 && block_bits(block_load(at)) == 0)
            at += BLOCK_SIZE;

        unsigned char lead = (unsigned char)at[0];
        unsigned char trail = (unsigned char)at[1];
        bool katakana = shift_jis && lead >= 0xA0 && lead < 0xE0;

        /* The digits in a four-byte GB18030 character mean nothing to any scanner. */
        if (lead > 0x80 && lead < 0xFF && !katakana && trail >= 0x40)
            hide(++at, 1);
    }
}

typedef struct {
    bool wide;    /* G0 is not ASCII */
    bool shifted; /* G1 is in use */
    MultibyteFindings findings;
} Iso2022;

/* Applies the escape sequence at @at, and returns its length. */
static size_t hide_escape(Iso2022 *state, char *at, const char *end)
{
    const char *final = at + 1;

    while (final < end && *final >= 0x20 && *final <= 0x2F)
        final++;
    if (final == end || !g_ascii_isgraph(*final)) {
        state->findings.damaged = true;
        return 1;
    }

    Span set = span_between(at + 1, final);
    size_t length = set.length + 2;
    bool was_wide = state->wide;

    if (set.length == 0) {
        /* A single shift takes one character: two bytes in ISO-2022-CN, one in ISO-2022-JP-2. */
        state->findings.damaged = true;
    } else if (span_equal(set, SPAN("("))) {
        state->wide = !byte_is_one_of(*final, "BJH");
        state->findings.unsafe_tilde |= *final != 'B';
    } else if (span_equal(set, SPAN("$")) || span_equal(set, SPAN("$("))) {
        state->wide = true;
    }
    /* An escape sequence between two ASCII characters becomes tabs, which a URL ignores. */
    if (was_wide || state->wide || state->shifted)
        hide(at, length);
    else
        memset(at, '\t', length);
    return length;
}

static MultibyteFindings hide_iso_2022(char *at, const char *end)
{
    Iso2022 state = {.findings.damaged = !span_is_ascii(span_between(at, end))};

    while (at < end) {
        size_t length = (size_t)(search_any(at, end, "\x1B\x0E\x0F") - at);

        if (state.wide || state.shifted)
            hide(at, length);
        at += length;
        if (at < end && *at == ESCAPE) {
            at += hide_escape(&state, at, end);
        } else if (at < end) {
            state.shifted = *at == SHIFT_OUT;
            hide(at++, 1);
        }
    }
    return state.findings;
}

/* RFC 1843: "~{" and "~}" enclose pairs of bytes. */
static MultibyteFindings hide_hz(char *at, const char *end)
{
    bool wide = false;

    while (end - at >= 2) {
        size_t length = wide || *at == '~' ? 2 : 1;
        bool was_wide = wide;

        if (*at == '~' && byte_is_one_of(at[1], "{}"))
            wide = at[1] == '{';
        if (wide || was_wide)
            hide(at, length);
        else if (*at == '~' && at[1] == '\n')
            *at = '\t';
        at += length;
    }
    return (MultibyteFindings){.unsafe_tilde = true};
}

MultibyteFindings multibyte_hide(CharsetFamily family, char *text, size_t length)
{
    if (family == CHARSET_ISO_2022)
        return hide_iso_2022(text, text + length);
    if (family == CHARSET_HZ)
        return hide_hz(text, text + length);
    hide_trail_bytes(text, text + length, family == CHARSET_SHIFT_JIS);
    return (MultibyteFindings){0};
}
