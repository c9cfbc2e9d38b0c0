/* Equations with parameters, which a handle owns: a formula, or batch callbacks. */
#ifndef PSI_ODE_MODEL_MODEL_H
#define PSI_ODE_MODEL_MODEL_H

#include "formula/compile/program.h"
#include "formula/derivative.h"
#include "formula/text/formula.h"
#include "ode/api/handle.h"

#include <physsim/ode_model.h>

typedef struct psi_ode_model psi_ode_model_t;

/* The model with one choice of parameters, and the scratch space to evaluate it.  It is the `user`
 * of the model's callbacks, and each thread has its own. */
typedef struct {
    const psi_ode_model_t *model;
    psi_frame_t frame;
    double *time; /* its place in the frame */
    double *parameters;
    double *entries; /* of the Jacobian, as the model gives them */
} psi_model_instance_t;

/* The `user` of an event that is a formula. */
typedef struct psi_formula_event {
    psi_model_instance_t *instance;
    psi_program_t program;
    char *text;
    struct psi_formula_event *next;
} psi_formula_event_t;

struct psi_ode_model {
    size_t size, parameter_count;
    psi_model_instance_t own; /* the handle's */

    ps_ode_batch_fn batch_rhs, batch_jacobian; /* the first is NULL for a formula */
    void *user;

    psi_formula_t formula;
    psi_back_end_t back_end;
    psi_program_t rhs, jacobian, time_derivative;
    psi_node_id_t *rates; /* df/dt; NULL if it is autonomous */
    psi_formula_event_t *events;
    psi_span_t *names; /* of the state, then of the parameters */

    /* The entries of df/dy, if the model has them.  A batch's are dense, and have no nodes. */
    psi_derivatives_t derivatives;
    size_t *places; /* of each in the handle's layout */
};

static inline bool psi_is_formula(const psi_ode_model_t *model)
{
    return model && !model->batch_rhs;
}

ps_status_t psi_require_model(const ps_ode_t *ode);
ps_status_t psi_require_formula(const ps_ode_t *ode);

void psi_destroy_model(psi_ode_model_t *model);
void psi_free_formula_events(psi_formula_event_t *first);

/* The instance may be freed whatever the status. */
ps_status_t psi_create_instance(psi_model_instance_t *instance, const psi_ode_model_t *model);
void psi_free_instance(psi_model_instance_t *instance);
void psi_set_instance_parameters(psi_model_instance_t *instance, const double *values);

/* Give the handle's own instance room for nodes that the graph has gained. */
ps_status_t psi_renew_instance(psi_ode_model_t *model);

#endif
