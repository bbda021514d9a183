#include "target/host.h"

#include "bytes/shared-library.h"
#include "url/scheme.h"

#include <arpa/inet.h>
#include <idn2.h>

/* A label has at most 63 bytes as punycode, but more before invisible characters are dropped. */
#define LONGEST_LABEL 1024
#define PUNYCODE_PREFIX SPAN("xn--")

/* GLib follows IDNA 2003, which would give "strasse.de" where a browser goes to "straße.de". */
static SharedLibrary idn2 = {.file = SONAME_IDN2};

ALWAYS_INLINE Authority split_authority(Span scheme, Span text, bool is_web)
{
    const char *start = text.data;
    const char *end = search_any(start, span_end(text), "/\\?#@:");
    const char *colon = end;

    if (end < span_end(text) && byte_is_one_of(*end, "@:")) {
        end = search_any(end, span_end(text), "/\\?#");

        const char *at_sign = memrchr(start, '@', (size_t)(end - start));
        if (at_sign != NULL)
            start = at_sign + 1;
        colon = search_byte(start < end && *start == '[' ? search_byte(start, end, ']') : start,
                            end, ':');
    }
    return (Authority){.scheme = scheme,
                       .user_info = span_between(text.data, start),
                       .host = span_between(start, colon),
                       .port = span_between(colon, end),
                       .rest = span_between(end, span_end(text)),
                       .is_web = is_web};
}

Authority authority_of_text(Span text)
{
    return split_authority(span_head(text, 0), text, false);
}

Authority authority_of_url(Span url)
{
    bool is_web = span_starts_nocase(url, SPAN("http:")) || span_starts_nocase(url, SPAN("https:"));
    Span name = is_web ? span_head(url, url.data[4] == ':' ? 4 : 5) : scheme_name(url);
    Span rest = span_skip(url, name.length + 1);
    Span nothing = span_head(rest, 0);

    if (is_web || scheme_find(name)->is_special) {
        while (rest.length > 0 && byte_is_one_of(*rest.data, "/\\"))
            rest = span_skip(rest, 1);
    } else if (span_starts(rest, SPAN("//")) && scheme_find(name)->class != SCHEME_SCRIPT) {
        rest = span_skip(rest, 2);
    } else {
        return (Authority){name, nothing, nothing, nothing, rest, false};
    }
    return split_authority(name, rest, is_web);
}

static int hex_digit(char byte)
{
    unsigned digit = (unsigned)(guchar)byte - '0';
    unsigned letter = (unsigned)(guchar)(byte | 0x20) - 'a';

    return digit < 10 ? (int)digit : letter < 6 ? (int)letter + 10 : -1;
}

bool append_hex_decoded(Buffer *out, Span text, char mark)
{
    const char *end = span_end(text);
    char *to = buffer_reserve(out, text.length);

    if (to == NULL)
        return false;
    for (const char *at = text.data; at < end; at++) {
        if (*at != mark) {
            *to++ = *at;
            continue;
        }
        if (end - at < 3 || (hex_digit(at[1]) | hex_digit(at[2])) < 0)
            return false;
        *to++ = (char)(hex_digit(at[1]) << 4 | hex_digit(at[2]));
        at += 2;
    }
    out->length = (size_t)(to - out->data);
    return true;
}

/* Takes the first label, and the dot after it, off @rest. */
static Span take_label(Span *rest)
{
    Span label = span_between(rest->data, search_byte(rest->data, span_end(*rest), '.'));

    *rest = span_skip(*rest, label.length + 1);
    return label;
}

static bool append_label_as_ascii(Buffer *out, Span label)
{
    if (span_is_ascii(label)) {
        buffer_append(out, label);
        return true;
    }
    if (label.length > LONGEST_LABEL || !g_utf8_validate_len(label.data, label.length, NULL) ||
        !shared_library_load(&idn2))
        return false;

    g_autofree char *text = g_strndup(label.data, label.length);
    char *ascii = NULL;

    /* Browsers take symbols too, which libidn2 allows only in its transitional mode. */
    if (SHARED(idn2, idn2_to_ascii_8z)(text, &ascii, IDN2_NONTRANSITIONAL) != IDN2_OK &&
        SHARED(idn2, idn2_to_ascii_8z)(text, &ascii, IDN2_TRANSITIONAL) != IDN2_OK)
        return false;
    buffer_append(out, span_of_string(ascii));
    SHARED(idn2, idn2_free)(ascii);
    return true;
}

/* Marks all but small letters, digits, hyphens and dots. */
ALWAYS_INLINE Block mark_unusual(Block block, G_GNUC_UNUSED const char *set)
{
    return ~(Block)((block - 'a' < 26) | (block - '0' < 10) | (block - '-' < 2));
}

G_GNUC_NO_INLINE static bool append_unusual_name(Buffer *out, Span written)
{
    g_auto(Buffer) decoded = buffer_new(out->memory);
    size_t start = out->length;

    if (!append_hex_decoded(&decoded, written, '%'))
        return false;
    for (Span rest = buffer_span(&decoded); rest.length > 0;) {
        Span label = take_label(&rest);

        if (!append_label_as_ascii(out, label))
            return false;
        buffer_append(out, span_between(span_end(label), rest.data));
    }
    lower_from(out, start);

    Span name = span_skip(buffer_span(out), start);
    return search_unprintable_or(name.data, span_end(name), " #%/:<>?@[\\]^|") == span_end(name);
}

/* One part of an IPv4 address: decimal, octal after "0", or hexadecimal after "0x". */
static bool read_number(Span text, guint64 *number)
{
    unsigned base = span_starts(text, SPAN("0x")) ? 16 : span_starts(text, SPAN("0")) ? 8 : 10;

    *number = 0;
    for (size_t i = base == 16 ? 2 : 0; i < text.length; i++) {
        unsigned digit = (unsigned)hex_digit(text.data[i]);

        if (digit >= base)
            return false;
        *number = MIN(*number * base + digit, (guint64)G_MAXUINT32 + 1);
    }
    return text.length > 0;
}

static bool ends_in_number(Span name)
{
    const char *start = span_end(name);
    guint64 number = 0;

    while (start > name.data && start[-1] != '.')
        start--;

    Span label = span_between(start, span_end(name));
    while (start < span_end(name) && g_ascii_isdigit(*start))
        start++;
    return start > label.data && (start == span_end(name) || read_number(label, &number));
}

/* The last part fills all the bytes that the others have left. */
static bool read_ipv4(Span name, guint32 *address)
{
    guint64 number = 0;

    *address = 0;
    for (int bits = 32; bits > 0 && read_number(take_label(&name), &number); bits -= 8) {
        if (name.length == 0) {
            *address |= (guint32)number;
            return number >> bits == 0;
        }
        if (number > G_MAXUINT8)
            break;
        *address |= (guint32)number << (bits - 8);
    }
    return false;
}

static HostKind append_ipv6(Buffer *out, Span written)
{
    char text[INET6_ADDRSTRLEN] = {0};
    struct in6_addr address;

    if (written.length < 2 || written.length - 2 >= sizeof text || !span_ends(written, SPAN("]")))
        return HOST_NONE;
    memcpy(text, written.data + 1, written.length - 2);
    if (inet_pton(AF_INET6, text, &address) != 1)
        return HOST_NONE;
    buffer_append_byte(out, '[');
    buffer_append(out, span_of_string(inet_ntop(AF_INET6, &address, text, sizeof text)));
    buffer_append_byte(out, ']');
    return HOST_ADDRESS;
}

HostKind host_append(Buffer *out, Span written)
{
    size_t start = out->length;
    guint32 address = 0;

    if (written.length == 0)
        return HOST_NONE;
    if (span_starts(written, SPAN("[")))
        return append_ipv6(out, written);
    if (block_search(written.data, span_end(written), mark_unusual, NULL) == span_end(written))
        buffer_append(out, written);
    else if (!append_unusual_name(out, written))
        out->length = start;

    Span name = span_skip(buffer_span(out), start);
    name.length -= span_ends(name, SPAN(".")) ? 1 : 0;
    if (name.length > 0 && !ends_in_number(name))
        return HOST_NAME;

    bool is_address = read_ipv4(name, &address);
    out->length = start;
    for (int shift = 24; is_address && shift >= 0; shift -= 8) {
        buffer_append_number(out, address >> shift & G_MAXUINT8);
        buffer_append(out, shift > 0 ? SPAN(".") : SPAN(""));
    }
    return is_address ? HOST_ADDRESS : HOST_NONE;
}

/* The ways of writing that use several scripts, by the "highly restrictive" level of UTS #39. */
enum {
    JAPANESE = 1 << 0,
    KOREAN = 1 << 1,
    CHINESE = 1 << 2
};

static unsigned writings_with(GUnicodeScript script)
{
    switch (script) {
    case G_UNICODE_SCRIPT_LATIN:
    case G_UNICODE_SCRIPT_HAN:
        return JAPANESE | KOREAN | CHINESE;
    case G_UNICODE_SCRIPT_HIRAGANA:
    case G_UNICODE_SCRIPT_KATAKANA:
        return JAPANESE;
    case G_UNICODE_SCRIPT_HANGUL:
        return KOREAN;
    case G_UNICODE_SCRIPT_BOPOMOFO:
        return CHINESE;
    default:
        return 0;
    }
}

static bool text_mixes_scripts(const char *text)
{
    GUnicodeScript last = G_UNICODE_SCRIPT_COMMON;
    unsigned writings = JAPANESE | KOREAN | CHINESE;
    bool has_several = false;

    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(at));

        if (script == G_UNICODE_SCRIPT_COMMON || script == G_UNICODE_SCRIPT_INHERITED)
            continue;
        has_several |= last != G_UNICODE_SCRIPT_COMMON && script != last;
        writings &= writings_with(script);
        last = script;
    }
    return has_several && writings == 0;
}

static bool label_mixes_scripts(Span label)
{
    if (!span_starts(label, PUNYCODE_PREFIX) || label.length > LONGEST_LABEL ||
        !shared_library_load(&idn2))
        return false;

    g_autofree char *ascii = g_strndup(label.data, label.length);
    char *text = NULL;

    if (SHARED(idn2, idn2_to_unicode_8z8z)(ascii, &text, 0) != IDN2_OK)
        return false;

    bool mixes = g_utf8_validate(text, -1, NULL) && text_mixes_scripts(text);
    SHARED(idn2, idn2_free)(text);
    return mixes;
}

bool host_mixes_scripts(Span host)
{
    if (!span_has(host, '-'))
        return false;
    while (host.length > 0) {
        if (label_mixes_scripts(take_label(&host)))
            return true;
    }
    return false;
}
