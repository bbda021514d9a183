#include "cli/browser.h"
#include "cli/command.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "convert/convert.h"
#include "io/output-file.h"
#include "site/site.h"

#include <malloc.h>
#include <unistd.h>

#define REUSED_MEMORY (16 << 20)

static struct {
    guint64 message; /* 0 for the only one */
    const char *output;
    bool open;
} given;

static bool parse_message(const char *number, GError **error)
{
    return g_ascii_string_to_unsigned(number, 10, 1, G_MAXINT64, &given.message, NULL) ||
           option_reject(error, "--message", number, "a number from 1");
}

static const Option options[] = {
    {"message", 0, "N", "Show message N of an mbox or folder", .parse = parse_message},
    {"output", 'o', "FILE", "Write the page to FILE", .text = &given.output},
    {"open", 0, NULL, "Show the page in $BROWSER or with xdg-open", .flag = &given.open},
    {0},
};

/* The search for the message that was asked for. It runs on one thread. */
typedef struct {
    Settings *settings;
    guint64 count;
    GBytes *page;
    GError *error;
} Search;

static bool consider(Message *message, void *data, G_GNUC_UNUSED GError **error)
{
    Search *search = data;

    if (++search->count == MAX(given.message, 1))
        search->page = site_render(&search->settings->run, message,
                                   settings_page_flags(search->settings), &search->error);
    /* With no --message, the search goes on to see whether there are more. */
    message->ends_run = search->count == (given.message > 0 ? given.message : 2);
    return true;
}

/* A new page is no more readable than the mail that it shows, and never takes that mail's place. */
static bool write_to_file(Span page, const char *source, GError **error)
{
    struct stat input;
    bool is_file = (source != NULL ? stat(source, &input) : fstat(STDIN_FILENO, &input)) == 0 &&
                   S_ISREG(input.st_mode);
    g_auto(OutputFile) file;

    if (!output_file_open(&file, given.output, is_file ? input.st_mode & DEFFILEMODE : DEFFILEMODE,
                          error))
        return false;
    if (is_file && output_file_replaces(&file, &input))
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
    if (search->error != NULL)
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
        write_to_file(page, path, &error);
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
    /* One part after another is decoded and freed. Memory that is kept is not faulted in again. */
    mallopt(M_MMAP_THRESHOLD, REUSED_MEMORY);
    mallopt(M_TRIM_THRESHOLD, REUSED_MEMORY);
    settings->run.jobs = 1;
    settings->run.task = (Task){.work = consider, .data = &search};

    Output *output = given.open || operand_path(given.output) != NULL ? NULL : &standard;
    mail_read(&settings->run, path, output, &error);

    int status = error != NULL ? status_of_error(error) : show(&search, path, output);
    g_clear_pointer(&search.page, g_bytes_unref);
    g_clear_error(&search.error);
    return status;
}

const Command view_command = {
    .name = "view",
    .operands = "[FILE]",
    .summary = "Write a message or saved page as one safe, self-contained HTML page",
    .examples = "  basemail view --open message.eml\n"
                "  basemail view --message 3 -o page.html inbox.mbox\n"
                "  basemail view --no-headers < message.eml | w3m -T text/html",
    .options = {options, page_options, base_options, rules_options, run_options},
    .run = run_view,
};
