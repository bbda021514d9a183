#include "cli/command.h"
#include "cli/repeats.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "convert/long-text.h"
#include "io/text.h"
#include "mailbox/as-sent.h"

static struct {
    unsigned kinds; /* a bit for each BasemailKind, or 0 for all */
    bool shown;
    bool suspicious;
    bool unique;
    bool text;
    bool json;
    Settings *settings;
} given;

static bool add_kind(const char *name)
{
    for (BasemailKind kind = 0; basemail_kind_name(kind) != NULL; kind++) {
        if (g_ascii_strcasecmp(name, basemail_kind_name(kind)) == 0) {
            given.kinds |= 1U << kind;
            return true;
        }
    }
    return false;
}

static bool parse_kinds(const char *list, GError **error)
{
    static const char choices[] = "link, image, style, script, frame, media, form, header or other";
    g_auto(GStrv) names = g_strsplit(list, ",", -1);

    for (char **name = names; *name != NULL; name++) {
        if (!add_kind(g_strstrip(*name)))
            return option_reject(error, "--kind", *name, choices);
    }
    return *names != NULL || option_reject(error, "--kind", list, choices);
}

static const Option options[] = {
    {"kind", 0, "KINDS", "Only these, such as link,header or image", .parse = parse_kinds},
    {"shown", 0, NULL, "Only those that view --to text numbers, in order", .flag = &given.shown},
    {"prefer", 0, "html|plain", "Which alternative that goes by",
     .parse = settings_parse_preference},
    {"suspicious", 0, NULL, "Only links with a warning", .flag = &given.suspicious},
    {"unique", 0, NULL, "List each URL once", .flag = &given.unique},
    {"text", 0, NULL, "Add a tab and the link's text", .flag = &given.text},
    {"json", 0, NULL, "Print JSON", .flag = &given.json},
    {0},
};

static void append_line(Message *message, const BasemailReference *reference)
{
    Buffer *out = message->out;

    message_append_printable(message, reference->url);
    if (given.text) {
        buffer_append_byte(out, '\t');
        text_append_printable(out, reference->text != NULL ? reference->text : "");
    }
    buffer_append_byte(out, '\n');
}

static inline void append_member(Buffer *out, const char *opening, const char *value)
{
    text_append(out, opening);
    text_append_json(out, value);
}

/* For the library's own names, which need no escapes. */
static inline void append_name(Buffer *out, const char *opening, const char *name)
{
    text_append(out, opening);
    if (name != NULL) {
        buffer_append_byte(out, '"');
        text_append(out, name);
        buffer_append_byte(out, '"');
    } else {
        text_append(out, "null");
    }
}

typedef struct {
    Message *message;
    char *fault; /* why the list is not complete, or NULL */
    /* The members that are the same in every object of one message: */
    Buffer opening;
    Buffer closing;
} Listing;

static void write_common_members(Listing *listing, const BasemailReference *reference)
{
    append_member(&listing->opening, "{\"source\":", listing->message->path);
    text_append(&listing->opening, ",\"message\":");
    buffer_append_number(&listing->opening, listing->message->number);
    append_member(&listing->closing, ",\"message_id\":", reference->message_id);
    append_name(&listing->closing, ",\"date\":", reference->date);
    text_append(&listing->closing, "}\n");
}

static void append_destination(Message *message, const BasemailReference *reference)
{
    Buffer *out = message->out;
    const char *separator = "";

    text_append(out, ",\"destination\":");
    message_append_json(message, reference->destination);
    append_member(out, ",\"host\":", reference->host);
    text_append(out, ",\"wrappers\":[");
    for (const char *const *name = reference->wrappers; *name != NULL; name++)
        append_name(out, name > reference->wrappers ? "," : "", *name);
    text_append(out, "],\"warnings\":[");
    for (BasemailWarnings warning = 1; warning <= reference->warnings; warning <<= 1) {
        if ((reference->warnings & warning) != 0) {
            append_name(out, separator, basemail_warning_name(warning));
            separator = ",";
        }
    }
    text_append(out, "]");
}

static void append_object(Listing *listing, const BasemailReference *reference)
{
    Buffer *out = listing->message->out;

    if (listing->opening.length == 0)
        write_common_members(listing, reference);
    buffer_append(out, buffer_span(&listing->opening));
    append_member(out, ",\"part\":", reference->part);
    append_member(out, ",\"where\":", reference->where);
    text_append(out, ",\"raw\":");
    message_append_json(listing->message, reference->raw);
    text_append(out, ",\"url\":");
    message_append_json(listing->message, reference->url);
    append_member(out, ",\"base\":", reference->base);
    append_name(out, ",\"base_source\":", basemail_source_name(reference->base_source));
    append_name(out, ",\"action\":", basemail_action_name(reference->action));
    if (reference->action == BASEMAIL_ACTION_KEPT)
        append_name(out, ",\"reason\":", basemail_reason_name(reference->reason));
    append_name(out, ",\"kind\":", basemail_kind_name(reference->kind));
    append_member(out, ",\"text\":", reference->text);
    append_member(out, ",\"target\":", reference->target);
    append_destination(listing->message, reference);
    buffer_append(out, buffer_span(&listing->closing));
}

static void list_reference(const BasemailReference *reference, void *data)
{
    Listing *listing = data;
    Message *message = listing->message;

    if ((given.kinds != 0 && (given.kinds & 1U << reference->kind) == 0) ||
        (reference->url == NULL && !given.json) ||
        (given.suspicious && reference->warnings == BASEMAIL_WARNING_NONE))
        return;
    if (given.unique)
        repeats_add_key(message, reference->url != NULL ? reference->url : reference->raw);
    if (given.json)
        append_object(listing, reference);
    else
        append_line(message, reference);
    message_flush(message);
}

/* Most mail has some file that is not searched, so that is told only to those who look closely. */
static void check_entity(const BasemailEntity *entity, void *data)
{
    Listing *listing = data;
    const Message *message = listing->message;

    if (entity->is_opaque)
        run_notice(&given.settings->run, given.suspicious ? NOTICE_WARNINGS : NOTICE_ALL,
                   "%s: message %" G_GUINT64_FORMAT ": part %s (%.200s) was not searched",
                   message->path, message->number, entity->part,
                   entity->filename != NULL ? entity->filename : entity->content_type);
    else if (entity->unsearched != NULL && listing->fault == NULL)
        listing->fault = g_strdup_printf("part %s: %s", entity->part, entity->unsearched);
}

static bool visit(Listing *listing, GError **error)
{
    const Message *message = listing->message;
    /* An mbox's quoting changes no URL, though it changes the text that is shown. */
    g_autoptr(GBytes) sent =
        message_as_sent(message->bytes, message->path, message->in_mbox && given.shown, error);

    if (sent == NULL)
        return false;
    if (given.shown)
        return basemail_visit_shown(message->options, sent, settings_page_flags(given.settings),
                                    list_reference, listing, &listing->fault, error);
    return basemail_visit(message->options, sent, check_entity, listing, list_reference, listing,
                          error);
}

static bool list_links(Message *message, G_GNUC_UNUSED void *data, GError **error)
{
    Memory *memory = message->out->memory;
    Listing listing = {message, NULL, buffer_new(memory), buffer_new(memory)};
    bool listed = visit(&listing, error);

    if (listed && listing.fault != NULL) {
        g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED, listing.fault);
        listed = false;
    }
    g_free(listing.fault);
    buffer_clear(&listing.opening);
    buffer_clear(&listing.closing);
    return listed;
}

static int run_links(Settings *settings, char **operands)
{
    g_autoptr(Repeats) repeats = given.unique ? repeats_new(given.text && !given.json) : NULL;

    if (settings->prefers_plain && !given.shown)
        return status_of_usage("links", "--prefer plain goes with --shown");
    given.settings = settings;
    settings->run.task = (Task){.work = list_links,
                                .finish = given.unique ? repeats_filter : NULL,
                                .free_value = (GDestroyNotify)g_ptr_array_unref,
                                .data = repeats,
                                .only_lists = true};
    return stdout_list(settings, operands);
}

const Command links_command = {
    .name = "links",
    .operands = "[PATH...]",
    .summary = "List every link and where it really leads",
    .examples = "  basemail links --kind link --unique --text message.eml\n"
                "  basemail links --suspicious --unwrap --text reported.eml\n"
                "  basemail links --json Maildir",
    .options = {options, MESSAGE_OPTIONS},
    .unlisted = "attachments keep-dkim no-keep-dkim strip-base",
    .run = run_links,
};
