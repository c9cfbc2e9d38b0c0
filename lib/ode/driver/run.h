/* One call's worth of steps, and where their results go. */
#ifndef PSI_ODE_DRIVER_RUN_H
#define PSI_ODE_DRIVER_RUN_H

#include "core/progress.h"
#include "ode/integrator.h"

typedef struct {
    double end;
    bool single_step;
    size_t output_count;
    const double *output_times;
    double *output_states;
    size_t capacity; /* of the next three, which may each be NULL */
    double *step_times, *step_states, *interpolants;

    /* These start as zero. */
    double start, direction;
    size_t outputs_done, steps;
    uint64_t attempts;
} psi_run_t;

/* PS_EINVAL unless the times are finite, and in order from `start` to `end`. */
ps_status_t psi_check_times(double start, double end, size_t count, const double *times);

ps_status_t psi_begin_run(psi_integrator_t *integrator, psi_run_t *run);

/* Go on to the end.  After PS_STOPPED it may be called again with the same run. */
ps_status_t psi_continue_run(psi_integrator_t *integrator, psi_run_t *run,
                             psi_progress_t *progress);

#endif
