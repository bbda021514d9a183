#include "site/render.h"

GBytes *site_render(Run *run, Message *message, BasemailPageFlags flags, GError **error)
{
    g_autofree char *omissions = NULL;
    GBytes *page = basemail_render_page(message->options, message->bytes, flags, &omissions, error);

    if (omissions != NULL) {
        message->totals->incomplete++;
        run_notice(run, NOTICE_WARNINGS, "%s: message %" G_GUINT64_FORMAT ": %s", message->path,
                   message->number, omissions);
    }
    return page;
}
