#include "mime/gmime.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static void *library;

static void *find(const char *name)
{
    void *function = library != NULL ? dlsym(library, name) : NULL;

    /* Only the command can get here, as libbasemail is linked with GMime. */
    if (function == NULL)
        g_error("cannot load GMime: %s", dlerror());
    return function;
}

/* GMime counts its users. Never shutting it down keeps it alive through the host's shutdown. */
static void start(void)
{
    /* Until the host's rand() state is restored, its other threads may use this one. */
    static gint32 random_state[64];
    struct sigaction broken_pipe;

    library = dlopen("libgmime-3.0.so.0", RTLD_LAZY);

    /* g_mime_init() ignores SIGPIPE and reseeds rand(), which both belong to the host. */
    sigaction(SIGPIPE, NULL, &broken_pipe);
    char *host_random_state = initstate(1, (char *)random_state, sizeof random_state);
    ((__typeof__(&g_mime_init))find("g_mime_init"))();
    setstate(host_random_state);
    sigaction(SIGPIPE, &broken_pipe, NULL);
}

void *gmime_find(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start);
    return find(name);
}
