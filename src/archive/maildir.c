#include "archive/maildir.h"

#include "archive/listing.h"
#include "bytes/search.h"

#include <unistd.h>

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

/* The name before its flags. */
static Span unique_part(const char *name)
{
    return (Span){name, strcspn(name, ":")};
}

bool maildir_name_needs_lines(const char *name)
{
    return span_has_text(unique_part(name), SPAN(",W="));
}

static void set_size(GString *name, const char *key, guint64 size)
{
    const char *found = g_strstr_len(name->str, (gssize)unique_part(name->str).length, key);

    if (found == NULL)
        return;

    const char *digits = found + strlen(key);
    gssize position = digits - name->str;
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, size);

    g_string_erase(name, position, (gssize)strspn(digits, G_CSET_DIGITS));
    g_string_insert(name, position, number);
}

char *maildir_resized_name(int maildir, const char *name, const Output *output)
{
    GString *resized = g_string_new(name);
    Span unique = unique_part(name);

    /* Dovecot caches sizes by name, and fails to read a message that changed under its name. */
    if (!span_has_text(unique, SPAN(",S=")) &&
        faccessat(maildir, "dovecot.index.log", F_OK, 0) == 0)
        g_string_insert(resized, (gssize)unique.length, ",S=");
    set_size(resized, ",S=", output->size);
    set_size(resized, ",W=", output->size + output->bare_line_feeds);
    return g_string_free(resized, FALSE);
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
