#include "cli/command.h"
#include "cli/status.h"
#include "convert/pipeline.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* If this much cannot be allocated after a crash, lack of memory is taken to be its cause. */
#define SPARE_MEMORY ((size_t)8 << 20)

static struct {
    bool help;
    bool version;
} given;

static const Option general_options[] = {
    {"help", 'h', NULL, "Print this help", .flag = &given.help},
    {"version", 0, NULL, "Print the version", .flag = &given.version},
    {0},
};

static const Command *const commands[] = {
    &view_command, &links_command,   &rewrite_command, &convert_command,
    &undo_command, &explain_command, &resolve_command, &parse_command,
};

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_strcmp0(name, commands[i]->name) == 0)
            return commands[i];
    }
    return NULL;
}

/* Whether one added, dropped, changed or swapped letter turns @typed into @name. */
static bool is_one_slip_from(const char *typed, const char *name)
{
    for (; *typed != '\0' && *typed == *name; typed++)
        name++;

    const char *typed_rest = *typed != '\0' ? typed + 1 : typed;
    const char *name_rest = *name != '\0' ? name + 1 : name;

    return strcmp(typed_rest, name) == 0 || strcmp(typed, name_rest) == 0 ||
           strcmp(typed_rest, name_rest) == 0 ||
           (*typed_rest == *name && *name_rest == *typed && *typed != '\0' && *name != '\0' &&
            strcmp(typed_rest + 1, name_rest + 1) == 0);
}

/* A first operand that is no file may be a command, mistyped or placed after the options. */
static int check_first_operand(char **operands)
{
    const char *word = operands[0];

    if (word == NULL || strpbrk(word, "./-") != NULL || access(word, F_OK) == 0)
        return EX_OK;
    if (find_command(word) != NULL)
        return status_of_usage(word, "the command '%s' goes before the options", word);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (is_one_slip_from(word, commands[i]->name))
            return status_of_usage(commands[i]->name, "no command or file '%s'; did you mean '%s'?",
                                   word, commands[i]->name);
    }
    if (operands[1] != NULL)
        return status_of_usage("rewrite", "no command '%s'", word);
    return EX_OK;
}

static int print_and_close(const char *text)
{
    return fputs(text, stdout) >= 0 && fclose(stdout) == 0 ? EX_OK : EX_TEMPFAIL;
}

static void append_overview(GString *text)
{
    g_string_append(text, "Commands, each with its own --help:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    g_string_append(text, "\nWithout a command, basemail is the filter \"rewrite\".\n\n");
}

static int print_help(const Command *command, bool is_named, const Option *const *tables)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (is_named)
        g_string_append_printf(text, "%s.\n\n", command->summary);
    else
        append_overview(text);
    g_string_append_printf(text, "Usage:\n  basemail %s [OPTION...] %s\n",
                           is_named ? command->name : "[rewrite]", command->operands);
    options_append_help(tables, command->unlisted, text);
    g_string_append_printf(text, "\nExamples:\n%s\n", command->examples);
    return print_and_close(text->str);
}

/*
 * When one of its own small allocations fails, GLib aborts, or overflows the stack in trying to say
 * so. A delivery agent should try again. Any other crash stays a crash.
 */
static void exit_if_out_of_memory(int number)
{
    if (errno == ENOMEM || mmap(NULL, SPARE_MEMORY, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        status_exit_at_once("out of memory");
    signal(number, SIG_DFL);
    raise(number);
}

static void exit_on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                                void *data)
{
    if ((level & G_LOG_LEVEL_ERROR) != 0 && !g_str_has_prefix(message, "assertion"))
        status_exit_at_once(message);
    g_log_default_handler(domain, level, message, data);
}

static void catch_lack_of_memory(void)
{
    static const int numbers[] = {SIGABRT, SIGTRAP, SIGSEGV};
    static char stack[SIGNAL_STACK_SIZE];
    const struct sigaction action = {.sa_handler = exit_if_out_of_memory, .sa_flags = SA_ONSTACK};
    struct sigaction before;

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        /* A sanitizer's handler stays. */
        if (sigaction(numbers[i], &action, &before) == 0 && before.sa_handler != SIG_DFL)
            sigaction(numbers[i], &before, NULL);
    }
}

/* The loader calls this before GLib's own start-up, which needs memory too. */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = catch_lack_of_memory;

/*
 * If a standard stream is closed, a mailbox could be opened under its descriptor, and a message
 * meant for that stream would then be written into the mailbox.
 */
static void prepare_process(void)
{
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};

    poll(streams, G_N_ELEMENTS(streams), 0);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if ((streams[fd].revents & POLLNVAL) != 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            _exit(EX_TEMPFAIL);
    }
    signal(SIGXFSZ, SIG_IGN);
    g_log_set_default_handler(exit_on_fatal_error, NULL);
}

static void print_notice(G_GNUC_UNUSED const Run *run, const char *text)
{
    complain("%s", text);
}

static int run_command(const Command *command, bool is_named, const Option *const *tables,
                       char **arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) operands = options_parse(tables, arguments, &error);
    g_autoptr(Settings) settings =
        operands != NULL ? settings_apply(command->serves_mailcap, &error) : NULL;

    if (settings == NULL)
        return status_of_usage(command->name, "%s", error->message);
    if (given.help)
        return print_help(command, is_named, tables);
    if (given.version)
        return print_and_close("basemail " VERSION "\n");
    settings->run.notice = print_notice;
    if (settings->ignores_charset)
        run_notice(&settings->run, NOTICE_WARNINGS,
                   "--charset is no known charset, and is ignored");

    int status = is_named ? EX_OK : check_first_operand((char **)operands->pdata);
    return status != EX_OK ? status : command->run(settings, (char **)operands->pdata);
}

int main(int argc, char **argv)
{
    const Command *named = argc > 1 ? find_command(argv[1]) : NULL;
    const Command *command = named != NULL ? named : &rewrite_command;
    const Option *tables[MOST_OPTION_TABLES + 2] = {0};
    size_t count = 0;

    for (; count < MOST_OPTION_TABLES && command->options[count] != NULL; count++)
        tables[count] = command->options[count];
    tables[count] = general_options;
    prepare_process();

    int status = run_command(command, named != NULL, tables, named != NULL ? argv + 1 : argv);
    options_clear(tables);
    target_options_clear();
    return status;
}
