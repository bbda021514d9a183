/* The least that any program built on GMime costs to start. */
#include <gmime/gmime.h>

int main(void)
{
    g_mime_init();
    return 0;
}
