/* The inputs and results of a sweep. */
#ifndef PSI_ODE_ENSEMBLE_MEMBERS_H
#define PSI_ODE_ENSEMBLE_MEMBERS_H

#include "ode/model/model.h"

typedef struct {
    const psi_problem_t *problem;
    const psi_ode_model_t *model; /* or NULL */
    double start;
    size_t members, time_count;
    const double *initial_states, *times;
    void *const *users;
    const double *parameters; /* a row for each member; NULL for the model's own */
    double *states, *ends;
    ps_status_t *statuses;
} psi_sweep_t;

static inline const double *psi_member_parameters(const psi_sweep_t *sweep, size_t member)
{
    const psi_ode_model_t *model = sweep->model;
    return sweep->parameters ? sweep->parameters + member * model->parameter_count
                             : model->own.parameters;
}

static inline double *psi_member_output(const psi_sweep_t *sweep, size_t member, size_t output)
{
    return sweep->states + (member * sweep->time_count + output) * sweep->problem->size;
}

ps_status_t psi_check_sweep(const psi_sweep_t *sweep);

/* Record where a member has ended, and that it did not get to its later outputs. */
void psi_end_member(const psi_sweep_t *sweep, size_t member, ps_status_t status, double time,
                    const double *state, size_t outputs_done);

#endif
