/*
 * A Claws Mail plugin that rewrites incoming mail before the filtering rules see it.
 *
 * This source is MIT-licensed. Built against Claws Mail, the plugin falls under GPL-3.0-or-later.
 */
#include <basemail.h>

#include <common/hooks.h>
#include <common/plugin.h>
#include <common/version.h>
#include <folder.h>
#include <procmsg.h>

static gulong hook;

static gboolean rewrite_file(const char *path, MsgInfo *info, GError **error)
{
    char *text = NULL;
    gsize size = 0;

    if (!g_file_get_contents(path, &text, &size, error))
        return FALSE;

    g_autoptr(GBytes) input = g_bytes_new_take(text, size);
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, NULL, NULL, error);
    if (result == NULL || !basemail_result_is_changed(result))
        return result != NULL;

    /* The file is replaced whole or not at all. */
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, error);
    if (output == NULL ||
        !g_file_set_contents_full(
            path, g_bytes_get_data(output, NULL), (gssize)g_bytes_get_size(output),
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error))
        return FALSE;
    info->size = (goffset)g_bytes_get_size(output);
    return TRUE;
}

/* FALSE tells Claws Mail to go on with the message. */
static gboolean on_incoming(gpointer source, G_GNUC_UNUSED gpointer data)
{
    MsgInfo *info = ((MailFilteringData *)source)->msginfo;

    /* For IMAP and news, the file is only a cached copy of what the server holds. */
    if (info->folder == NULL || !FOLDER_IS_LOCAL(info->folder->folder))
        return FALSE;

    g_autofree char *path = procmsg_get_message_file(info);
    g_autoptr(GError) error = NULL;

    if (path != NULL && !rewrite_file(path, info, &error))
        g_warning("basemail: message left as it is: %s", error->message);
    return FALSE;
}

gint plugin_init(gchar **error)
{
    if (!check_plugin_version(MAKE_NUMERIC_VERSION(4, 0, 0, 0), VERSION_NUMERIC, plugin_name(),
                              error))
        return -1;
    hook = hooks_register_hook(MAIL_FILTERING_HOOKLIST, on_incoming, NULL);
    return 0;
}

gboolean plugin_done(void)
{
    hooks_unregister_hook(MAIL_FILTERING_HOOKLIST, hook);
    /* FALSE keeps the module loaded: GLib cannot unregister GMime's types. */
    return FALSE;
}

const gchar *plugin_name(void)
{
    return "basemail";
}

const gchar *plugin_desc(void)
{
    return "Makes the relative URLs in incoming mail absolute.";
}

const gchar *plugin_version(void)
{
    return "1";
}

const gchar *plugin_type(void)
{
    return "GTK3";
}

const gchar *plugin_licence(void)
{
    return "GPL3+";
}

struct PluginFeature *plugin_provides(void)
{
    static struct PluginFeature features[] = {{PLUGIN_FILTERING, "Relative URLs"},
                                              {PLUGIN_NOTHING, NULL}};

    return features;
}
