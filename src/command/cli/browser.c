#include "cli/browser.h"

#include "cli/status.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGE_PREFIX "basemail-page-"
#define SECONDS_KEPT (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)

/* The runtime folder is private, and is emptied when the user logs out. */
static const char *find_folder(void)
{
    const char *runtime = g_getenv("XDG_RUNTIME_DIR");

    if (g_getenv("TMPDIR") == NULL && runtime != NULL && g_path_is_absolute(runtime) &&
        access(runtime, W_OK) == 0)
        return runtime;
    return g_get_tmp_dir();
}

/* A browser may read its file long after its command has ended, so a later run removes it. */
static void remove_old_pages(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    gint64 now = g_get_real_time() / G_TIME_SPAN_SECOND;

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        if (!g_pattern_match_simple(PAGE_PREFIX "??????.html", name))
            continue;

        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;

        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
            now - status.st_mtime > SECONDS_KEPT)
            unlink(path);
    }
}

/* Fills in the end of the @path, as mkstemp() does. */
static bool write_page(char *path, Span page, GError **error)
{
    g_auto(Descriptor) fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);

    if (fd < 0)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, path);

    g_auto(Output) output;
    output_init(&output, fd, path);
    output_write(&output, page);
    if (output_flush(&output, error))
        return true;
    unlink(path);
    return false;
}

/* @command is a program, or words as a shell splits them. "%s" stands for @path, which else goes last. */
static bool run_browser(const char *command, const char *path, int *status, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *quoted = g_shell_quote(command);
    bool is_program = g_file_test(command, G_FILE_TEST_IS_REGULAR);
    bool has_path = false;
    g_auto(GStrv) words = NULL;

    if (!g_shell_parse_argv(is_program ? quoted : command, NULL, &words, error))
        return false;
    for (char **word = words; *word != NULL; word++) {
        GString *argument = g_string_new(*word);

        has_path |= word > words && g_string_replace(argument, "%s", path, 0) > 0;
        g_ptr_array_add(arguments, g_string_free(argument, FALSE));
    }
    if (!has_path)
        g_ptr_array_add(arguments, g_strdup(path));
    g_ptr_array_add(arguments, NULL);
    return g_spawn_sync(NULL, (char **)arguments->pdata, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL,
                        status, error);
}

/* $BROWSER is a list of commands with colons between them. The first that starts is used. */
static int open_in_browser(const char *path)
{
    const char *wanted = g_getenv("BROWSER");
    g_auto(GStrv) commands =
        g_strsplit(wanted != NULL && *wanted != '\0' ? wanted : "xdg-open", ":", 0);
    g_autoptr(GError) error = NULL;
    int status = 0;

    for (char **command = commands; *command != NULL; command++) {
        g_clear_error(&error);
        if (!run_browser(*command, path, &status, &error))
            continue;
        if (status == 0)
            return EX_OK;
        complain("'%s' failed; the page is in %s", *command, path);
        return EX_UNAVAILABLE;
    }
    unlink(path);
    complain("%s; set BROWSER to the name of a browser",
             error != NULL ? error->message : "no browser");
    return EX_UNAVAILABLE;
}

int browser_show(Span page)
{
    g_autofree char *folder = g_canonicalize_filename(find_folder(), NULL);
    g_autofree char *path = g_build_filename(folder, PAGE_PREFIX "XXXXXX.html", NULL);
    g_autoptr(GError) error = NULL;

    remove_old_pages(folder);
    return write_page(path, page, &error) ? open_in_browser(path) : status_of_error(error);
}
