#include "cli/browser.h"

#include "cli/status.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGE_PREFIX "basemail-page-"
#define SECONDS_KEPT (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)
#define DEFAULT_OPENER "xdg-open"

/* The snaps of browsers. Ubuntu's own come first. */
static const char *const snaps[] = {"firefox", "chromium", "brave", "opera", "vivaldi"};

static char *snap_folder(const char *snap)
{
    return g_build_filename(g_get_home_dir(), "snap", snap, "common", NULL);
}

/* A snap has no folder until it has run. Its command is in /snap/bin or /var/lib/snapd/snap/bin. */
static bool has_snap(const char *snap)
{
    g_autofree char *folder = snap_folder(snap);
    g_autofree char *usual = g_build_filename("/snap/bin", snap, NULL);
    g_autofree char *found = g_find_program_in_path(snap);

    return g_file_test(folder, G_FILE_TEST_IS_DIR) || g_file_test(usual, G_FILE_TEST_EXISTS) ||
           (found != NULL && g_str_has_suffix(found, usual));
}

/* The first of the @installed snaps that @text names, or NULL. */
static const char *find_named(const GPtrArray *installed, const char *text)
{
    for (guint i = 0; text != NULL && i < installed->len; i++) {
        if (strstr(text, installed->pdata[i]) != NULL)
            return installed->pdata[i];
    }
    return NULL;
}

/* Such as "firefox_firefox.desktop", or NULL. */
static char *ask_default_browser(void)
{
    char *answer = NULL;

    g_spawn_sync(NULL, (char *[]){"xdg-mime", "query", "default", "text/html", NULL}, NULL,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer, NULL, NULL,
                 NULL);
    return answer;
}

/*
 * The snap that @command may start, or NULL. Any script may start one, and a browser that is no
 * snap can read a snap's folder too, so one is chosen whenever one is installed.
 */
static const char *find_snap(const char *command)
{
    g_autoptr(GPtrArray) installed = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(snaps); i++) {
        if (has_snap(snaps[i]))
            g_ptr_array_add(installed, (void *)snaps[i]);
    }
    if (installed->len < 2)
        return installed->len > 0 ? installed->pdata[0] : NULL;

    const char *named = find_named(installed, command);
    g_autofree char *usual = named == NULL ? ask_default_browser() : NULL;

    if (named == NULL)
        named = find_named(installed, usual);
    return named != NULL ? named : installed->pdata[0];
}

/*
 * The runtime folder is private, and is emptied when the user logs out. But a snap cannot read it,
 * nor hidden folders in the home folder, and has a /tmp of its own.
 */
static char *find_folder(const char *command)
{
    const char *snap = find_snap(command);
    g_autofree char *common = snap != NULL ? snap_folder(snap) : NULL;
    const char *runtime = g_getenv("XDG_RUNTIME_DIR");
    const char *folder = g_get_tmp_dir();

    if (common != NULL && g_mkdir_with_parents(common, S_IRWXU) == 0 && access(common, W_OK) == 0)
        folder = common;
    else if (g_getenv("TMPDIR") == NULL && runtime != NULL && g_path_is_absolute(runtime) &&
             access(runtime, W_OK) == 0)
        folder = runtime;
    return g_canonicalize_filename(folder, NULL);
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

/* @command is a program, or words. Quotes group them, if they come in pairs. */
static char **split_command(const char *command)
{
    char **words = NULL;

    if (g_file_test(command, G_FILE_TEST_IS_REGULAR))
        return g_strdupv((char *[]){(char *)command, NULL});
    if (g_shell_parse_argv(command, NULL, &words, NULL))
        return words;
    return g_regex_split_simple("\\s+", command, G_REGEX_RAW, 0);
}

/* As printf does it: "%s" is the @path and "%%" a percent sign. */
static char *fill_in(const char *word, const char *path)
{
    GString *filled = g_string_new(NULL);

    for (const char *at = word; *at != '\0'; at++) {
        bool is_path = g_str_has_prefix(at, "%s");

        g_string_append_len(filled, is_path ? path : at, is_path ? -1 : 1);
        at += is_path || g_str_has_prefix(at, "%%") ? 1 : 0;
    }
    return g_string_free(filled, FALSE);
}

/* Without a "%s" in @command, @path goes last. */
static bool run_browser(const char *command, const char *path, int *status, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) words = split_command(command);
    bool has_path = strstr(command + strcspn(command, " \t\n"), "%s") != NULL && words[1] != NULL;

    for (char **word = words; *word != NULL; word++)
        g_ptr_array_add(arguments,
                        has_path && word > words ? fill_in(*word, path) : g_strdup(*word));
    if (!has_path)
        g_ptr_array_add(arguments, g_strdup(path));
    g_ptr_array_add(arguments, NULL);
    return g_spawn_sync(NULL, (char **)arguments->pdata, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL,
                        status, error);
}

/* $BROWSER has colons between its commands, and empty ones do not count. */
static GPtrArray *list_commands(void)
{
    const char *wanted = g_getenv("BROWSER");
    g_auto(GStrv) pieces = g_strsplit(wanted != NULL ? wanted : "", ":", 0);
    GPtrArray *commands = g_ptr_array_new_with_free_func(g_free);

    for (char **piece = pieces; *piece != NULL; piece++) {
        if (*g_strstrip(*piece) != '\0')
            g_ptr_array_add(commands, g_strdup(*piece));
    }
    if (commands->len == 0)
        g_ptr_array_add(commands, g_strdup(DEFAULT_OPENER));
    return commands;
}

/* Each command is tried until one succeeds. If none does, the last that started keeps its page. */
int browser_show(Span page)
{
    g_autoptr(GPtrArray) commands = list_commands();
    g_autoptr(GError) error = NULL;
    g_autofree char *kept = NULL;
    const char *failed = NULL;

    for (guint i = 0; i < commands->len; i++) {
        g_autofree char *folder = find_folder(commands->pdata[i]);
        g_autofree char *path = g_build_filename(folder, PAGE_PREFIX "XXXXXX.html", NULL);
        int status = 0;

        g_clear_error(&error);
        remove_old_pages(folder);
        if (!write_page(path, page, &error))
            return status_of_error(error);
        if (!run_browser(commands->pdata[i], path, &status, &error)) {
            unlink(path);
            continue;
        }
        if (kept != NULL)
            unlink(kept);
        if (status == 0)
            return EX_OK;
        g_free(kept);
        kept = g_steal_pointer(&path);
        failed = commands->pdata[i];
    }
    if (failed != NULL)
        complain("'%s' failed; the page is in %s", failed, kept);
    else
        complain("%s; set BROWSER to the name of a browser",
                 error != NULL ? error->message : "no browser");
    return EX_UNAVAILABLE;
}
