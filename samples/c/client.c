/* client FILE: prints the message with its links made absolute, and names each link on stderr. */
#include <basemail.h>
#include <stdio.h>

static char *on_reference(const BasemailReference *reference, G_GNUC_UNUSED gpointer data)
{
    if (reference->action == BASEMAIL_ACTION_RESOLVED) {
        g_autofree char *safe = g_strescape(reference->url, NULL);

        fprintf(stderr, "part %s: %s\n", reference->part, safe);
    }
    return NULL; /* or a URL to write instead */
}

static GBytes *rewrite_file(const char *path, GError **error)
{
    char *text = NULL;
    gsize size = 0;

    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;

    g_autoptr(GBytes) input = g_bytes_new_take(text, size);
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, on_reference, NULL, error);

    return result != NULL ? basemail_result_get_bytes(result, error) : NULL;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) output = argc == 2 ? rewrite_file(argv[1], &error) : NULL;
    gsize size = 0;

    if (output == NULL) {
        fprintf(stderr, "%s\n", error != NULL ? error->message : "usage: client FILE");
        return 1;
    }

    const char *text = g_bytes_get_data(output, &size);
    return fwrite(text, 1, size, stdout) == size && fclose(stdout) == 0 ? 0 : 1;
}
