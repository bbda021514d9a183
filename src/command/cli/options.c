#include "cli/options.h"

#include <getopt.h>

#define MOST_OPTIONS 64
#define HELP_COLUMN 28
/* What getopt_long() returns for an operand, and for the first option that has no letter. */
#define OPERAND 1
#define FIRST_CODE 256

/* The tables in the form that getopt_long() takes. */
typedef struct {
    const Option *options[MOST_OPTIONS];
    struct option names[MOST_OPTIONS + 1];
    char letters[MOST_OPTIONS * sizeof "x" + sizeof "-:"];
} GetoptTables;

static void gather(const Option *const *tables, GetoptTables *syntax)
{
    char *letter = g_stpcpy(syntax->letters, "-:");
    int count = 0;

    for (; *tables != NULL; tables++) {
        for (const Option *option = *tables; option->name != NULL && count < MOST_OPTIONS;
             option++) {
            syntax->options[count] = option;
            syntax->names[count] = (struct option){
                option->name, option->argument != NULL ? required_argument : no_argument, NULL,
                option->letter != 0 ? option->letter : FIRST_CODE + count};
            count++;
            if (option->letter != 0)
                *letter++ = option->letter;
            if (option->letter != 0 && option->argument != NULL)
                *letter++ = ':';
        }
    }
}

static const Option *find_option(const GetoptTables *syntax, int code)
{
    for (size_t i = 0; syntax->names[i].name != NULL; i++) {
        if (syntax->names[i].val == code)
            return syntax->options[i];
    }
    return NULL;
}

static bool store(const Option *option, char *argument, GError **error)
{
    if (option->flag != NULL)
        *option->flag = true;
    if (option->text != NULL)
        *option->text = argument;
    if (option->texts != NULL && *option->texts == NULL)
        *option->texts = g_ptr_array_new();
    if (option->texts != NULL)
        g_ptr_array_add(*option->texts, argument);
    return option->parse == NULL || option->parse(argument, error);
}

static void explain_mistake(const GetoptTables *syntax, const char *word, GError **error)
{
    const Option *option = find_option(syntax, optopt);
    const char letter[] = {'-', (char)optopt, '\0'};

    if (option != NULL)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--%s takes %s", option->name,
                    option->argument != NULL ? option->argument : "no value");
    else
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION, "unknown option %s",
                    optopt != 0 ? letter : word);
}

GPtrArray *options_parse(const Option *const *tables, char **arguments, GError **error)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    int count = (int)g_strv_length(arguments);
    GetoptTables syntax = {0};

    gather(tables, &syntax);
    for (int code;
         (code = getopt_long(count, arguments, syntax.letters, syntax.names, NULL)) >= 0;) {
        const Option *option = find_option(&syntax, code);

        if (code == OPERAND) {
            g_ptr_array_add(operands, optarg);
        } else if (option == NULL) {
            explain_mistake(&syntax, arguments[optind - 1], error);
            return NULL;
        } else if (!store(option, optarg, error)) {
            return NULL;
        }
    }
    for (int i = optind; i <= count; i++)
        g_ptr_array_add(operands, arguments[i]);
    return g_steal_pointer(&operands);
}

void options_clear(const Option *const *tables)
{
    for (; *tables != NULL; tables++) {
        for (const Option *option = *tables; option->name != NULL; option++) {
            if (option->texts != NULL)
                g_clear_pointer(option->texts, g_ptr_array_unref);
        }
    }
}

static void append_line(const Option *option, GString *help)
{
    size_t start = help->len;

    g_string_append(help, "  ");
    if (option->letter != 0)
        g_string_append_printf(help, "-%c, ", option->letter);
    g_string_append_printf(help, "--%s", option->name);
    if (option->argument != NULL)
        g_string_append_printf(help, "=%s", option->argument);
    g_string_append_printf(help, "%*s%s\n", MAX(HELP_COLUMN - (int)(help->len - start), 2), "",
                           option->help);
}

void options_append_help(const Option *const *tables, const char *unlisted, GString *help)
{
    const char *heading = "Options";

    for (; *tables != NULL; tables++) {
        for (const Option *option = *tables; option->name != NULL; option++) {
            if (option->heading != NULL)
                heading = option->heading;
            if (unlisted != NULL && span_in_list_nocase(span_of_string(option->name), unlisted))
                continue;
            if (heading != NULL)
                g_string_append_printf(help, "\n%s:\n", heading);
            heading = NULL;
            append_line(option, help);
        }
    }
}

bool option_reject(GError **error, const char *option, const char *argument, const char *choices)
{
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s is %s, not '%s'", option,
                choices, argument);
    return false;
}
