/* The version of the library that is running. */
#include <basemail.h>

G_STATIC_ASSERT(BASEMAIL_MAJOR_VERSION == PROJECT_MAJOR_VERSION &&
                BASEMAIL_MINOR_VERSION == PROJECT_MINOR_VERSION &&
                BASEMAIL_MICRO_VERSION == PROJECT_MICRO_VERSION);

gboolean basemail_check_version(guint major, guint minor, guint micro)
{
    if (major != BASEMAIL_MAJOR_VERSION)
        return FALSE;
    return minor != BASEMAIL_MINOR_VERSION ? minor < BASEMAIL_MINOR_VERSION
                                           : micro <= BASEMAIL_MICRO_VERSION;
}
