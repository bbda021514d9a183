#include "cli/command.h"
#include "cli/link-json.h"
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

typedef struct {
    Message *message;
    char *fault; /* why the list is not complete, or NULL */
} Listing;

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
        json_writer_append(*message->memo, message, reference);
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
    Listing listing = {message, NULL};

    if (*message->memo == NULL)
        *message->memo = json_writer_new();
    json_writer_begin_message(*message->memo);

    bool listed = visit(&listing, error);
    if (listed && listing.fault != NULL) {
        g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED, listing.fault);
        listed = false;
    }
    g_free(listing.fault);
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
                                .free_memo = json_writer_free,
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
    .serves_mailcap = true,
    .run = run_links,
};
