/* The variational equations by central differences of f, one pair for each quantity. */
#ifndef PSI_ODE_SENSITIVITY_DIFFERENCES_H
#define PSI_ODE_SENSITIVITY_DIFFERENCES_H

#include "ode/sensitivity/sensitivity.h"

#include <math.h>

enum {
    PSI_DIFFERENCE_VECTORS = 3 /* of n, in the scratch space */
};

/* The size of a component, or that below which its absolute tolerance rules. */
static inline double psi_typical_size(const psi_problem_t *problem, size_t i, double value)
{
    double relative = problem->relative[i] > 0 ? problem->relative[i] : problem->precision;
    return fabs(value) + problem->absolute[i] / relative;
}

/* Nothing tells the size of a parameter that is zero. */
static inline double psi_parameter_size(double value)
{
    return value != 0 ? fabs(value) : 1;
}

/* The parameters as f reads them. */
static inline double *psi_read_parameters(const psi_sensitivity_t *sensitivity)
{
    return sensitivity->model ? sensitivity->model->own.parameters : sensitivity->parameters;
}

int psi_differenced_rhs(double t, const double *state, double *result, void *user);

#endif
