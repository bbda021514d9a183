#include "mime/charset.h"

#include "bytes/search.h"

#define LONGEST_NAME 40

/*
 * Labels map to the supersets that senders really mean by them. GMime's table of names is not
 * used: it grows with each label it is asked about, and the labels come from strangers.
 */
static const struct {
    const char *labels;
    Charset charset;
} charsets[] = {
    {"us-ascii utf-8 utf8", {SPAN_INIT("UTF-8"), CHARSET_PLAIN}},
    {"iso-8859-1 windows-1252", {SPAN_INIT("WINDOWS-1252"), CHARSET_PLAIN}},
    {"shift_jis* shift-jis sjis x-sjis ms_kanji ms932 cp932 windows-31j csshiftjis",
     {SPAN_INIT("CP932"), CHARSET_SHIFT_JIS}},
    {"gbk gb2312 gb18030 gb_2312* x-gbk cp936 ms936 windows-936 csgb2312 chinese",
     {SPAN_INIT("GB18030"), CHARSET_DOUBLE_BYTE}},
    {"big5* big-5 x-x-big5 cn-big5 csbig5 cp950", {SPAN_INIT("BIG5-HKSCS"), CHARSET_DOUBLE_BYTE}},
    {"euc-kr ks_c_5601* ksc5601 cp949 windows-949 uhc", {SPAN_INIT("CP949"), CHARSET_DOUBLE_BYTE}},
    {"johab cp1361", {SPAN_INIT("JOHAB"), CHARSET_DOUBLE_BYTE}},
    {"iso-2022-kr csiso2022kr", {SPAN_INIT("ISO-2022-KR"), CHARSET_ISO_2022}},
    {"iso-2022-cn*", {SPAN_INIT("ISO-2022-CN-EXT"), CHARSET_ISO_2022}},
    {"iso-2022-* iso2022* csiso2022* cp5022*", {SPAN_INIT("ISO-2022-JP-2"), CHARSET_ISO_2022}},
    {"hz hz-gb-2312", {SPAN_INIT("HZ"), CHARSET_HZ}},
    {"utf-7 utf7 unicode-1-1-utf-7 csunicode11utf7", {SPAN_INIT("UTF-7"), CHARSET_UTF_7}},
    {"utf-16* utf16* ucs-2* unicode unicodeff* iso-10646-ucs-2",
     {SPAN_INIT("UTF-16"), CHARSET_UTF_16}},
    {"utf-32* utf32* ucs-4*", {SPAN_INIT("UTF-32"), CHARSET_UTF_32}},
};

static const struct {
    Span mark;
    Charset charset;
} marks[] = {
    {SPAN_INIT("\xEF\xBB\xBF"), {SPAN_INIT("UTF-8"), CHARSET_PLAIN}},
    {SPAN_INIT("\xFF\xFE\0\0"), {SPAN_INIT("UTF-32LE"), CHARSET_UTF_32}},
    {SPAN_INIT("\0\0\xFE\xFF"), {SPAN_INIT("UTF-32BE"), CHARSET_UTF_32}},
    {SPAN_INIT("\xFF\xFE"), {SPAN_INIT("UTF-16LE"), CHARSET_UTF_16}},
    {SPAN_INIT("\xFE\xFF"), {SPAN_INIT("UTF-16BE"), CHARSET_UTF_16}},
};

static Charset look_up(Span label)
{
    if (label.length == 0)
        return charsets[0].charset;
    for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++) {
        if (span_in_list_nocase(label, charsets[i].labels))
            return charsets[i].charset;
    }
    /* iconv would skip the stray bytes, and could find a name that the table means to catch. */
    if (search_word_end(label.data, span_end(label), "-_.:") < span_end(label))
        return (Charset){SPAN("unknown"), CHARSET_PLAIN};
    return (Charset){span_head(label, LONGEST_NAME), CHARSET_PLAIN};
}

/* RFC 2781 makes unmarked text big-endian, but Windows writes it the other way. */
static bool is_little_endian(Span label, Span text)
{
    Span suffix = span_skip(label, label.length - 2);

    return span_equal_nocase(suffix, SPAN("le")) ||
           (!span_equal_nocase(suffix, SPAN("be")) && text.length >= 2 && text.data[0] != '\0' &&
            text.data[1] == '\0');
}

Charset charset_of(Span label, Span text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (span_starts(text, marks[i].mark))
            return marks[i].charset;
    }

    Charset charset = look_up(label);
    if (charset.family == CHARSET_UTF_16)
        charset.name = is_little_endian(label, text) ? SPAN("UTF-16LE") : SPAN("UTF-16BE");
    else if (charset.family == CHARSET_UTF_32)
        charset.name = is_little_endian(label, text) ? SPAN("UTF-32LE") : SPAN("UTF-32BE");
    return charset;
}

char *charset_known_name(Span label)
{
    Span known = look_up(label).name;
    g_autofree char *name = g_strndup(known.data, known.length);

    /* iconv skips other punctuation, which would make the set of valid names endless. */
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '-');

    g_autofree char *converted = g_convert("", 0, "UTF-8", name, NULL, NULL, NULL);
    return converted != NULL ? g_steal_pointer(&name) : NULL;
}

bool charset_differs_from_utf8(Charset charset, Span text)
{
    if (span_is_printable(text))
        return false;
    return !span_is_ascii(text) || span_has(text, '\0') ||
           (charset.family == CHARSET_ISO_2022 &&
            search_any(text.data, span_end(text), "\x1B\x0E") < span_end(text));
}

void charset_append_utf8(Buffer *out, Charset charset, Span text)
{
    if (!charset_differs_from_utf8(charset, text)) {
        buffer_append(out, text);
        return;
    }

    g_autofree char *name = g_strndup(charset.name.data, charset.name.length);
    gsize size = 0;
    g_autofree char *converted =
        g_convert(text.data, (gssize)text.length, "UTF-8", name, NULL, &size, NULL);
    Span best = converted != NULL ? (Span){converted, size} : text;
    g_autofree char *valid = g_utf8_make_valid(best.data, (gssize)best.length);

    buffer_append(out, span_of_string(valid));
}
