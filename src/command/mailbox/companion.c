#include "mailbox/companion.h"

#include "io/directory.h"
#include "mailbox/foreign.h"
#include "mailbox/mail-file.h"
#include "mailbox/thunderbird.h"

#include <fcntl.h>
#include <pthread.h>

/* What takes the place of an mbox's own extension, as In.toc does for In.mbx. */
#define INDEX_EXTENSIONS "toc idx ind index"
/* An empty file is an empty mbox, or the log of this very run, unless it has one of these. */
#define NEVER_MAIL INDEX_EXTENSIONS " cmeta data ids sorted summary ev-summary snm cache db"

/* The sorted names in the directory that was listed last, which may hold thousands of mboxes. */
static struct {
    char *path;
    GPtrArray *names;
} listings[2];
static pthread_mutex_t listings_mutex = PTHREAD_MUTEX_INITIALIZER;

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *read_names(const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; directory != NULL && (name = g_dir_read_name(directory)) != NULL;) {
        if (strchr(name, '.') != NULL)
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

/* Two are kept, as the two spellings of a path come in turns. */
static const GPtrArray *list_names(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(listings); i++) {
        if (g_strcmp0(listings[i].path, path) == 0)
            return listings[i].names;
    }
    g_free(listings[1].path);
    g_clear_pointer(&listings[1].names, g_ptr_array_unref);
    listings[1] = listings[0];
    listings[0].path = g_strdup(path);
    return listings[0].names = read_names(path);
}

static guint find_first(const GPtrArray *names, const char *prefix)
{
    guint low = 0;

    for (guint high = names->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (strcmp(names->pdata[middle], prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether @path is mail in any form, a folder, or no file at all. */
static bool is_no_index(const char *path)
{
    g_autofree char *real = path_resolve(path);
    struct stat status;

    if (real == NULL || stat(real, &status) != 0 || !S_ISREG(status.st_mode))
        return true;

    const char *name = strrchr(path, '/') + 1;
    if (status.st_size == 0)
        return *name != '.' && !name_has_extension(span_of_string(name), NEVER_MAIL);

    g_auto(Folder) folder;
    if (!folder_open_outside(&folder, real, false, NULL))
        return false;

    g_auto(MailFile) file;
    return mail_file_open_found(&file, &folder, strrchr(real, '/') + 1, NULL) &&
           (file.kind != MAIL_NONE || file.foreign != NULL);
}

/* "lists.debian.msf" is named after "lists.debian", if there is one, and not after "lists". */
static bool has_closer_namesake(const char *directory, const char *name, size_t shared)
{
    for (const char *dot = name + shared; (dot = strchr(dot, '.')) != NULL; dot++) {
        g_autofree char *start = g_strndup(name, (size_t)(dot - name));
        g_autofree char *path = g_build_filename(directory, start + (*name == '.'), NULL);

        if (file_exists(AT_FDCWD, path) && is_no_index(path))
            return true;
    }
    return false;
}

/*
 * Locks, what view writes, originals, and Thunderbird's index, which has its own rule. @rest is
 * what follows the name of the mbox and its dot.
 */
static bool is_known(const char *name, const char *rest)
{
    return span_in_list_nocase(span_of_string(rest), "lock lock.* lock-* lck html") ||
           g_str_has_suffix(name, ".lock") || strcmp(rest - 1, THUNDERBIRD_INDEX_SUFFIX) == 0 ||
           name_is_set_aside(name);
}

/* The first companion whose name starts with @prefix, and then has one of any @extensions. */
static char *find_after(const char *directory, const char *prefix, const char *extensions)
{
    const GPtrArray *names = list_names(directory);
    size_t shared = strlen(prefix);

    for (guint i = find_first(names, prefix);
         i < names->len && g_str_has_prefix(names->pdata[i], prefix); i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(directory, name, NULL);

        if ((extensions == NULL ||
             span_in_list_nocase(span_of_string(name + shared), extensions)) &&
            !is_known(name, name + shared) && !has_closer_namesake(directory, name, shared) &&
            !is_no_index(path))
            return g_strdup(name);
    }
    return NULL;
}

char *companion_find(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    const char *name = strrchr(path, '/') + 1;
    g_autofree char *hidden = g_strconcat(".", name, ".", NULL);
    g_autofree char *stem = name_has_extension(span_of_string(name), "mbx mbox mbs")
                                ? g_strndup(name, (size_t)(strrchr(name, '.') + 1 - name))
                                : NULL;

    pthread_mutex_lock(&listings_mutex);
    char *found = find_after(directory, hidden + 1, NULL);
    if (found == NULL)
        found = find_after(directory, hidden, NULL);
    if (found == NULL && stem != NULL)
        found = find_after(directory, stem, INDEX_EXTENSIONS);
    pthread_mutex_unlock(&listings_mutex);
    return found;
}
