#include "cli/terminal.h"

#include <glib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static unsigned columns_of(int descriptor)
{
    struct winsize size = {0};

    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

/* A mail program says in COLUMNS how wide its pager is. A pager in a pipe shares our stderr. */
unsigned terminal_width(void)
{
    const char *columns = g_getenv("COLUMNS");
    guint64 width = columns_of(STDOUT_FILENO);
    struct stat output;

    if (width > 0 ||
        (columns != NULL && g_ascii_string_to_unsigned(columns, 10, 1, G_MAXUINT, &width, NULL)))
        return (unsigned)width;
    return fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode)
               ? columns_of(STDERR_FILENO)
               : 0;
}

bool terminal_wants_colour(void)
{
    const char *no_colour = g_getenv("NO_COLOR");

    return isatty(STDOUT_FILENO) && (no_colour == NULL || *no_colour == '\0') &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
