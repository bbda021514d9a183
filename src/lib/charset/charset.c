#include "charset/charset.h"

/* The rows that the code refers to by name come first. */
enum {
    UTF_8,
    WINDOWS_1252,
    UNDECLARED,
    ASCII,
    JIS_SUPPLEMENT,
    UTF_16,
    UTF_16LE,
    UTF_16BE,
    UTF_32,
    UTF_32LE,
    UTF_32BE,
};

/*
 * Every label of the WHATWG Encoding Standard, with the superset that it gives each, and the
 * further labels and charsets that are found in mail. GMime's table of names is not used, because
 * it grows with each label that it is asked about, and labels come from strangers.
 */
static const Charset charsets[] = {
    {"UTF-8", CHARSET_UTF_8,
     .labels = "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8"},
    {"WINDOWS-1252", CHARSET_SINGLE_BYTE,
     .labels =
         "iso-8859-1 windows-1252 cp1252 cp819 csisolatin1 ibm819 "
         "iso-ir-100 iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 l1 latin1 latin-1 x-cp1252 "
         "x-user-defined"},
    {"", CHARSET_UNDECLARED, .labels = ""},
    {"WINDOWS-1252", CHARSET_UNDECLARED, .labels = "us-ascii ascii ansi_x3.4-1968"},
    {"EUC-JP", CHARSET_EUC, .labels = ""},
    {"UTF-16", CHARSET_UTF_16,
     .labels = "utf-16 utf16 csunicode iso-10646-ucs-2 ucs-2 ucs2 unicode"},
    {"UTF-16LE", CHARSET_UTF_16, .labels = "utf-16le utf16le ucs-2le unicodefeff"},
    {"UTF-16BE", CHARSET_UTF_16, .labels = "utf-16be utf16be ucs-2be unicodefffe"},
    {"UTF-32", CHARSET_UTF_32, .labels = "utf-32 utf32 ucs-4 ucs4 iso-10646-ucs-4"},
    {"UTF-32LE", CHARSET_UTF_32, .labels = "utf-32le utf32le ucs-4le"},
    {"UTF-32BE", CHARSET_UTF_32, .labels = "utf-32be utf32be ucs-4be"},

    {"ISO-8859-15", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-15 csisolatin9 iso8859-15 iso885915 iso_8859-15 l9 latin9 latin-9"},
    {"ISO-2022-JP-2", CHARSET_ISO_2022, .labels = "iso-2022-jp-2 iso2022jp2 csiso2022jp2"},
    {"ISO-2022-JP-2", CHARSET_ISO_2022, DECODER_ISO_2022_JP,
     "iso-2022-jp* iso2022jp* iso2022-jp* csiso2022jp* cp5022*"},
    {"CP932", CHARSET_SHIFT_JIS,
     .labels = "shift_jis* csshiftjis ms932 ms_kanji shift-jis sjis windows-31j x-sjis cp932"},
    {"GB18030", CHARSET_DOUBLE_BYTE, DECODER_GB18030,
     "gb2312* gbk gb18030 chinese csgb2312 csiso58gb231280 gb_2312 gb_2312-80 iso-ir-58 x-gbk "
     "cp936 ms936 windows-936 euc-cn"},
    {"BIG5-HKSCS", CHARSET_DOUBLE_BYTE, DECODER_BIG5,
     "big5* cn-big5 csbig5 x-x-big5 big-5 chinesebig5 cp950"},
    {"CP949", CHARSET_DOUBLE_BYTE,
     .labels =
         "euc-kr cseuckr csksc56011987 iso-ir-149 korean ks_c_5601* ksc5601 ksc_5601 windows-949 "
         "cp949 uhc"},
    {"EUC-JP-MS", CHARSET_EUC, DECODER_EUC_JP, "euc-jp cseucpkdfmtjapanese x-euc-jp eucjp"},
    {"KOI8-R", CHARSET_SINGLE_BYTE, .labels = "koi8-r cskoi8r koi koi8 koi8_r"},
    {"KOI8-U", CHARSET_SINGLE_BYTE, .labels = "koi8-u koi8-ru"},
    {"WINDOWS-1250", CHARSET_SINGLE_BYTE, .labels = "windows-1250 cp1250 x-cp1250"},
    {"WINDOWS-1251", CHARSET_SINGLE_BYTE, .labels = "windows-1251 cp1251 x-cp1251"},
    {"WINDOWS-1253", CHARSET_SINGLE_BYTE, .labels = "windows-1253 cp1253 x-cp1253"},
    {"WINDOWS-1254", CHARSET_SINGLE_BYTE,
     .labels =
         "windows-1254 cp1254 csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 "
         "iso_8859-9:1989 l5 latin5 x-cp1254"},
    {"WINDOWS-1255", CHARSET_SINGLE_BYTE, .labels = "windows-1255 cp1255 x-cp1255"},
    {"WINDOWS-1256", CHARSET_SINGLE_BYTE, .labels = "windows-1256 cp1256 x-cp1256"},
    {"WINDOWS-1257", CHARSET_SINGLE_BYTE, .labels = "windows-1257 cp1257 x-cp1257"},
    {"WINDOWS-1258", CHARSET_SINGLE_BYTE, .labels = "windows-1258 cp1258 x-cp1258"},
    {"CP874", CHARSET_SINGLE_BYTE,
     .labels = "windows-874 dos-874 iso-8859-11 iso8859-11 iso885911 tis-620 cp874"},
    {"ISO-8859-2", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-2 csisolatin2 iso-ir-101 iso8859-2 iso88592 iso_8859-2 iso_8859-2:1987 l2 "
               "latin2"},
    {"ISO-8859-3", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-3 csisolatin3 iso-ir-109 iso8859-3 iso88593 iso_8859-3 iso_8859-3:1988 l3 "
               "latin3"},
    {"ISO-8859-4", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-4 csisolatin4 iso-ir-110 iso8859-4 iso88594 iso_8859-4 iso_8859-4:1988 l4 "
               "latin4"},
    {"ISO-8859-5", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-5 csisolatincyrillic cyrillic iso-ir-144 iso8859-5 iso88595 iso_8859-5 "
               "iso_8859-5:1988"},
    {"ISO-8859-6", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-6 arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 "
               "iso-8859-6-e "
               "iso-8859-6-i iso-ir-127 iso8859-6 iso88596 iso_8859-6 iso_8859-6:1987"},
    {"ISO-8859-7", CHARSET_SINGLE_BYTE,
     .labels =
         "iso-8859-7 csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 iso8859-7 iso88597 "
         "iso_8859-7 iso_8859-7:1987 sun_eu_greek"},
    {"ISO-8859-8", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-8 csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 iso8859-8 "
               "iso88598 "
               "iso_8859-8 iso_8859-8:1988 visual iso-8859-8-i csiso88598i logical"},
    {"ISO-8859-10", CHARSET_SINGLE_BYTE,
     .labels = "iso-8859-10 csisolatin6 iso-ir-157 iso8859-10 iso885910 l6 latin6"},
    {"ISO-8859-13", CHARSET_SINGLE_BYTE, .labels = "iso-8859-13 iso8859-13 iso885913"},
    {"ISO-8859-14", CHARSET_SINGLE_BYTE, .labels = "iso-8859-14 iso8859-14 iso885914"},
    {"ISO-8859-16", CHARSET_SINGLE_BYTE, .labels = "iso-8859-16"},
    {"IBM866", CHARSET_SINGLE_BYTE, .labels = "ibm866 866 cp866 csibm866"},
    {"MACINTOSH", CHARSET_SINGLE_BYTE, .labels = "macintosh csmacintosh mac x-mac-roman"},
    {"MAC-CYRILLIC", CHARSET_SINGLE_BYTE, .labels = "x-mac-cyrillic x-mac-ukrainian"},

    /* Browsers refuse these or do not know them, but mail programs read them. */
    {"UTF-7", CHARSET_UTF_7, .labels = "utf-7 utf7 unicode-1-1-utf-7 csunicode11utf7"},
    {"ISO-2022-KR", CHARSET_ISO_2022, .labels = "iso-2022-kr csiso2022kr"},
    {"ISO-2022-CN-EXT", CHARSET_ISO_2022, .labels = "iso-2022-cn iso-2022-cn-ext"},
    {"HZ", CHARSET_HZ, DECODER_HZ, "hz-gb-2312 hz"},
    {"JOHAB", CHARSET_DOUBLE_BYTE, .labels = "johab cp1361"},
    {"EUC-TW", CHARSET_EUC, .labels = "euc-tw x-euc-tw"},
    {"IBM437", CHARSET_SINGLE_BYTE, .labels = "ibm437 cp437"},
    {"IBM850", CHARSET_SINGLE_BYTE, .labels = "ibm850 cp850"},
    {"IBM852", CHARSET_SINGLE_BYTE, .labels = "ibm852 cp852"},
    {"VISCII", CHARSET_SINGLE_BYTE, .labels = "viscii"},
};

G_STATIC_ASSERT(G_N_ELEMENTS(charsets) <= CHARSET_SLOTS);

static const struct {
    Span bytes;
    size_t charset;
} byte_order_marks[] = {
    {SPAN_INIT("\xEF\xBB\xBF"), UTF_8},    {SPAN_INIT("\xFF\xFE\0\0"), UTF_32LE},
    {SPAN_INIT("\0\0\xFE\xFF"), UTF_32BE}, {SPAN_INIT("\xFF\xFE"), UTF_16LE},
    {SPAN_INIT("\xFE\xFF"), UTF_16BE},
};

size_t charset_index(const Charset *charset)
{
    return (size_t)(charset - charsets);
}

const Charset *charset_utf8(void)
{
    return &charsets[UTF_8];
}

const Charset *charset_undeclared(void)
{
    return &charsets[UNDECLARED];
}

const Charset *charset_jis_supplement(void)
{
    return &charsets[JIS_SUPPLEMENT];
}

const Charset *charset_by_label(Span label)
{
    label = span_trim(label);
    if (label.length == 0)
        return NULL;

        /* Nearly all mail has the first label of one of the first rows. */
#pragma GCC unroll 8
    for (size_t i = 0; i <= ASCII; i++) {
        if (span_equal_nocase(label, (Span){charsets[i].labels, strcspn(charsets[i].labels, " ")}))
            return &charsets[i];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++) {
        if (span_in_list_nocase(label, charsets[i].labels))
            return &charsets[i];
    }
    return NULL;
}

const Charset *charset_of_text(Span text, const Charset *declared)
{
    /* RFC 2781 makes text without a mark big-endian, but Windows writes it the other way. */
    bool little_endian = text.length >= 2 && text.data[0] != '\0' && text.data[1] == '\0';

#pragma GCC unroll 8
    for (size_t i = 0; i < G_N_ELEMENTS(byte_order_marks); i++) {
        if (span_starts(text, byte_order_marks[i].bytes))
            return &charsets[byte_order_marks[i].charset];
    }
    if (declared == &charsets[UTF_16])
        return &charsets[little_endian ? UTF_16LE : UTF_16BE];
    if (declared == &charsets[UTF_32])
        return &charsets[little_endian ? UTF_32LE : UTF_32BE];
    return declared;
}
