#include "formats/media-types.h"

#include "bytes/search.h"

#define OFFICE "application/vnd.openxmlformats-officedocument."
#define OPEN_DOCUMENT "application/vnd.oasis.opendocument."

/* The system's table is not used, as a page must be the same wherever it is made. */
static const struct {
    const char *type;
    const char *extensions; /* the usual one first */
    const char *other_subtypes;
} types[] = {
    {"text/plain", "txt", ""},
    {"text/html", "html htm", "x-amp-html"},
    {"text/calendar", "ics", ""},
    {"text/x-vcalendar", "vcs", ""},
    {"text/vcard", "vcf", "x-vcard directory"},
    {"text/css", "css", ""},
    {"text/csv", "csv", ""},
    {"text/markdown", "md", "x-markdown"},
    {"text/x-diff", "diff patch", "x-patch"},
    {"application/xml", "xml", ""},
    {"application/xhtml+xml", "xhtml", ""},
    {"application/json", "json", ""},
    {"application/ics", "ics", ""},
    {"message/rfc822", "eml", "global news"},
    {"image/png", "png", "x-png apng"},
    {"image/jpeg", "jpg jpeg jpe", "jpg pjpeg"},
    {"image/gif", "gif", ""},
    {"image/webp", "webp", ""},
    {"image/avif", "avif", ""},
    {"image/heic", "heic", "heif"},
    {"image/bmp", "bmp", "x-bmp x-ms-bmp"},
    {"image/tiff", "tiff tif", ""},
    {"image/svg+xml", "svg", ""},
    {"image/vnd.microsoft.icon", "ico", "x-icon"},
    {"audio/mpeg", "mp3", "mp3"},
    {"audio/mp4", "m4a", "x-m4a"},
    {"audio/ogg", "ogg", ""},
    {"audio/wav", "wav", "x-wav wave"},
    {"audio/basic", "au", ""},
    {"video/mp4", "mp4", ""},
    {"video/mpeg", "mpeg mpg", ""},
    {"video/quicktime", "mov", ""},
    {"video/webm", "webm", ""},
    {"font/woff", "woff", "font-woff"},
    {"font/woff2", "woff2", ""},
    {"application/pdf", "pdf", "x-pdf"},
    {"application/postscript", "ps", ""},
    {"application/rtf", "rtf", ""},
    {"application/zip", "zip", "x-zip-compressed"},
    {"application/gzip", "gz", "x-gzip"},
    {"application/x-tar", "tar", ""},
    {"application/msword", "doc", ""},
    {"application/vnd.ms-excel", "xls", ""},
    {"application/vnd.ms-powerpoint", "ppt", ""},
    {"application/vnd.ms-tnef", "dat", "ms-tnef"},
    {OFFICE "wordprocessingml.document", "docx", ""},
    {OFFICE "spreadsheetml.sheet", "xlsx", ""},
    {OFFICE "presentationml.presentation", "pptx", ""},
    {OPEN_DOCUMENT "text", "odt", ""},
    {OPEN_DOCUMENT "spreadsheet", "ods", ""},
    {OPEN_DOCUMENT "presentation", "odp", ""},
    {"application/pgp-signature", "asc", "pgp-keys"},
    {"application/pkcs7-signature", "p7s", "x-pkcs7-signature"},
    {"application/pkcs7-mime", "p7m", "x-pkcs7-mime"},
};

const char *media_type_of_name(Span name)
{
    const char *dot = memrchr(name.data, '.', name.length);
    Span extension = dot != NULL ? span_between(dot + 1, span_end(name)) : SPAN("");

    /* Any program may call its file ".dat". */
    if (span_equal_nocase(extension, SPAN("dat")))
        extension.length = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(types) && extension.length > 0; i++) {
        if (span_in_list_nocase(extension, types[i].extensions))
            return types[i].type;
    }
    return "application/octet-stream";
}

/* Senders often pick the wrong top-level type, as in text/rtf, so that only settles a tie. */
Span media_type_extension(const Entity *entity)
{
    Span found = SPAN("");

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        const char *slash = strchr(types[i].type, '/');

        if ((span_equal_nocase(entity->subtype, span_of_string(slash + 1)) ||
             span_in_list_nocase(entity->subtype, types[i].other_subtypes)) &&
            (found.length == 0 ||
             span_equal_nocase(entity->type, span_between(types[i].type, slash))))
            found = span_of_string(types[i].extensions);
    }
    return span_between(found.data, search_byte(found.data, span_end(found), ' '));
}
