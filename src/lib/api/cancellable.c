/* Stopping a call. Only this file needs GIO. */
#include "call/options.h"

void basemail_options_set_cancellable(BasemailOptions *options, GCancellable *cancellable)
{
    g_return_if_fail(options != NULL);
    g_return_if_fail(cancellable == NULL || G_IS_CANCELLABLE(cancellable));

    g_set_object(&options->cancellation.cancellable, cancellable);
    options->cancellation.check = g_cancellable_set_error_if_cancelled;
    options->cancellation.release = g_object_unref;
}
