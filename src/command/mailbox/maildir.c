#include "mailbox/maildir.h"

#include "bytes/search.h"
#include "io/directory.h"
#include "io/linux.h"

/* Copies made by git or zip lose their empty folders. */
bool maildir_is_at(int directory)
{
    return directory_exists(directory, "cur") ||
           (directory_exists(directory, "new") && directory_exists(directory, "tmp"));
}

bool maildir_is_message_folder(const char *name)
{
    return strcmp(name, "cur") == 0 || strcmp(name, "new") == 0;
}

bool maildir_keeps_messages_in(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *above = g_path_get_dirname(path);
    g_auto(Descriptor) fd = maildir_is_message_folder(name) ? linux_open_for_search(above) : -1;

    return fd >= 0 && maildir_is_at(fd);
}

/*
 * Where the flags of @name start, or NULL. They follow a delimiter and "2,". Where a colon is not
 * allowed, mbsync may use any punctuation, and Samba and Cygwin use a character beyond ASCII.
 */
static const char *find_flags(const char *name)
{
    const char *colon = strstr(name, ":2,");
    const char *comma = strrchr(name, ',');

    if (colon != NULL)
        return colon + strlen(":2,");
    if (comma == NULL || comma - name < 2 || comma[-1] != '2' || g_ascii_isalnum(comma[-2]) ||
        comma[1 + strspn(comma + 1, G_CSET_A_2_Z G_CSET_a_2_z)] != '\0')
        return NULL;
    return comma + 1;
}

const char *maildir_flags(const char *name)
{
    const char *flags = find_flags(name);

    return flags != NULL ? flags : "";
}

/* The name before the delimiter of its flags. */
static Span unique_part(const char *name)
{
    const char *flags = find_flags(name);

    if (flags == NULL || flags[-(int)strlen(":2,")] == ':')
        return (Span){name, strcspn(name, ":")};

    const char *delimiter = flags - strlen(":2,");
    while (delimiter > name && byte_continues_utf8(*delimiter))
        delimiter--;
    return span_between(name, delimiter);
}

bool maildir_name_needs_lines(const char *name)
{
    return span_has_text(unique_part(name), SPAN(",W="));
}

/* Returns where the number is in @name, or 0 if it has no such @key. */
static gssize set_size(GString *name, const char *key, guint64 size)
{
    const char *found = g_strstr_len(name->str, (gssize)unique_part(name->str).length, key);

    if (found == NULL)
        return 0;

    const char *digits = found + strlen(key);
    gssize position = digits - name->str;
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, size);

    g_string_erase(name, position, (gssize)strspn(digits, G_CSET_DIGITS));
    g_string_insert(name, position, number);
    return position;
}

/* With '=' as the delimiter, a size after ",U=2" would be read as flags. */
static size_t place_for_size(const char *name, Span unique)
{
    const char lookalike[] = {*span_end(unique), '2'};

    return span_ends(unique, (Span){lookalike, sizeof lookalike})
               ? MIN(strcspn(name, ","), unique.length)
               : unique.length;
}

char *maildir_resized_name(const char *name, guint64 old_size, guint64 size, guint64 size_with_crlf)
{
    GString *resized = g_string_new(name);
    Span unique = unique_part(name);

    if (!span_has_text(unique, SPAN(",S=")))
        g_string_insert(resized, (gssize)place_for_size(name, unique), ",S=");
    set_size(resized, ",W=", size_with_crlf);

    /* Caches go by the name, so it must change even if the size does not. */
    gssize digits = set_size(resized, ",S=", size);
    if (strcmp(resized->str, name) == 0 && size == old_size)
        g_string_insert(resized, digits, "00");
    return g_string_free(resized, FALSE);
}

/* Where the digits of S= start in @name, or 0. */
static size_t find_size(const char *name)
{
    const char *found = g_strstr_len(name, (gssize)unique_part(name).length, ",S=");

    return found != NULL ? (size_t)(found - name) + strlen(",S=") : 0;
}

char *maildir_interim_name(const char *name)
{
    size_t digits = find_size(name);

    if (digits == 0 || name[digits] == '0')
        return g_strdup(name);
    return g_strdup_printf("%.*s0%s", (int)digits, name, name + digits);
}

char *maildir_final_name(const char *name)
{
    size_t digits = find_size(name);

    if (digits == 0 || name[digits] != '0' || !byte_is_one_of(name[digits + 1], "123456789"))
        return NULL;
    return g_strdup_printf("%.*s%s", (int)digits, name, name + digits + 1);
}

/* FNV-1a. The inode tells apart two files of one name, and the name two links to one file. */
gsize maildir_identity(const char *name, ino_t inode)
{
    const guint64 prime = G_GUINT64_CONSTANT(0x100000001B3);
    guint64 hash = (guint64)inode * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
    Span unique = unique_part(name);

    for (size_t i = 0; i < unique.length; i++)
        hash = (hash ^ (unsigned char)unique.data[i]) * prime;
    return (gsize)hash;
}
