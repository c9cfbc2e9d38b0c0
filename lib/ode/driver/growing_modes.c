/* An implicit method multiplies a mode of rate r by a rational function of r h, whose pole is at
 * the real shift s of its factors.  Beyond the pole it damps the mode.  While that is still below
 * the tolerance, as before an ignition, the error estimate does not object.
 *
 * Each real rate beyond s changes the sign of det(s M - J).  Those that come in pairs, as in two
 * like reactors, are looked for on the diagonal. */
#include "ode/driver/growing_modes.h"

#include "ode/equations.h"
#include "ode/implicit/linear_system.h"
#include "ode/methods/step_size.h"

#include <string.h>

typedef struct {
    bool negative;       /* the sign that the determinant has if nothing that is present grows */
    bool moves;          /* f is not zero */
    size_t feeds_itself; /* a component whose own rate is beyond s, or the size */
} survey_t;

/* A species that is absent stays so, however fast it would grow. */
static survey_t survey_diagonal(const psi_integrator_t *integrator, double shift)
{
    const psi_problem_t *problem = integrator->problem;
    survey_t survey = {.feeds_itself = problem->size};
    for (size_t i = 0; i < problem->equations; i++) {
        double inertia = shift * (problem->mass.values ? problem->mass.values[i] : 1);
        double own = psi_diagonal_entry(&problem->pattern, integrator->system.jacobian, i);
        bool moves = integrator->trial[i] != integrator->state[i];
        if (problem->force) {
            const double *damping = integrator->system.jacobian + problem->pattern.entries;
            own += shift * psi_diagonal_entry(&problem->pattern, damping, i);
            inertia *= shift;
        }
        bool beyond = inertia > 0 ? own > inertia : inertia < 0 && own < inertia;
        bool absent = !moves && integrator->state[i] == 0;
        survey.negative ^= (inertia < 0) != (beyond && absent);
        survey.moves |= moves;
        if (beyond && !absent)
            survey.feeds_itself = i;
    }
    return survey;
}

/* Other components may hold it in check.  If not, it answers a push by moving against it. */
static ps_status_t runs_away(psi_integrator_t *integrator, size_t i, bool *grows)
{
    const psi_problem_t *problem = integrator->problem;
    double *response = integrator->scratch, shift = integrator->system.shifts[0].real;
    memset(response, 0, integrator->stride * sizeof *response);
    response[i] = (problem->mass.values ? problem->mass.values[i] : 1) *
                  (problem->force ? shift * shift : shift);
    PSI_TRY(psi_solve(integrator->system.solvers[0], (psi_split_complex_t){response, NULL}));
    *grows = response[i] < 0;
    return PS_OK;
}

/* Just short of the pole, the rational function may already have the wrong sign.  A small system's
 * inverse shows that nearness, as a response well above that of a component on its own. */
static bool turns_over(const psi_integrator_t *integrator, double shift)
{
    const psi_problem_t *problem = integrator->problem;
    const double *inverse = integrator->system.solvers[0]->inverse;
    for (size_t i = 0; inverse && !problem->force && i < problem->size; i++) {
        double inertia = shift * (problem->mass.values ? problem->mass.values[i] : 1);
        if (inertia * inverse[i * (integrator->stride + 1)] > 1.6 &&
            (integrator->state[i] < 0) != (integrator->trial[i] < 0))
            return true;
    }
    return false;
}

ps_status_t psi_check_growing_modes(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    if (!psi_is_diagonal(&problem->mass.pattern) || problem->indices)
        return PS_OK;
    double shift = integrator->system.shifts[0].real;
    survey_t survey = survey_diagonal(integrator, shift);
    bool grows = survey.moves && !problem->may_be_algebraic &&
                 integrator->system.solvers[0]->negative_determinant != survey.negative;
    if (!grows && survey.feeds_itself < problem->size)
        PSI_TRY(runs_away(integrator, survey.feeds_itself, &grows));
    if (grows || turns_over(integrator, shift))
        psi_reject_attempt(attempt, 0.2);
    return PS_OK;
}
