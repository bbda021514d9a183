#include "mailbox/foreign.h"

#include "io/compression.h"
#include "io/directory.h"
#include "mime/other-formats.h"

#define TAR_MAGIC_OFFSET 257
#define UNPACK "; unpack it first"
#define EXPORT "; export it as an mbox"

/* Documents that are zip or OLE files inside. */
#define DOCUMENTS "doc* dot* xls* ppt* pps* vsd* pub odt ods odp odg epub pages numbers key jar db"

static const struct {
    size_t offset;
    Span magic;
    const char *description;
} formats[] = {
    {0, SPAN_INIT("\1\1\1\1"), "this is an MMDF mailbox; save it as an mbox with mutt"},
    {0, SPAN_INIT("BABYL OPTIONS:"), "this is a Babyl file; make it an mbox with Emacs's unrmail"},
    {0, SPAN_INIT("*mbx*\r\n"), "this is a UW IMAP mbx mailbox" EXPORT " with mailutil"},
    {0, SPAN_INIT("2 M1e C"), "this is a Dovecot dbox file" EXPORT " with doveadm"},
    {0, SPAN_INIT("\xCF\xAD\x12\xFE"), "this is an Outlook Express .dbx file" EXPORT},
    {0, SPAN_INIT("PK\3\4"), "this is a zip file" UNPACK},
    {0, SPAN_INIT("7z\xBC\xAF\x27\x1C"), "this is a 7-Zip file" UNPACK},
    {0, SPAN_INIT("Rar!\x1A\7"), "this is a RAR file" UNPACK},
    {0, SPAN_INIT("LZIP\1"), "this is an lzip file" UNPACK},
    {0, SPAN_INIT("\4\x22\x4D\x18"), "this is an LZ4 file" UNPACK},
    {0, SPAN_INIT("Dovecot-LZ4\r"), "this is Dovecot's LZ4 format" EXPORT " with doveadm"},
    {0, SPAN_INIT("CRYPTED\3\7"), "this is mail that Dovecot encrypted" EXPORT " with doveadm"},
    {0, SPAN_INIT("\x1F\x9D"), "this is a compress (.Z) file" UNPACK},
    {0, SPAN_INIT("\x5D\0\0"), "this is an LZMA file" UNPACK},
    {TAR_MAGIC_OFFSET, SPAN_INIT("ustar\0"), "this is a tar file" UNPACK},
    {TAR_MAGIC_OFFSET, SPAN_INIT("ustar  \0"), "this is a tar file" UNPACK},
};

const char *foreign_describe_file(Span opening)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (span_starts(span_skip(opening, formats[i].offset), formats[i].magic))
            return formats[i].description;
    }
    if (compression_recognise(opening) != NULL)
        return "this file is compressed twice" UNPACK;
    return other_format_describe(opening);
}

const char *foreign_describe_stray_file(Span opening, const char *name)
{
    bool is_utf16 =
        span_starts(opening, SPAN("\xFF\xFE")) || span_starts(opening, SPAN("\xFE\xFF"));
    bool is_mbox = span_starts(span_skip(opening, 2), SPAN("F\0r\0o\0m\0 ")) ||
                   span_starts(span_skip(opening, 3), SPAN("F\0r\0o\0m\0 "));

    if (name_has_extension(span_of_string(name), DOCUMENTS) || (is_utf16 && !is_mbox))
        return NULL;
    return foreign_describe_file(opening);
}

const char *foreign_describe_folder(int directory)
{
    /* Its index holds each message's size and digest. */
    if (file_exists(directory, "cyrus.header") || file_exists(directory, "cyrus.index"))
        return "this is a Cyrus spool; fetch the mail over IMAP, with mbsync for example";
    return NULL;
}

bool name_has_extension(Span name, const char *extensions)
{
    const char *dot = memrchr(name.data, '.', name.length);

    return dot != NULL && span_in_list_nocase(span_between(dot + 1, span_end(name)), extensions);
}
