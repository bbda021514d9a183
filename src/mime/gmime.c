#include "mime/gmime.h"

#include <signal.h>
#include <stdlib.h>

static void *start(void *unused)
{
    struct sigaction broken_pipe;
    /* Never freed: until the host's state is restored, its other threads may draw from this. */
    char *random_state = g_malloc0(256);

    /* g_mime_init() ignores SIGPIPE and reseeds rand(); both belong to the host. */
    sigaction(SIGPIPE, NULL, &broken_pipe);
    char *host_random_state = initstate(1, random_state, 256);
    g_mime_init();
    setstate(host_random_state);
    sigaction(SIGPIPE, &broken_pipe, NULL);
    (void)unused;
    return random_state;
}

void gmime_start(void)
{
    /* GMime counts its users. Never shutting it down keeps it alive through the host's shutdown. */
    static GOnce once = G_ONCE_INIT;

    g_once(&once, start, NULL);
}
