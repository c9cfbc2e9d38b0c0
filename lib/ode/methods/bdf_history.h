/* What BDF carries from step to step: the backward differences of y at a constant step.
 * The state is the zeroth, so a small change to it moves the whole polynomial. */
#ifndef PSI_ODE_METHODS_BDF_HISTORY_H
#define PSI_ODE_METHODS_BDF_HISTORY_H

#include "ode/methods/stepper.h"

enum {
    PSI_BDF_MAX_ORDER = 5,
    PSI_BDF_DIFFERENCES = PSI_BDF_MAX_ORDER + 1 /* the first vectors of `work` */
};

typedef struct {
    size_t order;
    double step;          /* of the differences, with its sign; 0 before they are set */
    uint64_t equal_steps; /* since the step or the order changed */
    uint64_t failures;    /* of attempts in a row */
    double shift;         /* of the factors or the preconditioner, or 0 */
    uint64_t jacobian_age;
    double newton_rate; /* as last measured with these factors, or 1 */
    /* The squared error estimates of the last step, one order lower and higher. */
    double lower_error, higher_error;
} psi_bdf_t;

static inline double *psi_difference(const psi_integrator_t *integrator, size_t order)
{
    return integrator->work + (order - 1) * integrator->stride;
}

/* The weights of differences 1 to `order` in each difference at `ratio` times the step. */
void psi_bdf_rescaling(size_t order, double ratio, double weights[][PSI_BDF_MAX_ORDER]);

/* Their weights in the coefficients of x, x^2, ..., where x goes from 0 to 1 over the last step. */
void psi_bdf_powers(size_t order, double weights[][PSI_BDF_MAX_ORDER]);

void psi_reset_bdf(psi_integrator_t *integrator);
void psi_save_bdf(psi_writer_t *writer, const psi_integrator_t *integrator);
ps_status_t psi_restore_bdf(psi_reader_t *reader, psi_integrator_t *integrator);

/* It chooses the order as well as the step. */
extern const psi_step_control_t psi_bdf_control;

#endif
