/* Finding and logging the zeros of event functions. */
#ifndef PSI_ODE_DRIVER_EVENTS_H
#define PSI_ODE_DRIVER_EVENTS_H

#include "ode/integrator.h"

enum {
    PSI_LOG_HEADING = 2 /* the event's number and the time come before the state */
};

static inline size_t psi_log_width(const psi_problem_t *problem)
{
    return PSI_LOG_HEADING + problem->size;
}

/* Make room to watch this many events. */
ps_status_t psi_reserve_events(psi_events_t *events, size_t count);
void psi_free_events(psi_events_t *events);

/* Make room in the log for this many more rows. */
ps_status_t psi_reserve_log(psi_events_t *events, size_t width, size_t rows);

/* Empty the log and the counts.  A start at the same time is a restart, which still knows the
 * events that have just been reported. */
void psi_reset_events(psi_integrator_t *integrator, bool same_time);

/* Evaluate the event functions at the state, as each run must first.  `nudged` says that the
 * solver has moved the state since the last look, which must not make an event recur. */
ps_status_t psi_evaluate_events(psi_integrator_t *integrator, bool nudged);

/* Log the events of the trial step, which ends at *end.  On PS_EVENT, *end, the trial state and
 * the trial interpolant have been cut back to the event.  A failure changes nothing. */
ps_status_t psi_scan_events(psi_integrator_t *integrator, double *end);

#endif
