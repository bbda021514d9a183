/* The input is the value of each kind of header in turn. */
#include "support/promises.h"
#include "target.h"

void fuzz(Span input)
{
    static const char *const messages[][2] = {
        {"Base: <URL:http://a/b=?/(c)/d>\nList-Help:", "\n\n"},
        {"Base: <URL:http://a/b=?/(c)/d>\nSubject:", "\n\n"},
        {"Content-Base: http://a/b/c\nX-URL:", "\n\n"},
        {"Content-Base: http://a/b/c\nContent-Location:", "\n\n<URL:g>"},
        {"X-URL: g\nLink: <../g>\nBase:", "\n\n<URL:g>"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++) {
        g_autoptr(GString) message = g_string_new(messages[i][0]);

        g_string_append_len(message, input.data, (gssize)input.length);
        g_string_append(message, messages[i][1]);
        promises_check_message(NULL, (Span){message->str, message->len});
    }
}
