/* For the programs that time themselves. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Prints the seconds since @started, which is what the driver reads. */
static inline int report_seconds(gint64 started)
{
    return printf("%.6f\n", (double)(g_get_monotonic_time() - started) / G_TIME_SPAN_SECOND) < 0;
}
