/* replay FOLDER...: runs a fuzz target on each file, without libFuzzer. */
#include "support/files.h"
#include "target.h"

static void replay(const char *path, Span text, G_GNUC_UNUSED void *data)
{
    /* With no spare byte after it, a sanitizer sees any read past the end. */
    g_autofree char *exact = g_memdup2(text.data, text.length);

    g_print("%s\n", path);
    fuzz(exact != NULL ? (Span){exact, text.length} : text);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        g_assert_cmpuint(files_each(argv[i], replay, NULL), >, 0);
    return argc < 2;
}
