#include "convert/run.h"

void totals_add(Totals *totals, const Totals *more)
{
    totals->messages += more->messages;
    totals->changed += more->changed;
    totals->refused += more->refused;
    totals->incomplete += more->incomplete;
    totals->failed_files += more->failed_files;
    totals->skipped_files += more->skipped_files;
    totals->foreign_files += more->foreign_files;
    for (size_t i = 0; i < BASEMAIL_N_REASONS; i++)
        totals->links[i] += more->links[i];
    for (size_t i = 0; i < BASEMAIL_N_CHANGES; i++)
        totals->changes[i] += more->changes[i];
}

void run_add(Run *run, const Totals *totals)
{
    pthread_mutex_lock(&run->mutex);
    totals_add(&run->totals, totals);
    pthread_mutex_unlock(&run->mutex);
}

void run_advance(Run *run, guint64 bytes)
{
    if (run->progress == NULL)
        return;
    pthread_mutex_lock(&run->mutex);
    run->bytes_read += bytes;
    run->progress(run);
    pthread_mutex_unlock(&run->mutex);
}

void run_notice(Run *run, NoticeLevel level, const char *format, ...)
{
    va_list arguments;

    if (level > run->level)
        return;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&run->mutex);
    run->notice(run, text);
    pthread_mutex_unlock(&run->mutex);
}

void run_fail_file(Run *run, const GError *error)
{
    pthread_mutex_lock(&run->mutex);
    run->notice(run, error->message);
    run->totals.failed_files++;
    if (run->first_failure == NULL)
        run->first_failure = g_error_copy(error);
    pthread_mutex_unlock(&run->mutex);
}
