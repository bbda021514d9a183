#include "cli/progress.h"

#include "cli/status.h"

#include <stdio.h>

#define BAR_WIDTH 24
#define REDRAW_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define MEGABYTE 1e6

void progress_erase(void)
{
    fputs("\r\033[K", stderr);
}

static void draw(const Run *run)
{
    Progress *progress = run->data;
    gint64 now = g_get_monotonic_time();

    if (now - progress->drawn < REDRAW_INTERVAL || run->bytes_read == 0)
        return;
    progress->drawn = now;

    /* Mail that arrives during the run makes it longer than was measured. */
    double done = (double)run->bytes_read;
    double total = MAX((double)progress->total, done);
    double rate = done * G_TIME_SPAN_SECOND / (double)MAX(now - progress->started, 1);
    long left = (long)((total - done) / rate);
    char bar[BAR_WIDTH + 1] = "";

    memset(bar, '#', (size_t)(BAR_WIDTH * done / total));
    if (progress->total == 0)
        fprintf(stderr, "\r%.0f MB  %.1f MB/s\033[K", done / MEGABYTE, rate / MEGABYTE);
    else
        fprintf(stderr, "\r[%-*s] %3.0f%%  %.1f MB/s  %ld:%02ld left\033[K", BAR_WIDTH, bar,
                100 * done / total, rate / MEGABYTE, left / 60, left % 60);
}

static void notice(G_GNUC_UNUSED const Run *run, const char *text)
{
    progress_erase();
    complain("%s", text);
}

void progress_start(Progress *progress, Run *run, guint64 total)
{
    gint64 now = g_get_monotonic_time();

    *progress = (Progress){total, now, now - REDRAW_INTERVAL};
    run->data = progress;
    run->progress = draw;
    run->notice = notice;
}
