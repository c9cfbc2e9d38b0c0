/* Events that are formulas. */
#ifndef PSI_ODE_MODEL_FORMULA_EVENTS_H
#define PSI_ODE_MODEL_FORMULA_EVENTS_H

#include "ode/model/model.h"

/* The events of a problem, bound to another instance of its model. */
typedef struct {
    psi_event_t *events;
    psi_formula_event_t *formulas; /* shallow copies */
} psi_bound_events_t;

/* They may be freed whatever the status. */
ps_status_t psi_bind_events(psi_bound_events_t *bound, const psi_problem_t *problem,
                            psi_model_instance_t *instance);
void psi_free_bound_events(psi_bound_events_t *bound);

#endif
