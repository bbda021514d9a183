/* An empty GLib program. Its one call keeps the linker from dropping the library. */
#include <glib.h>

int main(void)
{
    return g_ascii_tolower('a') != 'a';
}
