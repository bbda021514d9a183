#include "mailbox/thunderbird.h"

#include "io/directory.h"
#include "io/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <pwd.h>
#include <unistd.h>

/* Thunderbird overlooks a change of time of up to mail.db_timestamp_leeway, 4000 seconds. */
#define BEYOND_LEEWAY (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)

#define IN_PROFILE "[ProfD]"
#define SERVER_SETTING                                                                             \
    "^\\s*user_pref\\(\"mail\\.server\\.(\\w+\\.(?:type|directory|directory-rel))\",\\s*\"(.*)"    \
    "\"\\)"
/* The kinds of account whose folders are the only copy: Local Folders, POP, feeds and a spool. */
#define LOCAL_TYPES "none pop3 rss movemail"

/* Where profiles.ini may be, under a home folder. */
static const char *const installations[] = {
    ".thunderbird",
    ".config/thunderbird",
    ".mozilla/thunderbird",
    "snap/thunderbird/common/.thunderbird",
    ".var/app/org.mozilla.Thunderbird/.thunderbird",
    ".var/app/net.thunderbird.Thunderbird/.thunderbird",
    ".var/app/eu.betterbird.Betterbird/.thunderbird",
    ".icedove",
    ".mozilla/seamonkey",
};

typedef struct {
    char *path;
    GPtrArray *local_folders;  /* of its accounts */
    GPtrArray *server_folders; /* likewise */
    bool is_locked;
} Profile;

/* By path. A lock belongs to the process, so they stay until that ends. */
static GHashTable *profiles;
static pthread_mutex_t profiles_mutex = PTHREAD_MUTEX_INITIALIZER;

char *thunderbird_find_index(const Spellings *store)
{
    for (char *const *path = store->paths; *path != NULL; path++) {
        g_autofree char *index = g_strconcat(*path, THUNDERBIRD_INDEX_SUFFIX, NULL);

        if (file_exists(AT_FDCWD, index))
            return g_steal_pointer(&index);
    }
    return NULL;
}

bool thunderbird_has_index(const Spellings *store)
{
    g_autofree char *index = thunderbird_find_index(store);

    return index != NULL;
}

void thunderbird_outdate(struct stat *times)
{
    times->st_mtime -= BEYOND_LEEWAY;
    times->st_atime -= BEYOND_LEEWAY;
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return file_exists(AT_FDCWD, path);
}

/* From "server1.type" and the like to their values. */
static GHashTable *read_server_settings(const char *profile)
{
    GHashTable *settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *path = g_build_filename(profile, "prefs.js", NULL);
    g_autoptr(GRegex) pattern =
        g_regex_new(SERVER_SETTING, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        return settings;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *value = g_match_info_fetch(match, 2);

        g_hash_table_insert(settings, g_match_info_fetch(match, 1), g_strcompress(value));
    }
    return settings;
}

/* The relative form counts first, as it stays right when the profile moves. */
static char *folder_of_server(const Profile *profile, GHashTable *settings, const char *server)
{
    g_autofree char *absolute_key = g_strconcat(server, ".directory", NULL);
    g_autofree char *relative_key = g_strconcat(server, ".directory-rel", NULL);
    const char *relative = g_hash_table_lookup(settings, relative_key);

    if (relative != NULL && g_str_has_prefix(relative, IN_PROFILE))
        return g_build_filename(profile->path, relative + strlen(IN_PROFILE), NULL);
    return g_strdup(g_hash_table_lookup(settings, absolute_key));
}

static void read_accounts(Profile *profile)
{
    g_autoptr(GHashTable) settings = read_server_settings(profile->path);
    GHashTableIter each;
    void *key = NULL;
    void *value = NULL;

    for (g_hash_table_iter_init(&each, settings); g_hash_table_iter_next(&each, &key, &value);) {
        g_autofree char *server = g_strndup(key, strcspn(key, "."));
        char *folder =
            g_str_has_suffix(key, ".type") ? folder_of_server(profile, settings, server) : NULL;
        bool is_local = span_in_list_nocase(span_of_string(value), LOCAL_TYPES);

        if (folder != NULL)
            g_ptr_array_add(is_local ? profile->local_folders : profile->server_folders, folder);
    }
    g_ptr_array_add(profile->server_folders, g_build_filename(profile->path, "ImapMail", NULL));
    g_ptr_array_add(profile->server_folders, g_build_filename(profile->path, "News", NULL));
}

static Profile *get_profile(const char *path)
{
    g_autofree char *real = path_resolve(path);

    if (real == NULL)
        return NULL;
    if (profiles == NULL)
        profiles = g_hash_table_new(g_str_hash, g_str_equal);

    Profile *profile = g_hash_table_lookup(profiles, real);
    if (profile == NULL) {
        profile = g_new(Profile, 1);
        *profile = (Profile){g_steal_pointer(&real), g_ptr_array_new(), g_ptr_array_new(), false};
        read_accounts(profile);
        g_hash_table_insert(profiles, profile->path, profile);
    }
    return profile;
}

static bool is_in_any(const Spellings *store, const GPtrArray *folders)
{
    for (char *const *path = store->paths; *path != NULL; path++) {
        for (guint i = 0; i < folders->len; i++) {
            g_autofree char *start = path_find_start(*path, folders->pdata[i]);

            if (start != NULL)
                return true;
        }
    }
    return false;
}

static void add_profile_above(const char *store, GPtrArray *users)
{
    for (g_autofree char *folder = g_strdup(store); path_go_up(folder);) {
        Profile *profile = holds(folder, "prefs.js") || holds(folder, THUNDERBIRD_LOCK)
                               ? get_profile(folder)
                               : NULL;

        if (profile != NULL) {
            g_ptr_array_add(users, profile);
            return;
        }
    }
}

/* An account's folder may be anywhere, and several profiles may share it. */
static void add_listed_profiles(const char *installation, const Spellings *store, GPtrArray *users)
{
    g_autofree char *list_path = g_build_filename(installation, "profiles.ini", NULL);
    g_autoptr(GKeyFile) list = g_key_file_new();

    if (!g_key_file_load_from_file(list, list_path, G_KEY_FILE_NONE, NULL))
        return;

    g_auto(GStrv) groups = g_key_file_get_groups(list, NULL);
    for (char **group = groups; *group != NULL; group++) {
        g_autofree char *written = g_key_file_get_value(list, *group, "Path", NULL);
        g_autofree char *path =
            written != NULL ? g_canonicalize_filename(written, installation) : NULL;
        Profile *profile = path != NULL ? get_profile(path) : NULL;

        if (profile != NULL &&
            (is_in_any(store, profile->local_folders) || is_in_any(store, profile->server_folders)))
            g_ptr_array_add(users, profile);
    }
}

static void add_profiles_of_home(const char *home, const Spellings *store, GPtrArray *users)
{
    g_autofree char *absolute = g_canonicalize_filename(home, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(installations); i++) {
        g_autofree char *installation = g_build_filename(absolute, installations[i], NULL);

        add_listed_profiles(installation, store, users);
    }
}

/* The profiles that use @store. One may come twice. */
static GPtrArray *find_users(const Spellings *store)
{
    GPtrArray *users = g_ptr_array_new();
    struct stat status;

    for (char *const *path = store->paths; *path != NULL; path++)
        add_profile_above(*path, users);
    add_profiles_of_home(g_get_home_dir(), store, users);
    if (stat(store->paths[0], &status) == 0 && status.st_uid != geteuid()) {
        const struct passwd *owner = getpwuid(status.st_uid);

        if (owner != NULL)
            add_profiles_of_home(owner->pw_dir, store, users);
    }
    return users;
}

static bool fail_running(const Profile *profile, GError **error)
{
    g_set_error(error, IO_ERROR, IO_ERROR_INDEX_BUSY,
                "Thunderbird is running with the profile %s; quit it and run this again",
                profile->path);
    return false;
}

/*
 * The link "lock" leads to "ADDRESS:+PID" if its maker also took the kernel's lock, and then says
 * nothing more: a crash leaves it behind. Without the plus sign it is the only lock.
 */
static bool check_link(const Profile *profile, GError **error)
{
    g_autofree char *path = g_build_filename(profile->path, "lock", NULL);
    g_autofree char *holder = g_file_read_link(path, NULL);

    if (holder == NULL || strstr(holder, ":+") != NULL)
        return true;
    g_set_error(error, IO_ERROR, IO_ERROR_INDEX_BUSY,
                "Thunderbird holds %s; quit it, or remove that link if it is not running anywhere",
                path);
    return false;
}

/* A new file must be one that the profile's owner can lock. */
static int open_lock(const Profile *profile, const char *path)
{
    int fd = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;

    if (fd >= 0 || errno != ENOENT || stat(profile->path, &status) != 0)
        return fd;

    g_auto(Descriptor) made = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (made >= 0 && geteuid() == 0 && fchown(made, status.st_uid, status.st_gid) != 0)
        return -1;
    return descriptor_steal(&made);
}

static bool lock_profile(Profile *profile, GError **error)
{
    g_autofree char *path = g_build_filename(profile->path, THUNDERBIRD_LOCK, NULL);
    g_auto(Descriptor) fd = open_lock(profile, path);

    if (fd >= 0 && linux_set_record_lock(fd, F_WRLCK) == 0) {
        descriptor_steal(&fd);
        profile->is_locked = true;
        return true;
    }
    if (fd >= 0 && (errno == EAGAIN || errno == EACCES))
        return fail_running(profile, error);
    g_set_error(error, IO_ERROR, IO_ERROR_INDEX_BUSY, "cannot take Thunderbird's lock %s: %s", path,
                g_strerror(errno));
    return false;
}

static bool check_unlocked(const Profile *profile, GError **error)
{
    g_autofree char *path = g_build_filename(profile->path, THUNDERBIRD_LOCK, NULL);
    g_auto(Descriptor) fd = linux_open_unnoticed(AT_FDCWD, path, O_NOFOLLOW | O_NONBLOCK);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

    return fd < 0 || fcntl(fd, F_GETLK, &whole) != 0 || whole.l_type == F_UNLCK ||
           fail_running(profile, error);
}

static bool refuse(GError **error, const char *reason)
{
    g_set_error_literal(error, IO_ERROR, IO_ERROR_INDEXED, reason);
    return false;
}

static bool check_local(const GPtrArray *users, const Spellings *store, GError **error)
{
    for (guint i = 0; i < users->len; i++) {
        if (is_in_any(store, ((const Profile *)users->pdata[i])->server_folders))
            return refuse(error, "it is Thunderbird's copy of a folder on a server; copy the "
                                 "messages to Local Folders in Thunderbird, and convert those");
    }
    return true;
}

static bool hold(Profile *profile, bool locks, GError **error)
{
    if (profile->is_locked)
        return true;
    if (holds(profile->path, "parent.lock") && !holds(profile->path, THUNDERBIRD_LOCK))
        return refuse(error, "it belongs to Thunderbird for Windows, whose lock cannot be taken "
                             "from here; convert it into a new archive");
    return check_link(profile, error) &&
           (locks ? lock_profile(profile, error) : check_unlocked(profile, error));
}

static bool hold_all(const GPtrArray *users, bool locks, GError **error)
{
    if (users->len == 0)
        return refuse(error, "it has an index of Thunderbird's, but no profile was found to lock; "
                             "convert it into a new archive, or move its .msf file away if no "
                             "Thunderbird uses it");
    for (guint i = 0; i < users->len; i++) {
        if (!hold(users->pdata[i], locks, error))
            return false;
    }
    return true;
}

bool thunderbird_prepare(const Spellings *store, ThunderbirdNeed need, GError **error)
{
    pthread_mutex_lock(&profiles_mutex);

    g_autoptr(GPtrArray) users = find_users(store);
    bool is_ready =
        check_local(users, store, error) &&
        (need == THUNDERBIRD_LOCAL || hold_all(users, need == THUNDERBIRD_LOCKED, error));

    pthread_mutex_unlock(&profiles_mutex);
    return is_ready;
}
