#include "cli/command.h"
#include "cli/status.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const Command *const commands[] = {
    &rewrite_command, &links_command,   &explain_command,
    &convert_command, &resolve_command, &parse_command,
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

static void describe(GOptionContext *context, const Command *command)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (command == &rewrite_command) {
        g_string_append(text, "Commands, each with its own --help:\n");
        for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
            g_string_append_printf(text, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text, "Examples:\n%s\n", command->examples);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, text->str);
}

static int print_and_close(const char *text)
{
    return fputs(text, stdout) >= 0 && fclose(stdout) == 0 ? EX_OK : EX_TEMPFAIL;
}

static int print_help(GOptionContext *context, const Command *command)
{
    describe(context, command);

    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    g_autoptr(GString) text = g_string_new(help);

    /* GLib's ellipsis is the only character that depends on the locale. */
    g_string_replace(text, "[OPTION\xE2\x80\xA6]", "[OPTION...]", 1);
    return print_and_close(text->str);
}

/* GLib aborts when one of its own small allocations fails. A delivery agent should try again. */
static void exit_on_fatal_error(G_GNUC_UNUSED const char *domain,
                                G_GNUC_UNUSED GLogLevelFlags level, const char *message,
                                G_GNUC_UNUSED void *data)
{
    fprintf(stderr, "basemail: %s\n", message);
    _exit(EX_TEMPFAIL);
}

/* If a standard stream is closed, no mailbox may get its number and with it a stray write. */
static void prepare_process(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            _exit(EX_TEMPFAIL);
    }
    signal(SIGXFSZ, SIG_IGN);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      exit_on_fatal_error, NULL);
}

/* GOption leaves "--" in place if an operand after it starts with a dash. */
static char **drop_separator(char **operands)
{
    for (char **at = operands; *at != NULL; at++) {
        if (strcmp(*at, "--") == 0) {
            memmove(operands + 1, operands, (size_t)(at - operands) * sizeof *at);
            return operands + 1;
        }
    }
    return operands;
}

/* GOption takes "-j 2" but not "-j2", which is how people write it. */
static void spell_out_jobs(char **arguments, GPtrArray *owned)
{
    for (char **at = arguments; *at != NULL && strcmp(*at, "--") != 0; at++) {
        if (g_str_has_prefix(*at, "-j") && g_ascii_isdigit((*at)[2])) {
            *at = g_strconcat("--jobs=", *at + 2, NULL);
            g_ptr_array_add(owned, *at);
        }
    }
}

int main(int argc, char **argv)
{
    const Command *named = argc > 1 ? find_command(argv[1]) : NULL;
    const Command *command = named != NULL ? named : &rewrite_command;
    g_autofree char *program =
        g_strconcat("basemail ", named != NULL ? named->name : "[COMMAND]", NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_auto(Settings) settings;

    prepare_process();
    g_set_prgname(program);
    g_option_context_set_help_enabled(context, FALSE);
    settings_init(&settings, context, command->options);
    if (named != NULL) {
        argc--;
        argv++;
    }
    spell_out_jobs(argv, owned);
    if (!g_option_context_parse(context, &argc, &argv, &error) ||
        !settings_apply(&settings, &error))
        return status_of_usage(command->name, "%s", error->message);
    if (settings.help)
        return print_help(context, command);
    if (settings.version)
        return print_and_close("basemail " VERSION "\n");

    argv[argc] = NULL;
    char **operands = drop_separator(argv + 1);
    int status = named == NULL ? check_first_operand(operands) : EX_OK;
    return status != EX_OK ? status : command->run(&settings, operands);
}
