/* GSL's odeiv2, for dense autonomous problems.  The variants are msbdf, bsimp and rk8pd. */
#include "solver.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <stdlib.h>
#include <string.h>

/* GSL does not choose a first step.  These are near what the others arrive at. */
#define FIRST_STEP(problem) ((problem)->stiff ? 1e-6 : 1e-3)

struct solver {
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *driver;
};

static int jacobian(double t, const double *y, double *dfdy, double *dfdt, void *user)
{
    const problem_t *problem = user;
    memset(dfdy, 0, problem->n * problem->n * sizeof *dfdy);
    memset(dfdt, 0, problem->n * sizeof *dfdt);
    return problem->jacobian(t, y, dfdy, user);
}

solver_t *solver_create(const problem_t *problem, int variant, double rtol)
{
    const gsl_odeiv2_step_type *methods[] = {gsl_odeiv2_step_msbdf, gsl_odeiv2_step_bsimp,
                                             gsl_odeiv2_step_rk8pd};
    solver_t *solver = malloc(sizeof *solver);
    if (!solver)
        return NULL;
    gsl_set_error_handler_off(); /* the default one aborts */
    solver->system = (gsl_odeiv2_system){problem->rhs, jacobian, problem->n, (void *)problem};
    solver->driver = gsl_odeiv2_driver_alloc_y_new(
        &solver->system, methods[variant], FIRST_STEP(problem), problem->scale * rtol, rtol);
    if (!solver->driver) {
        free(solver);
        return NULL;
    }
    gsl_odeiv2_driver_set_nmax(solver->driver, SOLVER_STEP_LIMIT);
    return solver;
}

bool solver_run(solver_t *solver, double from, double to, double *y)
{
    const problem_t *problem = solver->system.params;
    return gsl_odeiv2_driver_reset_hstart(solver->driver, FIRST_STEP(problem)) == GSL_SUCCESS &&
           gsl_odeiv2_driver_apply(solver->driver, &from, to, y) == GSL_SUCCESS;
}

void solver_destroy(solver_t *solver)
{
    gsl_odeiv2_driver_free(solver->driver);
    free(solver);
}
