#include "ode/driver/diagnose.h"

#include "ode/equations.h"
#include "ode/implicit/jacobian.h"
#include "ode/methods/step_size.h"

#include <inttypes.h>

ps_status_t psi_explain_start(const psi_integrator_t *integrator, ps_status_t status)
{
    const psi_problem_t *problem = integrator->problem;
    if (status == PS_ESTEPSIZE)
        return psi_fail(PS_ECALLBACK,
                        "the right-hand side refuses the current state by returning a positive "
                        "value, and a shorter step cannot avoid that state");
    if (status != PS_OK)
        return status;
    const double *f = integrator->derivative + psi_first_equation(problem);
    size_t i = psi_find_nonfinite(problem->equations, f);
    if (problem->fixed_step > 0 && integrator->level != 0)
        return psi_explain_fixed(integrator, PS_EOVERFLOW);
    return psi_fail(PS_EINVAL, "component %zu of the right-hand side is %g at the start", i, f[i]);
}

bool psi_nears_overflow(const psi_integrator_t *integrator)
{
    size_t size = integrator->problem->size;
    return psi_largest_magnitude(size, integrator->state) > 1e300 ||
           psi_largest_magnitude(size, integrator->derivative) > 1e300;
}

/* A component that would double within a few thousand of the shortest steps, or the size. */
static size_t find_blow_up(const psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    double instant = 1e4 * psi_shortest_step(integrator->time) * integrator->history.direction;
    bool divided = !psi_is_implicit(integrator);
    for (size_t i = 0; i < problem->size; i++) {
        double y = integrator->state[i], mass = divided ? 1 : psi_mass_of(problem, i);
        if (fabs(y) > 1e300 || (mass > 0 && fabs(y) * problem->precision > problem->absolute[i] &&
                                integrator->derivative[i] / mass * instant / y > 1))
            return i;
    }
    return problem->size;
}

static bool blame_jacobian(const psi_integrator_t *integrator)
{
    size_t row, column;
    const double *values = integrator->system.jacobian;
    if (!psi_is_implicit(integrator) || !values ||
        !psi_find_bad_entry(integrator->problem, values, &row, &column))
        return false;
    psi_set_message("entry (%zu, %zu) of the Jacobian is NaN or infinite", row, column);
    return true;
}

ps_status_t psi_explain_singular(const psi_integrator_t *integrator)
{
    if (blame_jacobian(integrator))
        return PS_ECALLBACK;
    if (integrator->problem->may_be_algebraic)
        return psi_fail(PS_ESINGULAR, "the matrix M / h - J is singular; the algebraic equations "
                                      "must determine the algebraic components (index 1)");
    return psi_fail(PS_ESINGULAR, "the matrix M / h - J is singular at this step size");
}

static const char *advice_for(const psi_problem_t *problem)
{
    if (problem->indices)
        return "; check the declared indices, and that the start satisfies the constraints and "
               "their derivatives";
    if (problem->may_be_algebraic)
        return "; the algebraic equations may be singular here, or an absolute tolerance may be "
               "below their rounding error";
    return "; the solution may be singular here";
}

ps_status_t psi_explain_adaptive(const psi_integrator_t *integrator, ps_status_t cause, double step)
{
    size_t component = find_blow_up(integrator);
    if (component < integrator->problem->size)
        return psi_fail(PS_EOVERFLOW, "the solution blows up: component %zu has reached %g",
                        component, integrator->state[component]);
    if (cause == PS_EOVERFLOW && psi_nears_overflow(integrator))
        return psi_fail(PS_EOVERFLOW, "the solution blows up: its derivative is about to overflow");
    if (cause == PS_ESINGULAR)
        return psi_explain_singular(integrator);
    if (blame_jacobian(integrator))
        return PS_ECALLBACK;
    const char *reason = cause == PS_EOVERFLOW   ? "the right-hand side still gives NaN or Inf"
                         : cause == PS_ESTEPSIZE ? "a callback still asks for a shorter step"
                         : cause == PS_ECONVERGE ? "Newton's method still does not converge"
                                                 : "the error is still too large";
    const char *advice = advice_for(integrator->problem);
    return psi_fail(PS_ESTEPSIZE,
                    "the step has shrunk to %.3g, the smallest that can advance the time, and %s%s",
                    fabs(step), reason, cause == PS_OK || cause == PS_ECONVERGE ? advice : "");
}

ps_status_t psi_explain_fixed(const psi_integrator_t *integrator, ps_status_t cause)
{
    const char *name = psi_current_stepper(integrator)->name;
    double step = integrator->problem->fixed_step;
    if (cause == PS_ESINGULAR)
        return psi_explain_singular(integrator);
    if (cause == PS_ESTEPSIZE)
        return psi_fail(PS_ESTEPSIZE, "a callback asks for a shorter step, but it is fixed at %g",
                        step);
    if (cause == PS_ECONVERGE)
        return psi_fail(PS_ECONVERGE,
                        "Newton's method does not converge in %s with a step of %g; shorten it",
                        name, step);
    if (blame_jacobian(integrator))
        return PS_ECALLBACK;
    return psi_fail(PS_EOVERFLOW,
                    "the solution blows up: the next step of %s gives NaN or Inf; a step of %g may "
                    "be too long for it to be stable",
                    name, step);
}

ps_status_t psi_explain_step_limit(const psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    bool may_be_stiff = problem->fixed_step == 0 && problem->method != PS_ODE_AUTOMATIC &&
                        !psi_is_implicit(integrator);
    return psi_fail(
        PS_ESTEPLIMIT,
        "the limit of %" PRIu64
        " steps was reached, at a step size of %.3g; raise the step limit or call again%s",
        problem->step_limit, fabs(integrator->last_step),
        may_be_stiff ? ", or use the automatic method if the problem is stiff" : "");
}

ps_status_t psi_check_rounding(const psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    for (size_t i = 0; i < problem->size; i++) {
        double size = fabs(integrator->state[i]);
        double tolerance = problem->absolute[i] + problem->relative[i] * size;
        if (tolerance < PSI_FINEST_TOLERANCE * size)
            return psi_fail(PS_ETOLERANCE,
                            "the tolerance of component %zu, %.3g, is below the rounding error of "
                            "its value %g; raise the relative tolerance to at least 2.3e-15",
                            i, tolerance, integrator->state[i]);
    }
    return PS_OK;
}
