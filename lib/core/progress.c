#include "core/progress.h"

#include <math.h>
#include <time.h>

static const double report_interval = 0.02;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

ps_status_t psi_progress_report(psi_progress_t *progress, double fraction)
{
    if (!progress->function)
        return PS_OK;
    progress->fraction = fraction;
    if (progress->stop_wanted)
        return PS_STOPPED;
    double now = seconds_now();
    if (now < progress->due)
        return PS_OK;
    progress->due = now + report_interval;

    int answer = progress->function(fmin(fmax(fraction, 0), 1), progress->user);
    if (answer < 0)
        return psi_fail(PS_ECALLBACK, "the progress callback returned %d", answer);
    return answer > 0 ? PS_STOPPED : PS_OK;
}

ps_status_t psi_progress_poll(psi_progress_t *progress)
{
    ps_status_t status = progress ? psi_progress_report(progress, progress->fraction) : PS_OK;
    if (status != PS_STOPPED)
        return status;
    progress->stop_wanted = true;
    return PS_OK;
}
