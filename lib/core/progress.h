/* Calling the user's progress callback often enough to stop a call, and rarely enough to be free.
 *
 * A long call works in slices, each of which leaves a state that can resume, and reports between
 * them.  Loops that run within a slice, however deep, poll whichever call the thread is watching.
 */
#ifndef PSI_CORE_PROGRESS_H
#define PSI_CORE_PROGRESS_H

#include "core/status.h"

#include <stdbool.h>

#define PSI_REPORT_SECONDS 0.02

typedef enum {
    /* A stop waits for the slice's end, so a call that is stopped at every chance still gets on. */
    PSI_RESUMABLE,
    /* The call keeps nothing, so a stop acts at once.  A short call does not report at all. */
    PSI_ALL_OR_NOTHING
} psi_stopping_t;

typedef struct {
    ps_progress_fn function; /* may be NULL */
    void *user;
    psi_stopping_t stopping;
    double due;      /* by psi_seconds_now() */
    double fraction; /* of the latest report */
    int answer;      /* the callback's; once it is not 0, it stands for the rest of the call */
} psi_progress_t;

/* Begin a public call.  If it is resumable, its first report always reaches the callback. */
void psi_progress_begin(psi_progress_t *progress, psi_stopping_t stopping);

/* Call this on the caller's thread, between slices.  Returns PS_OK, PS_STOPPED or PS_ECALLBACK. */
ps_status_t psi_progress_report(psi_progress_t *progress, double fraction);

typedef psi_progress_t *psi_watched_t;

/* Begin a call and watch it, and return what was watched before. */
psi_watched_t psi_watch(psi_progress_t *progress, psi_stopping_t stopping);
void psi_restore_watch(const psi_watched_t *saved);

/* Watch a call until the enclosing block ends.  A thread's first use of this may allocate its
 * thread-local storage, so real-time calls only report. */
#define PSI_WATCH(progress, stopping)                                             \
    __attribute__((cleanup(psi_restore_watch), unused)) psi_watched_t psi_outer = \
        psi_watch(progress, stopping)

psi_progress_t psi_thread_progress(void);

/* The same for a call that has no handle, with the callback of ps_set_thread_progress(). */
#define PSI_WATCH_THREAD()                          \
    psi_progress_t psi_own = psi_thread_progress(); \
    PSI_WATCH(&psi_own, PSI_ALL_OR_NOTHING)

/* Anything but PS_OK means that the work in hand must be abandoned. */
ps_status_t psi_poll(void);

/* Poll now and then in a loop whose rounds each take some microseconds at most. */
static inline ps_status_t psi_poll_round(size_t round)
{
    return round % 256 == 255 ? psi_poll() : PS_OK;
}

/* The same where rounds differ.  *work starts at 0, and adds up their arithmetic operations. */
static inline ps_status_t psi_poll_work(size_t *work, size_t operations)
{
    *work += operations;
    if (*work < (size_t)1 << 20)
        return PS_OK;
    *work = 0;
    return psi_poll();
}

#endif
