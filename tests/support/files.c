#include "support/files.h"

size_t files_each(const char *path, FileFunc visit, void *data)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autofree char *text = NULL;
    gsize size = 0;
    size_t count = 0;

    if (folder == NULL) {
        g_assert_true(g_file_get_contents(path, &text, &size, NULL));
        visit(path, (Span){text, size}, data);
        return 1;
    }
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *child = g_build_filename(path, name, NULL);

        count += files_each(child, visit, data);
    }
    return count;
}
