#include "formats/tnef.h"

#include "charset/to-utf8.h"
#include "formats/compressed-rtf.h"
#include "formats/little-endian.h"
#include "formats/repack.h"

#define SIGNATURE SPAN("\x78\x9F\x3E\x22")
#define KEY_SIZE 2
#define GUID_SIZE 16
#define LABEL_SIZE (sizeof "cp4294967295")

/* A stream is a list of attributes, of which two hold lists of properties. */
enum {
    ATTRIBUTE_CLASS = 0x8008,
    ATTRIBUTE_ORIGINAL_CLASS = 0x0006,
    ATTRIBUTE_NEW_FILE = 0x9002,
    ATTRIBUTE_MESSAGE_PROPERTIES = 0x9003,
    ATTRIBUTE_FILE_PROPERTIES = 0x9005,
    FIRST_NAMED_PROPERTY = 0x8000,
};

enum {
    TYPE_OBJECT = 0x000D,
    TYPE_STRING = 0x001E,
    TYPE_UTF_16 = 0x001F,
    TYPE_GUID = 0x0048,
    TYPE_BINARY = 0x0102,
    TYPE_MULTIPLE = 0x1000,
};

/* The values that are used. Those from FILE_DATA on belong to one file, the best name first. */
typedef enum {
    CODE_PAGE,
    HTML_CODE_PAGE,
    BODY_TEXT,
    BODY_HTML,
    BODY_RTF,
    FILE_DATA,
    FILE_CONTENT_ID,
    FILE_LONG_NAME,
    FILE_TITLE,
    FILE_DISPLAY_NAME,
    SLOT_COUNT,
} Slot;

/* Where each comes from; 0 for nowhere. */
static const struct {
    guint32 attribute;
    guint32 property;
} origins[SLOT_COUNT] = {
    [CODE_PAGE] = {0x9007, 0},       [HTML_CODE_PAGE] = {0, 0x3FDE},
    [BODY_TEXT] = {0x800C, 0x1000},  [BODY_HTML] = {0, 0x1013},
    [BODY_RTF] = {0, 0x1009},        [FILE_DATA] = {0x800F, 0x3701},
    [FILE_CONTENT_ID] = {0, 0x3712}, [FILE_LONG_NAME] = {0, 0x3707},
    [FILE_TITLE] = {0x8010, 0x3704}, [FILE_DISPLAY_NAME] = {0, 0x3001},
};

typedef struct {
    Span bytes; /* its data is NULL if the stream has no such value */
    guint32 type;
} Value;

typedef struct {
    Value values[SLOT_COUNT];
    bool has_added_body;
    bool is_damaged;
    size_t parts;
    Buffer *out;
} Unpacker;

/* The label of a Windows code page. Most are known as "cp" and their number. */
static Span name_code_page(Value code_page, char *label)
{
    static const struct {
        guint32 number;
        const char *label;
    } others[] = {{65001, "utf-8"},  {20866, "koi8-r"},  {21866, "koi8-u"},    {51932, "euc-jp"},
                  {51949, "euc-kr"}, {54936, "gb18030"}, {38598, "iso-8859-8"}};
    guint32 number = little_endian(code_page.bytes);

    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (others[i].number == number)
            return span_of_string(others[i].label);
    }
    if (number > 28590 && number <= 28606)
        g_snprintf(label, LABEL_SIZE, "iso-8859-%u", number - 28590);
    else
        g_snprintf(label, LABEL_SIZE, "cp%u", number);
    return span_of_string(label);
}

/* @value without the NUL that ends a string. */
static Span text_of(Value value)
{
    Span terminator = value.type == TYPE_UTF_16 ? SPAN("\0\0") : SPAN("\0");

    while (span_ends(value.bytes, terminator))
        value.bytes.length -= terminator.length;
    return value.bytes;
}

static Span charset_of(Value text, Value code_page, char *label)
{
    return text.type == TYPE_UTF_16 ? SPAN("utf-16le") : name_code_page(code_page, label);
}

static void append_text(const Unpacker *unpacker, Slot slot, Buffer *out)
{
    Value value = unpacker->values[slot];
    char label[LABEL_SIZE];
    const Charset *charset =
        charset_by_label(charset_of(value, unpacker->values[CODE_PAGE], label));

    if (value.bytes.length > 0)
        charset_append_utf8(out, charset != NULL ? charset : charset_undeclared(), text_of(value));
}

static void add_part(Unpacker *unpacker, const RepackedPart *part)
{
    if (unpacker->parts++ == 0)
        repack_begin(unpacker->out);
    repack_add(unpacker->out, part);
}

static void add_rtf_body(Unpacker *unpacker)
{
    g_auto(Buffer) rtf = buffer_new(unpacker->out->memory);

    unpacker->is_damaged |= !compressed_rtf_read(unpacker->values[BODY_RTF].bytes, &rtf);
    add_part(unpacker, &(RepackedPart){.name = SPAN("body.rtf"), .content = buffer_span(&rtf)});
}

/* The three bodies say the same. All come before the first file. */
static void add_body(Unpacker *unpacker)
{
    const Value *values = unpacker->values;
    bool is_html = text_of(values[BODY_HTML]).length > 0;
    Value body = values[is_html ? BODY_HTML : BODY_TEXT];
    bool has_own_code_page = body.type == TYPE_BINARY && values[HTML_CODE_PAGE].bytes.length > 0;
    char label[LABEL_SIZE];
    RepackedPart part = {
        .type = is_html ? "text/html" : "text/plain",
        .charset = charset_of(body, values[has_own_code_page ? HTML_CODE_PAGE : CODE_PAGE], label),
        .content = text_of(body),
    };

    if (unpacker->has_added_body)
        return;
    unpacker->has_added_body = part.content.length > 0 || values[BODY_RTF].bytes.length > 0;
    if (part.content.length > 0)
        add_part(unpacker, &part);
    else if (unpacker->has_added_body)
        add_rtf_body(unpacker);
}

/* An attached message is an object that holds a stream of its own. */
static void add_file(Unpacker *unpacker)
{
    Value data = unpacker->values[FILE_DATA];
    g_auto(Buffer) name = buffer_new(unpacker->out->memory);
    g_auto(Buffer) id = buffer_new(unpacker->out->memory);

    if (data.bytes.data == NULL)
        return;
    for (Slot slot = FILE_LONG_NAME; slot < SLOT_COUNT && name.length == 0; slot++)
        append_text(unpacker, slot, &name);
    append_text(unpacker, FILE_CONTENT_ID, &id);

    Span content = span_skip(data.bytes, data.type == TYPE_OBJECT ? GUID_SIZE : 0);
    add_part(unpacker, &(RepackedPart){
                           .type = span_starts(content, SIGNATURE) ? "application/ms-tnef" : NULL,
                           .name = buffer_span(&name),
                           .content_id = buffer_span(&id),
                           .content = content,
                       });
}

static void add_pending_parts(Unpacker *unpacker)
{
    add_body(unpacker);
    add_file(unpacker);
    for (Slot slot = FILE_DATA; slot < SLOT_COUNT; slot++)
        unpacker->values[slot] = (Value){0};
}

/* The size of a value of @type, padding included; 0 if its length comes before it. */
static size_t size_of_type(guint32 type)
{
    switch (type) {
    case TYPE_OBJECT:
    case TYPE_STRING:
    case TYPE_UTF_16:
    case TYPE_BINARY:
        return 0;
    case TYPE_GUID:
        return GUID_SIZE;
    default:
        /* A double, a sum of money, the two kinds of time, and a 64-bit integer take eight. */
        return (type >= 0x05 && type <= 0x07) || type == 0x40 || type == 0x14 ? 8 : 4;
    }
}

static Span take_counted(ByteReader *reader)
{
    Span bytes = byte_reader_take(reader, byte_reader_number(reader, 4));

    reader->rest = span_skip(reader->rest, (4 - bytes.length % 4) % 4);
    return bytes;
}

static void read_property(Unpacker *unpacker, ByteReader *reader, bool is_of_file)
{
    guint32 type = byte_reader_number(reader, 2);
    guint32 id = byte_reader_number(reader, 2);
    size_t size = size_of_type(type & ~(guint32)TYPE_MULTIPLE);
    Value value = {.type = type};

    /* The name is a GUID and then a number, or a string. */
    if (id >= FIRST_NAMED_PROPERTY) {
        byte_reader_take(reader, GUID_SIZE);
        if (byte_reader_number(reader, 4) == 0)
            byte_reader_take(reader, 4);
        else
            take_counted(reader);
    }
    for (guint32 count = size == 0 || type & TYPE_MULTIPLE ? byte_reader_number(reader, 4) : 1;
         count > 0 && !reader->is_damaged; count--)
        value.bytes = size > 0 ? byte_reader_take(reader, size) : take_counted(reader);
    for (Slot slot = 0; slot < SLOT_COUNT && !reader->is_damaged && value.bytes.length > 0;
         slot++) {
        if (id != 0 && origins[slot].property == id && (slot >= FILE_DATA) == is_of_file)
            unpacker->values[slot] = value;
    }
}

static void read_properties(Unpacker *unpacker, Span list, bool is_of_file)
{
    ByteReader reader = {list, false};

    for (guint32 count = byte_reader_number(&reader, 4); count > 0 && !reader.is_damaged; count--)
        read_property(unpacker, &reader, is_of_file);
    unpacker->is_damaged |= reader.is_damaged;
}

static guint32 checksum(Span bytes)
{
    guint32 sum = 0;

    for (size_t i = 0; i < bytes.length; i++)
        sum += (guchar)bytes.data[i];
    return sum & 0xFFFF;
}

static void read_attribute(Unpacker *unpacker, ByteReader *reader)
{
    byte_reader_take(reader, 1); /* whether it is of the message or of a file, as its id says too */

    guint32 id = byte_reader_number(reader, 4) & 0xFFFF;
    Span bytes = byte_reader_take(reader, byte_reader_number(reader, 4));

    /* Old versions of Outlook wrote a wrong checksum for the class. */
    reader->is_damaged |= byte_reader_number(reader, 2) != checksum(bytes) &&
                          id != ATTRIBUTE_CLASS && id != ATTRIBUTE_ORIGINAL_CLASS;
    if (reader->is_damaged)
        return;
    if (id == ATTRIBUTE_NEW_FILE)
        add_pending_parts(unpacker);
    if (id == ATTRIBUTE_MESSAGE_PROPERTIES || id == ATTRIBUTE_FILE_PROPERTIES)
        read_properties(unpacker, bytes, id == ATTRIBUTE_FILE_PROPERTIES);
    for (Slot slot = 0; slot < SLOT_COUNT && id != 0; slot++) {
        if (origins[slot].attribute == id)
            unpacker->values[slot] = (Value){bytes, TYPE_STRING};
    }
}

FormatOutcome tnef_unpack(Span stream, Buffer *out)
{
    ByteReader reader = {span_skip(stream, SIGNATURE.length + KEY_SIZE), false};
    Unpacker unpacker = {.out = out};

    if (!span_starts(stream, SIGNATURE))
        return OUTCOME_DAMAGED;
    /* Gateways leave a line end after the last attribute. */
    while (reader.rest.length > 2 && !reader.is_damaged && !out->memory->exhausted)
        read_attribute(&unpacker, &reader);
    add_pending_parts(&unpacker);
    if (unpacker.parts > 0)
        repack_end(out);
    if (reader.is_damaged || unpacker.is_damaged)
        return OUTCOME_DAMAGED;
    return unpacker.parts > 0 ? OUTCOME_READ : OUTCOME_NOT_FOUND;
}
