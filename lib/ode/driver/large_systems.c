/* Methods without a matrix cost nothing to begin, and their work is measured as they go.  Factors
 * are only made once those have spent about as much, beyond what direct solves would have needed,
 * as the factors cost.  So neither choice can be much slower than the other would have been. */
#include "ode/driver/large_systems.h"

#include "core/minmax.h"
#include "ode/equations.h"
#include "ode/implicit/cost.h"
#include "ode/methods/power_method.h"

#include <math.h>

enum {
    STEPS_BETWEEN_CHECKS = 40
};

/* The evaluations of an explicit method at its limit of stability, for each unit of time and of
 * the spectral radius.  Its stages also take more vector arithmetic than those of RKC. */
static const double explicit_work = 2.2;

bool psi_prefers_chebyshev(const psi_problem_t *problem)
{
    return problem->precision >= 3e-6 && problem->solver != PS_ODE_SOLVER_KRYLOV &&
           !problem->preconditioner;
}

/* Where f fails near the state, the radius is left as it was. */
static ps_status_t look_at_spectrum(psi_integrator_t *integrator, bool *is_real)
{
    psi_spectrum_t spectrum = {0};
    ps_status_t status = psi_estimate_spectrum(integrator, NULL, &spectrum);
    *is_real = spectrum.is_real;
    if (status == PS_OK) {
        integrator->history.radius = spectrum.radius;
        integrator->history.steps_with_radius = 0;
    }
    return psi_may_retry(status) ? PS_OK : status;
}

/* Without a preconditioner, iteration gains nothing on fast oscillations. */
ps_status_t psi_judge_stiffness(psi_integrator_t *integrator, psi_verdict_t *verdict)
{
    const psi_problem_t *problem = integrator->problem;
    bool is_real = true;
    if (!problem->preconditioner)
        PSI_TRY(look_at_spectrum(integrator, &is_real));
    bool chebyshev = psi_prefers_chebyshev(problem) && integrator->history.failed_switches % 2 == 0;
    *verdict = !is_real ? PSI_STAY : chebyshev ? PSI_GO_CHEBYSHEV : PSI_GO_KRYLOV;
    return PS_OK;
}

/* The steps of BDF that would cover one of the present method.  Where Krylov solves fail, it is
 * they that limit the step. */
static double direct_steps(const psi_integrator_t *integrator)
{
    ps_ode_method_t method = integrator->history.method;
    if (method == PS_ODE_BDF)
        return 1 - 0.9 * integrator->history.account.struggle;
    return method == PS_ODE_RKC ? 0.6 : 0.2;
}

/* A guess at the fill may be too high, so the pattern is ordered in the end whatever it says. */
static ps_status_t weigh_direct(psi_integrator_t *integrator, double work, double steps_left,
                                bool *pays)
{
    const psi_problem_t *problem = integrator->problem;
    psi_account_t *account = &integrator->history.account;
    psi_direct_cost_t cost = psi_guess_direct_cost(problem);
    double ordering = psi_cost_of_ordering(problem);
    account->knows_fill |= account->excess > ordering || account->spent > 200 * ordering;
    if (account->knows_fill)
        PSI_TRY(psi_find_direct_cost(integrator, &cost));
    double saving = work - 1.2 * direct_steps(integrator) * cost.step;
    account->excess = psi_max(account->excess + saving, 0);
    double prospect = saving * steps_left / cost.set_up;
    double patience = prospect > 20 ? 0.3 : prospect > 3 ? 1.5 : 5;
    patience *= 1 << integrator->history.failed_switches / 2;
    *pays = account->knows_fill && account->excess > patience * cost.set_up;
    return PS_OK;
}

static bool explicit_is_cheaper(const psi_history_t *history)
{
    return history->account.recent > explicit_work * history->radius * history->account.covered;
}

static ps_status_t weigh_explicit(psi_integrator_t *integrator, psi_verdict_t *verdict)
{
    const psi_history_t *history = &integrator->history;
    if (integrator->problem->method != PS_ODE_AUTOMATIC ||
        history->steps_with_method % STEPS_BETWEEN_CHECKS != 0 || !explicit_is_cheaper(history))
        return PS_OK;
    PSI_TRY(look_at_spectrum(integrator, &(bool){false}));
    if (explicit_is_cheaper(history))
        *verdict = PSI_GO_EXPLICIT;
    return PS_OK;
}

ps_status_t psi_judge_step(psi_integrator_t *integrator, bool is_stiff, double end,
                           psi_verdict_t *verdict)
{
    psi_account_t *account = &integrator->history.account;
    bool is_explicit = psi_current_stepper(integrator)->stability_boundary > 0, pays = false;
    double work = account->pending, step = fabs(integrator->last_step);
    account->pending = 0;
    account->recent = 0.8 * account->recent + work;
    account->covered = 0.8 * account->covered + step;
    account->struggle *= 0.95;
    *verdict = PSI_STAY;
    if (is_explicit && !is_stiff)
        return PS_OK;
    account->spent += work;
    if (!psi_must_avoid_matrix(integrator->problem))
        PSI_TRY(weigh_direct(integrator, work, psi_min(fabs(end - integrator->time) / step, 1e30),
                             &pays));
    bool is_real = true;
    if (pays && is_explicit)
        PSI_TRY(look_at_spectrum(integrator, &is_real));
    if (pays)
        *verdict = is_real ? PSI_GO_DIRECT : PSI_GO_OSCILLATORY;
    return pays || is_explicit ? PS_OK : weigh_explicit(integrator, verdict);
}
