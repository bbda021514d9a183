#include "cli/progress.h"

#include "cli/status.h"
#include "convert/tree.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define BAR_WIDTH 24
#define REDRAW_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define MEGABYTE 1e6

static struct {
    Run *run;
    guint64 total; /* bytes; 0 if unknown */
    gint64 started;
    gint64 drawn;
} progress;

static void erase(void)
{
    fputs("\r\033[K", stderr);
}

static void draw(const Run *run)
{
    gint64 now = g_get_monotonic_time();

    if (now - progress.drawn < REDRAW_INTERVAL || run->bytes_read == 0)
        return;
    progress.drawn = now;

    /* Mail that arrives during the run makes it longer than was measured. */
    double done = (double)run->bytes_read;
    double total = MAX((double)progress.total, done);
    double rate = done * G_TIME_SPAN_SECOND / (double)MAX(now - progress.started, 1);
    long left = (long)((total - done) / rate);
    char bar[BAR_WIDTH + 1] = "";

    memset(bar, '#', (size_t)(BAR_WIDTH * done / total));
    if (progress.total == 0)
        fprintf(stderr, "\r%.0f MB  %.1f MB/s\033[K", done / MEGABYTE, rate / MEGABYTE);
    else
        fprintf(stderr, "\r[%-*s] %3.0f%%  %.1f MB/s  %ld:%02ld left\033[K", BAR_WIDTH, bar,
                100 * done / total, rate / MEGABYTE, left / 60, left % 60);
}

static void notice(G_GNUC_UNUSED const Run *run, const char *text)
{
    erase();
    complain("%s", text);
}

static void interrupt(int number)
{
    progress.run->interrupted = number;
}

/* The first signal lets locks and temporary files be removed. A second one does not wait. */
static void catch_interruptions(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    struct sigaction inherited;

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

void progress_start(Run *run, char **paths, guint count, bool writes)
{
    progress.run = run;
    if (isatty(STDERR_FILENO) && run->level > NOTICE_ERRORS) {
        for (guint i = 0; i < count; i++)
            progress.total += tree_size(paths[i]);
        progress.started = g_get_monotonic_time();
        progress.drawn = progress.started - REDRAW_INTERVAL;
        run->progress = draw;
        run->notice = notice;
    }
    /* A reader of the notices that goes away must not stop the work halfway. */
    if (writes)
        signal(SIGPIPE, SIG_IGN);
    /* A run that waits for a pipe might never notice a signal. */
    if (writes && strcmp(paths[0], "-") != 0)
        catch_interruptions();
}

void progress_stop(const Run *run)
{
    if (run->progress != NULL)
        erase();
    if (run->interrupted)
        raise(run->interrupted);
}
