#include "cli/browser.h"
#include "cli/command.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "cli/terminal.h"
#include "convert/convert.h"
#include "io/linux.h"
#include "io/output-file.h"
#include "mailbox/as-sent.h"

#include <malloc.h>
#include <unistd.h>

#define REUSED_MEMORY (16 << 20)
/* From this size on, clearing a huge page costs less than faulting in small ones. */
#define LARGE_MESSAGE (512 << 10)
#define NARROWEST_TEXT 10
#define WIDEST_TEXT 10000

static struct {
    guint64 message; /* 0 for the only one */
    const char *output;
    bool open;
    bool as_text;
    guint64 width;      /* or 0 */
    const char *colour; /* or NULL */
} given;

static bool parse_message(const char *number, GError **error)
{
    return g_ascii_string_to_unsigned(number, 10, 1, G_MAXINT64, &given.message, NULL) ||
           option_reject(error, "--message", number, "a number from 1");
}

static bool parse_form(const char *name, GError **error)
{
    given.as_text = g_ascii_strcasecmp(name, "text") == 0;
    return given.as_text || g_ascii_strcasecmp(name, "html") == 0 ||
           option_reject(error, "--to", name, "html or text");
}

static bool parse_width(const char *number, GError **error)
{
    return g_ascii_string_to_unsigned(number, 10, NARROWEST_TEXT, WIDEST_TEXT, &given.width,
                                      NULL) ||
           option_reject(error, "--width", number, "a number from 10 to 10000");
}

static bool parse_colour(const char *when, GError **error)
{
    given.colour = when;
    return span_in_list_nocase(span_of_string(when), "auto always never") ||
           option_reject(error, "--color", when, "auto, always or never");
}

static const Option options[] = {
    {"to", 0, "html|text", "Write a page, or text for a pager", .parse = parse_form},
    {"width", 0, "N", "Wrap the text at N columns, not the terminal's", .parse = parse_width},
    {"color", 0, "WHEN", "Colour the text: auto, always or never", .parse = parse_colour},
    {"message", 0, "N", "Show message N of an mbox or folder", .parse = parse_message},
    {"output", 'o', "FILE", "Write to FILE", .text = &given.output},
    {"open", 0, NULL, "Show the page in $BROWSER or with xdg-open", .flag = &given.open},
    {0},
};

/* The search for the message that was asked for. It runs on one thread. */
typedef struct {
    Settings *settings;
    guint64 count;
    struct stat source; /* the file that it is in */
    bool is_file;
    bool is_public;
    GBytes *page;
    GError *error;
} Search;

/* Whether every user may reach the file at @path and read it. A pipe has no such path. */
static bool is_public(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    struct stat status;

    if (real == NULL || stat(real, &status) != 0 || !S_ISREG(status.st_mode) ||
        (status.st_mode & S_IROTH) == 0)
        return false;
    for (char *slash; (slash = strrchr(real, '/')) > real;) {
        *slash = '\0';
        if (stat(real, &status) != 0 || (status.st_mode & S_IXOTH) == 0)
            return false;
    }
    return true;
}

static void note_source(Search *search, const char *path)
{
    bool is_standard_input = strcmp(path, "-") == 0;

    search->is_public = is_public(is_standard_input ? "/proc/self/fd/0" : path);
    search->is_file = (is_standard_input ? fstat(STDIN_FILENO, &search->source)
                                         : stat(path, &search->source)) == 0;
}

static guint text_width(void)
{
    return given.width > 0 || operand_path(given.output) != NULL ? (guint)given.width
                                                                 : terminal_width();
}

static BasemailTextFlags text_flags(void)
{
    bool is_wanted = operand_path(given.output) == NULL && terminal_wants_colour();

    if (given.colour != NULL && g_ascii_strcasecmp(given.colour, "auto") != 0)
        is_wanted = g_ascii_strcasecmp(given.colour, "always") == 0;
    return is_wanted ? BASEMAIL_TEXT_COLOUR | BASEMAIL_TEXT_HYPERLINKS : BASEMAIL_TEXT_DEFAULT;
}

static void render(Search *search, Message *message)
{
    g_autoptr(GBytes) sent =
        message_as_sent(message->bytes, message->path, message->in_mbox, &search->error);
    BasemailPageFlags flags = settings_page_flags(search->settings);
    g_autofree char *omissions = NULL;

    if (given.output != NULL)
        note_source(search, message->path);
    if (sent == NULL)
        return;

    G_GNUC_UNUSED g_autofree void *gap =
        g_bytes_get_size(sent) >= LARGE_MESSAGE ? linux_expect_heap(REUSED_MEMORY / 2) : NULL;
    search->page = given.as_text ? basemail_render_text(message->options, sent, flags, text_width(),
                                                        text_flags(), &omissions, &search->error)
                                 : basemail_render_page(message->options, sent, flags, &omissions,
                                                        &search->error);
    if (omissions != NULL) {
        message->totals->incomplete++;
        run_notice(&search->settings->run, NOTICE_WARNINGS, "%s: message %" G_GUINT64_FORMAT ": %s",
                   message->path, message->number, omissions);
    }
}

static bool consider(Message *message, void *data, G_GNUC_UNUSED GError **error)
{
    Search *search = data;

    if (++search->count == MAX(given.message, 1))
        render(search, message);
    /* With no --message, the search goes on to see whether there are more. */
    message->ends_run = search->count == (given.message > 0 ? given.message : 2);
    return true;
}

/* A new page is no more readable than the mail that it shows, and never takes that mail's place. */
static bool write_to_file(const Search *search, Span page, GError **error)
{
    g_auto(OutputFile) file;

    if (!output_file_open(&file, given.output, search->is_public ? DEFFILEMODE : S_IRUSR | S_IWUSR,
                          error))
        return false;
    if (search->is_file && output_file_replaces(&file, &search->source))
        return fail(error, IO_ERROR_CANNOT_CREATE, given.output,
                    "is the input, which the page would replace");
    output_write(&file.output, page);
    return output_file_commit(&file, error);
}

static int show(Search *search, const char *path, Output *output)
{
    const char *name = path != NULL ? path : "standard input";
    g_autoptr(GError) error = NULL;

    if (given.message == 0 && search->count > 1)
        return status_of_usage("view", "%s has several messages; pick one with --message N", name);
    if (search->error != NULL && search->error->domain == IO_ERROR)
        error = g_error_copy(search->error);
    else if (search->error != NULL)
        fail(&error, search->error->code == BASEMAIL_ERROR_MEMORY ? IO_ERROR_MEMORY : IO_ERROR_DATA,
             name, search->error->message);
    else if (search->count == 0)
        fail(&error, IO_ERROR_DATA, name, "holds no message");
    else if (search->page == NULL)
        return status_of_usage("view", "the last message of %s is number %" G_GUINT64_FORMAT, name,
                               search->count);
    if (error != NULL)
        return status_of_error(error);

    Span page = span_of_bytes(search->page);
    if (given.open) {
        int status = browser_show(page);

        if (status != EX_OK)
            return status;
    } else if (output == NULL) {
        write_to_file(search, page, &error);
    } else {
        output_write(output, page);
        stdout_close(output, &error);
    }
    return status_of_run(search->settings, error);
}

static int run_view(Settings *settings, char **operands)
{
    const char *path = operand_path(operands[0]);
    Search search = {.settings = settings};
    g_autoptr(GError) error = NULL;
    g_auto(Output) standard;

    stdout_open(&standard);
    if (g_strv_length(operands) > 1)
        return status_of_usage(
            "view", "'%s' is one file too many; for several, use convert --to html", operands[1]);
    if (given.open && given.output != NULL)
        return status_of_usage("view", "give -o or --open, not both");
    if (given.as_text ? given.open : given.width > 0 || given.colour != NULL)
        return status_of_usage("view", given.as_text ? "--open shows a page, and not --to text"
                                                     : "--width and --color need --to text");
    /* One part after another is decoded and freed. Memory that is kept is not faulted in again. */
    mallopt(M_MMAP_THRESHOLD, REUSED_MEMORY);
    mallopt(M_TRIM_THRESHOLD, REUSED_MEMORY);
    /* A mail program pipes an mbox when several messages are marked, whatever its recipe says. */
    if (path == NULL && settings->run.format == FORMAT_MESSAGE)
        settings->run.format = FORMAT_AUTO;
    settings->run.jobs = 1;
    settings->run.task = (Task){.work = consider, .data = &search};

    Output *output = given.open || operand_path(given.output) != NULL ? NULL : &standard;
    allow_mapping(&settings->run);
    mail_read(&settings->run, path, output, &error);

    int status = error != NULL ? status_of_error(error) : show(&search, path, output);
    g_clear_pointer(&search.page, g_bytes_unref);
    g_clear_error(&search.error);
    return status;
}

const Command view_command = {
    .name = "view",
    .operands = "[FILE]",
    .summary = "Write a message or saved page as one safe HTML page, or as text",
    .examples = "  basemail view --open message.eml\n"
                "  basemail view --message 3 -o page.html inbox.mbox\n"
                "  basemail view --to text message.eml | less",
    .options = {options, page_options, target_options, base_options, rules_options, run_options},
    .unlisted = "jobs",
    .serves_mailcap = true,
    .run = run_view,
};
