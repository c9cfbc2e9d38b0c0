/* Members of a sweep, one at a time, on one thread.  A member may be left half done between two
 * time slices, so that the caller's thread can report however long it takes. */
#ifndef PSI_ODE_ENSEMBLE_SCALAR_SWEEP_H
#define PSI_ODE_ENSEMBLE_SCALAR_SWEEP_H

#include "core/time_slice.h"
#include "ode/driver/integration.h"
#include "ode/ensemble/members.h"
#include "ode/model/formula_events.h"

typedef struct {
    const psi_sweep_t *sweep;
    psi_problem_t problem; /* a shallow copy, with this thread's instance of a model */
    psi_model_instance_t instance;
    psi_bound_events_t events;
    psi_integrator_t *integrator;
    psi_integration_t run;
    size_t member;
    bool working;
    size_t failed_member; /* the lowest, or SIZE_MAX */
    char message[PSI_MESSAGE_SIZE];
} psi_scalar_sweep_t;

/* It starts zeroed, must not move, and may be freed whatever the status. */
ps_status_t psi_start_scalar_sweep(psi_scalar_sweep_t *worker, const psi_sweep_t *sweep);
void psi_free_scalar_sweep(psi_scalar_sweep_t *worker);

/* Begin a member or go on with it.  Returns false if the slice ended first.  Unless it is `timed`,
 * the steps do not read the clock. */
bool psi_solve_member(psi_scalar_sweep_t *worker, size_t member, psi_time_slice_t *slice,
                      bool timed);

/* Record the member in hand as it stands. */
void psi_finish_member(psi_scalar_sweep_t *worker, ps_status_t status);

#endif
