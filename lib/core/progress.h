/* Calling the user's progress callback often enough to stop a run, and rarely enough to be free. */
#ifndef PSI_CORE_PROGRESS_H
#define PSI_CORE_PROGRESS_H

#include "core/status.h"

#include <stdbool.h>

typedef struct {
    ps_progress_fn function; /* may be NULL */
    void *user;
    double due;       /* on the monotonic clock, in seconds */
    double fraction;  /* of the latest report */
    bool stop_wanted; /* asked for during a poll, and granted at the next report */
} psi_progress_t;

/* Begin a public call: its first report always reaches the callback. */
static inline void psi_progress_begin(psi_progress_t *progress)
{
    progress->due = progress->fraction = 0;
    progress->stop_wanted = false;
}

/* Call this on the caller's thread, after each slice of work that leaves a state from which the
 * run can resume.  It reads the clock, and passes on one report in 20 ms.
 * Returns PS_OK, PS_STOPPED or PS_ECALLBACK. */
ps_status_t psi_progress_report(psi_progress_t *progress, double fraction);

/* Call this within a slice that can be abandoned but not resumed.  A failure ends it at once, but a
 * stop waits for its end, so that a run which is stopped at every chance still gets on.
 * `progress` may be NULL.  Returns PS_OK or PS_ECALLBACK. */
ps_status_t psi_progress_poll(psi_progress_t *progress);

#endif
