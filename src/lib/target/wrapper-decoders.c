#include "target/wrapper-decoders.h"

#include "bytes/search.h"
#include "target/host.h"

#define SHORTEST_RUN 2

bool decode_percent(Span text, Buffer *out)
{
    return append_hex_decoded(out, text, '%');
}

/* -1 if @byte is a digit of neither alphabet. */
static int base64_digit(char byte)
{
    if (byte_is_letter(byte))
        return byte >= 'a' ? byte - 'a' + 26 : byte - 'A';
    if (g_ascii_isdigit(byte))
        return byte - '0' + 52;
    return byte_is_one_of(byte, "+-") ? 62 : byte_is_one_of(byte, "/_") ? 63 : -1;
}

/* A body's decoder passes over what is no digit. Here that would turn damage into a wrong URL. */
bool decode_base64(Span text, Buffer *out)
{
    size_t start = out->length;
    unsigned bits = 0;
    unsigned count = 0;

    if (!decode_percent(text, out))
        return false;

    Span digits = span_skip(buffer_span(out), start);
    while (span_ends(digits, SPAN("=")))
        digits.length--;
    out->length = start;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = base64_digit(digits.data[i]);

        if (digit < 0)
            return false;
        bits = bits << 6 | (unsigned)digit;
        if ((count += 6) >= 8) {
            count -= 8;
            out->data[out->length++] = (char)(bits >> count);
        }
    }
    /* Bits that are left over show that the text was cut. */
    return count < 6 && (bits & ((1U << count) - 1)) == 0;
}

bool decode_dashes(Span text, Buffer *out)
{
    for (const char *at = text.data, *end = span_end(text);; at++) {
        Span piece = span_between(at, search_any(at, end, "_"));

        if (!append_hex_decoded(out, piece, '-'))
            return false;
        if ((at = span_end(piece)) == end)
            return true;
        buffer_append_byte(out, '/');
    }
}

/* What lies between the first @opening and the last @closing; a span with no data if nothing. */
static Span find_between(Span text, Span opening, Span closing)
{
    const char *end = span_end(text);
    Span inside =
        span_skip(span_between(search_text(text.data, end, opening), end), opening.length);

    while (inside.length > 0 && !span_ends(inside, closing))
        inside.length--;
    return inside.length > 0 ? span_head(inside, inside.length - closing.length) : (Span){NULL, 0};
}

/* The table must be used up exactly. */
static bool put_back(Span text, Span table, Buffer *out)
{
    const char *end = span_end(text);
    const char *at = text.data;

    for (const char *star; (star = search_any(at, end, "*")) < end;) {
        int run = end - star > 2 && star[1] == '*' ? base64_digit(star[2]) : -1;
        size_t length = run >= 0 ? (size_t)run + SHORTEST_RUN : 1;

        if (length > table.length)
            return false;
        buffer_append(out, span_between(at, star));
        buffer_append(out, span_head(table, length));
        table = span_skip(table, length);
        at = star + (run >= 0 ? 3 : 1);
    }
    buffer_append(out, span_between(at, end));
    return table.length == 0;
}

bool decode_stars(Span text, Buffer *out)
{
    static const Span closing = SPAN_INIT("__;");
    Span inside = find_between(text, SPAN("/__"), closing);

    if (inside.data == NULL)
        return false;

    const char *start = span_end(inside) + closing.length;
    Span digits = span_between(start, search_any(start, span_end(text), "!"));
    g_auto(Buffer) table = buffer_new(out->memory);

    return span_end(digits) < span_end(text) &&
           (digits.length == 0 || decode_base64(digits, &table)) &&
           put_back(inside, buffer_span(&table), out);
}

bool decode_underscores(Span text, Buffer *out)
{
    Span inside = find_between(text, SPAN("/___"), SPAN("___."));

    if (inside.data != NULL)
        buffer_append(out, inside);
    return inside.data != NULL;
}

bool decode_flagged(Span text, Buffer *out)
{
    const char *end = span_end(text);
    Span flags = span_between(text.data, search_byte(text.data, end, '/'));
    const char *start = span_skip(text, flags.length + 1).data;

    buffer_append(out, span_has(flags, 's') ? SPAN("https://") : SPAN("http://"));
    return decode_percent(span_between(start, search_byte(start, end, '/')), out);
}
