#include "ode/driver/spectral_radius.h"

#include "ode/equations.h"
#include "ode/methods/power_method.h"

#include <math.h>
#include <string.h>

enum {
    POWERS = 6
};

/* A large entry on the diagonal, of df/dv for second order, all but proves a fast mode. */
static double diagonal_rate(const psi_integrator_t *integrator, double enough)
{
    const psi_problem_t *problem = integrator->problem;
    const double *values =
        integrator->system.jacobian + (problem->force ? problem->pattern.entries : 0);
    for (size_t i = 0; i < problem->equations; i++) {
        double rate = fabs(psi_diagonal_entry(&problem->pattern, values, i));
        if (problem->mass.values)
            rate /= fabs(problem->mass.values[i]);
        if (rate > enough)
            return rate;
    }
    return 0;
}

/* result = factor M^-1 J x. */
static void apply_jacobian(const psi_integrator_t *integrator, double factor, const double *x,
                           double *result)
{
    const psi_problem_t *problem = integrator->problem;
    const double *values = integrator->system.jacobian;
    size_t n = problem->equations, first = psi_first_equation(problem);
    for (size_t i = 0; i < first; i++)
        result[i] = factor * x[n + i];
    memset(result + first, 0, n * sizeof *result);
    psi_add_matrix_product(&problem->pattern, values, factor, x, result + first);
    if (problem->force)
        psi_add_matrix_product(&problem->pattern, values + problem->pattern.entries, factor, x + n,
                               result + first);
    for (size_t i = 0; problem->mass.values && i < n; i++)
        result[first + i] /= problem->mass.values[i];
}

/* The power method, read over two steps so that a complex pair counts too. */
double psi_spectral_radius(psi_integrator_t *integrator, double enough)
{
    double rate = diagonal_rate(integrator, enough);
    if (rate > enough)
        return rate;
    const psi_problem_t *problem = integrator->problem;
    const double *state = integrator->state;
    double *x = integrator->scratch, *image = x + integrator->stride, before = 0;
    for (size_t i = 0; i < problem->size; i++)
        x[i] = psi_scatter(i) * (problem->absolute[i] + problem->relative[i] * fabs(state[i]));
    for (int power = 0; power < POWERS; power += 2) {
        if (power + 2 == POWERS)
            before = psi_weighted_norm(problem, x, state, state);
        apply_jacobian(integrator, 1 / enough, x, image);
        apply_jacobian(integrator, 1 / enough, image, x);
    }
    return before == 0 ? 0 : enough * sqrt(psi_weighted_norm(problem, x, state, state) / before);
}
