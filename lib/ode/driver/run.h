/* The loop over steps, with its outputs and events. */
#ifndef PSI_ODE_DRIVER_RUN_H
#define PSI_ODE_DRIVER_RUN_H

#include "core/progress.h"
#include "ode/driver/integration.h"
#include "ode/integrator.h"

/* PS_EINVAL unless the times are finite, and in order from `start` to `end`. */
ps_status_t psi_check_times(double start, double end, size_t count, const double *times);

ps_status_t psi_begin_run(psi_integrator_t *integrator, psi_integration_t *run);

/* Go on to the end.  After PS_STOPPED it may be called again with the same run. */
ps_status_t psi_continue_run(psi_integrator_t *integrator, psi_integration_t *run,
                             psi_progress_t *progress);

#endif
