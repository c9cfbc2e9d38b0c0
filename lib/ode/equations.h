/* The user's problem as the methods see it: M y' = f(t, y), of first order.
 *
 * Inside a step, four statuses mean that a shorter step may succeed, and come without a message:
 * PS_ESTEPSIZE (a callback asked for it), PS_EOVERFLOW (NaN or Inf), PS_ESINGULAR and
 * PS_ECONVERGE.  Any other failure ends the run. */
#ifndef PSI_ODE_EQUATIONS_H
#define PSI_ODE_EQUATIONS_H

#include "core/minmax.h"
#include "ode/integrator.h"

static inline bool psi_may_retry(ps_status_t status)
{
    return status == PS_ESTEPSIZE || status == PS_EOVERFLOW || status == PS_ESINGULAR ||
           status == PS_ECONVERGE;
}

ps_status_t psi_callback_failure(const char *name, int answer) __attribute__((cold));

static inline ps_status_t psi_callback_status(const char *name, int answer)
{
    if (__builtin_expect(answer == 0, true))
        return PS_OK;
    return answer > 0 ? PS_ESTEPSIZE : psi_callback_failure(name, answer);
}

static inline ps_status_t psi_evaluate(psi_integrator_t *integrator, psi_function_t function,
                                       double t, const double *y, double *result)
{
    integrator->counters[PS_ODE_EVALUATIONS]++;
    return psi_callback_status("right-hand side", function.call(t, y, result, function.context));
}

/* The time that a callback gets: at a break, the nearest on the side of the step. */
static inline double psi_callback_time(const psi_integrator_t *integrator, double t)
{
    return psi_min(psi_max(t, integrator->earliest), integrator->latest);
}

/* Set `rhs` and `slope`, which are the user's own function where nothing need be added to it. */
void psi_bind_equations(psi_integrator_t *integrator);

/* Make M^-1 available to `slope`, or give PS_ESINGULAR. */
ps_status_t psi_factorize_mass(psi_integrator_t *integrator);

/* result += factor M x, over the whole state. */
void psi_add_mass_product(const psi_problem_t *problem, double factor, const double *x,
                          double *result);

/* The sum of the magnitudes in M's row for this component of the state. */
double psi_mass_of(const psi_problem_t *problem, size_t component);

/* The index of the first value that is NaN or Inf, or `count`. */
size_t psi_find_nonfinite(size_t count, const double *values);

double psi_largest_magnitude(size_t count, const double *values);

/* The root mean square of x_i over the tolerance at max(|first_i|, |second_i|). */
double psi_weighted_norm(const psi_problem_t *problem, const double *x, const double *first,
                         const double *second);

#endif
