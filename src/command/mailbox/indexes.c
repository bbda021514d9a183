#include "mailbox/indexes.h"

#include "io/directory.h"
#include "io/linux.h"
#include "mailbox/claws.h"
#include "mailbox/companion.h"
#include "mailbox/maildir.h"
#include "mailbox/thunderbird-index.h"
#include "mailbox/thunderbird.h"

#include <fcntl.h>

/* Where a sign is. */
typedef enum {
    AFTER_NAME,        /* beside the mbox or Maildir, as NAME and then the mark */
    AFTER_HIDDEN_NAME, /* the same with a dot first */
    IN_MAILDIR,
    IN_MH_FOLDER,
    ABOVE,       /* in any folder that holds the mbox or Maildir */
    NAMED_AFTER, /* any file that companion_find() finds */
} Whereabouts;

typedef struct {
    const MailFile *file;
    Intent intent;
    bool in_maildir;
    Spellings store; /* the Maildir, or else the file */
} Change;

typedef struct Sign Sign;

struct Sign {
    Whereabouts where;
    const char *mark;
    const char *program;
    /* @found is the path of the sign. An error gives the reason and the remedy. */
    bool (*procedure)(const Change *change, const Sign *sign, const char *found, GError **error);
};

static bool refuse(G_GNUC_UNUSED const Change *change, const Sign *sign, const char *found,
                   GError **error)
{
    const char *name = strrchr(found, '/') + 1;

    if (sign->program != NULL)
        g_set_error(error, IO_ERROR, IO_ERROR_INDEXED,
                    "%s shows that %s indexes it, and that index cannot follow a change; convert "
                    "it into a new archive and import that",
                    name, sign->program);
    else
        g_set_error(error, IO_ERROR, IO_ERROR_INDEXED,
                    "%s may be some program's index of it; convert it into a new archive, or move "
                    "that file away if no program needs it",
                    name);
    return false;
}

static bool check_not_overwritten(const Change *change, const Sign *sign, GError **error)
{
    if (change->intent == INTENT_OVERWRITE)
        g_set_error(error, IO_ERROR, IO_ERROR_INDEXED,
                    "%s would go on trusting its old size; use convert --in-place", sign->program);
    return change->intent != INTENT_OVERWRITE;
}

/* The program knows a message by its name, and trusts the size in that name or in its index. */
static bool require_new_name(const Change *change, const Sign *sign,
                             G_GNUC_UNUSED const char *found, GError **error)
{
    if (!thunderbird_has_index(&change->store))
        return check_not_overwritten(change, sign, error);
    g_set_error(error, IO_ERROR, IO_ERROR_INDEXED,
                "%s needs a new name for it and Thunderbird the old one; let only one of them "
                "use its folder",
                sign->program);
    return false;
}

static bool hold_profile(const Change *change, G_GNUC_UNUSED const Sign *sign,
                         G_GNUC_UNUSED const char *found, GError **error)
{
    static const ThunderbirdNeed needs[] = {
        [INTENT_PREVIEW] = THUNDERBIRD_CLOSED,
        [INTENT_COPY] = THUNDERBIRD_LOCAL,
        [INTENT_IN_PLACE] = THUNDERBIRD_LOCKED,
        [INTENT_OVERWRITE] = THUNDERBIRD_LOCKED,
    };

    return thunderbird_prepare(&change->store, needs[change->intent], error);
}

/* A change in place keeps the index up to date. After any other, Thunderbird must make a new one.
 */
static bool check_index_follows(const Change *change, const Sign *sign, const char *found,
                                GError **error)
{
    if (change->in_maildir)
        return check_not_overwritten(change, sign, error);
    return (change->intent != INTENT_OVERWRITE && change->file->kind == MAIL_MBOX) ||
           thunderbird_check_flags(found, change->file->fd, error);
}

static bool remove_cache(const Change *change, G_GNUC_UNUSED const Sign *sign, const char *found,
                         GError **error)
{
    if (change->intent == INTENT_COPY)
        return true;

    g_autofree char *folder = g_path_get_dirname(found);
    g_auto(Descriptor) fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    return (fd >= 0 || fail_errno(error, IO_ERROR_READ, folder)) && claws_check(folder, error) &&
           (change->intent == INTENT_PREVIEW || claws_remove_caches(fd, folder, error));
}

/* Every sign that is found applies. Refusals come first, so that nothing is prepared in vain. */
static const Sign signs[] = {
    {AFTER_NAME, ".ibex.index", "Evolution", refuse},
    {AFTER_NAME, ".cmeta", "Evolution", refuse},
    {AFTER_NAME, ".ev-summary", "Evolution", refuse},
    {IN_MAILDIR, "..cmeta", "Evolution", refuse},
    {AFTER_HIDDEN_NAME, ".index", "KMail", refuse},
    {IN_MAILDIR, ".nnmaildir", "Gnus", refuse},
    {IN_MH_FOLDER, ".overview", "Gnus", refuse},
    {NAMED_AFTER, NULL, NULL, refuse},
    {IN_MAILDIR, "dovecot-uidlist", "Dovecot", require_new_name},
    {IN_MAILDIR, COURIER_KEYWORDS, "Courier", require_new_name},
    {AFTER_NAME, THUNDERBIRD_INDEX_SUFFIX, "Thunderbird", hold_profile},
    {AFTER_NAME, THUNDERBIRD_INDEX_SUFFIX, "Thunderbird", check_index_follows},
    {ABOVE, THUNDERBIRD_LOCK, "Thunderbird", hold_profile},
    {IN_MH_FOLDER, ".claws_mark", "Claws Mail", remove_cache},
    {IN_MH_FOLDER, ".sylpheed_mark", "Sylpheed", remove_cache},
};

static char *keep_if_exists(char *path)
{
    if (!file_exists(AT_FDCWD, path))
        g_clear_pointer(&path, g_free);
    return path;
}

static char *find_above(char *folder, const char *mark)
{
    char *found = keep_if_exists(g_build_filename(folder, mark, NULL));

    while (found == NULL && path_go_up(folder))
        found = keep_if_exists(g_build_filename(folder, mark, NULL));
    return found;
}

static char *find_companion(const char *store, const char *folder)
{
    g_autofree char *name = companion_find(store);

    return name != NULL ? g_build_filename(folder, name, NULL) : NULL;
}

/* The path of the @sign for one spelling of the @store, or NULL. */
static char *find_sign(const Change *change, const Sign *sign, const char *store)
{
    g_autofree char *folder = g_path_get_dirname(store);
    const char *name = strrchr(store, '/') + 1;
    bool is_mbox = change->file->opens_as_mbox;
    bool is_numbered = !change->in_maildir && name[strspn(name, G_CSET_DIGITS)] == '\0';

    switch (sign->where) {
    case AFTER_NAME:
        return keep_if_exists(g_strconcat(store, sign->mark, NULL));
    case AFTER_HIDDEN_NAME:
        return keep_if_exists(g_strconcat(folder, "/.", name, sign->mark, NULL));
    case IN_MAILDIR:
        return change->in_maildir ? keep_if_exists(g_build_filename(store, sign->mark, NULL))
                                  : NULL;
    case IN_MH_FOLDER:
        return is_numbered ? keep_if_exists(g_build_filename(folder, sign->mark, NULL)) : NULL;
    case ABOVE:
        return is_mbox || change->in_maildir ? find_above(folder, sign->mark) : NULL;
    default:
        return is_mbox ? find_companion(store, folder) : NULL;
    }
}

static bool follow_signs(const Change *change, bool *is_indexed, GError **error)
{
    for (const Sign *sign = signs; sign < signs + G_N_ELEMENTS(signs); sign++) {
        for (char *const *store = change->store.paths; *store != NULL; store++) {
            g_autofree char *found = find_sign(change, sign, *store);

            *is_indexed |= found != NULL;
            if (found != NULL && !sign->procedure(change, sign, found, error))
                return false;
        }
    }
    return true;
}

/* The real path of the Maildir that holds @file, or NULL. */
static char *find_maildir(const MailFile *file)
{
    g_autofree char *path = path_resolve(file->path);

    return path != NULL && path_go_up(path) && maildir_keeps_messages_in(path) && path_go_up(path)
               ? g_steal_pointer(&path)
               : NULL;
}

bool indexes_prepare(const MailFile *file, Intent intent, bool *is_indexed, GError **error)
{
    g_autofree char *maildir = find_maildir(file);
    g_autofree char *given = mail_file_given_path(file);
    g_auto(Spellings) store = spellings_of(maildir != NULL ? maildir : file->path, given);
    bool has_sign = false;

    /* A client may have renamed it just now. */
    if (store.paths[0] == NULL)
        return intent == INTENT_PREVIEW || intent == INTENT_COPY || fail_changed(error, file->path);

    g_autoptr(GError) reason = NULL;
    bool is_ready =
        follow_signs(&(Change){file, intent, maildir != NULL, store}, &has_sign, &reason);

    if (is_indexed != NULL)
        *is_indexed = has_sign;
    if (is_ready)
        return true;
    if (intent == INTENT_COPY)
        return fail(error, IO_ERROR_INDEXED, file->path,
                    "another program's index of it does not fit the copy; import the copy, and do "
                    "not put it in the original's place");
    g_prefix_error(&reason, "%s: %s: ", file->path,
                   intent == INTENT_PREVIEW ? "cannot be changed in place" : "left as it is");
    return fail_with(error, &reason);
}

bool next_index_stage(NextIndex *next, const MailFile *file, const Staged *changed, GError **error)
{
    next->path = mail_file_find_thunderbird_index(file);
    if (next->path == NULL)
        return true;

    g_autofree char *folder = g_path_get_dirname(next->path);
    g_auto(Descriptor) readable =
        linux_open_unnoticed(changed->directory, changed->name, O_NOFOLLOW);

    next->directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (readable < 0 || next->directory < 0)
        return fail_errno(error, IO_ERROR_READ, next->path);
    if (thunderbird_stage_index(next->path, file->fd, readable, next->directory, &next->staged,
                                error))
        return true;
    g_prefix_error(error, "%s: left as it is: ", file->path);
    return false;
}

bool next_index_publish(NextIndex *next, GError **error)
{
    return next->staged.name == NULL ||
           staged_publish(&next->staged, next->directory, strrchr(next->path, '/') + 1, PUBLISH_ANY,
                          error);
}

void next_index_clear(NextIndex *next)
{
    staged_clear(&next->staged);
    descriptor_close(&next->directory);
    g_clear_pointer(&next->path, g_free);
}

/* An index that cannot follow stays out of date, as the source has it still. */
static bool update_copied_index(const Folder *folder, const char *index, GError **error)
{
    g_autofree char *name = g_strndup(index, strlen(index) - strlen(THUNDERBIRD_INDEX_SUFFIX));
    g_autofree char *path = folder_path_of(folder, index);
    g_auto(Descriptor) original = linux_open_unnoticed(folder->fd, name, O_NOFOLLOW | O_NONBLOCK);
    g_auto(Descriptor) changed = linux_open_unnoticed(folder->copy, name, O_NOFOLLOW | O_NONBLOCK);
    g_auto(Staged) staged = STAGED_INIT;
    g_autoptr(GError) failure = NULL;
    struct stat old;
    struct stat new;

    if (fstat(original, &old) != 0 || fstat(changed, &new) != 0 || !S_ISREG(old.st_mode) ||
        (old.st_size == new.st_size &&old.st_mtime == new.st_mtime))
        return true;
    if (!thunderbird_stage_index(path, original, changed, folder->copy, &staged, &failure))
        return failure->code != IO_ERROR_WRITE || fail_with(error, &failure);
    return staged.name == NULL || staged_publish(&staged, folder->copy, index, PUBLISH_ANY, error);
}

bool indexes_finish_copy(const Folder *folder, GError **error)
{
    if (folder->kind != FOLDER_PLAIN)
        return true;

    g_auto(Directory) names;
    bool is_going = directory_open(&names, folder->fd, folder->path, error);

    while (is_going && (is_going = directory_read(&names, error)) && names.count > 0) {
        for (size_t i = 0; is_going && i < names.count; i++) {
            const DirectoryEntry *entry = names.entries[i];

            if (entry->type == DT_REG && g_str_has_suffix(entry->name, THUNDERBIRD_INDEX_SUFFIX))
                is_going = update_copied_index(folder, entry->name, error);
        }
    }
    return is_going && claws_remove_caches(folder->copy, folder->path, error);
}
