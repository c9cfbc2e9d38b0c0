#include "core/progress.h"

#include "core/system/system.h"

#include <math.h>

static _Thread_local struct {
    psi_progress_t *watched;
    ps_progress_fn function; /* of ps_set_thread_progress() */
    void *user;
    bool asking; /* that callback is running, and must not hear of its own calls */
} this_thread;

void psi_progress_begin(psi_progress_t *progress, psi_stopping_t stopping)
{
    *progress = (psi_progress_t){progress->function, progress->user, .stopping = stopping};
    if (progress->function && stopping == PSI_ALL_OR_NOTHING)
        progress->due = psi_seconds_now() + PSI_REPORT_SECONDS;
}

/* The callback may use other handles, which poll.  The wait counts from its return, since a slow
 * one would otherwise be due again at every poll. */
static void ask_if_due(psi_progress_t *progress)
{
    if (psi_seconds_now() < progress->due)
        return;
    progress->due = INFINITY;
    progress->answer = progress->function(fmin(fmax(progress->fraction, 0), 1), progress->user);
    progress->due = psi_seconds_now() + PSI_REPORT_SECONDS;
}

ps_status_t psi_progress_report(psi_progress_t *progress, double fraction)
{
    if (!progress->function)
        return PS_OK;
    progress->fraction = fraction;
    if (progress->answer == 0)
        ask_if_due(progress);
    if (progress->answer < 0)
        return psi_fail(PS_ECALLBACK, "the progress callback returned %d", progress->answer);
    return progress->answer > 0 ? PS_STOPPED : PS_OK;
}

psi_watched_t psi_watch(psi_progress_t *progress, psi_stopping_t stopping)
{
    psi_progress_t *outer = this_thread.watched;
    psi_progress_begin(progress, stopping);
    this_thread.watched = progress;
    return outer;
}

void psi_restore_watch(const psi_watched_t *saved)
{
    this_thread.watched = *saved;
}

ps_status_t psi_poll(void)
{
    psi_progress_t *progress = this_thread.watched;
    if (!progress)
        return PS_OK;
    ps_status_t status = psi_progress_report(progress, progress->fraction);
    return status == PS_STOPPED && progress->stopping == PSI_RESUMABLE ? PS_OK : status;
}

ps_status_t ps_set_thread_progress(ps_progress_fn progress, void *user)
{
    this_thread.function = progress;
    this_thread.user = user;
    return PS_OK;
}

/* The callback may have removed itself since the call began. */
static int ask_thread(double fraction, void *user)
{
    (void)user;
    this_thread.asking = true;
    int answer = this_thread.function ? this_thread.function(fraction, this_thread.user) : 0;
    this_thread.asking = false;
    return answer;
}

psi_progress_t psi_thread_progress(void)
{
    bool listens = this_thread.function && !this_thread.asking;
    return (psi_progress_t){.function = listens ? ask_thread : NULL};
}
