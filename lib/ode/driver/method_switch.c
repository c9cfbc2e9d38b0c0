/* A run starts explicit, since even a stiff problem's first transient is not stiff.  It turns
 * implicit once enough steps have been near the limit of stability to pay for trying, and comes
 * back when the Jacobian shows that explicit steps would be cheaper.  Each such trial that comes
 * straight back doubles the evidence needed for the next. */
#include "ode/driver/method_switch.h"

#include "core/minmax.h"
#include "ode/driver/large_systems.h"
#include "ode/driver/spectral_radius.h"
#include "ode/implicit/linear_system.h"

#include <math.h>

enum {
    LARGEST_FOR_ROSENBROCK = 64,
    STEPS_BETWEEN_CHECKS = 4, /* at the Jacobian's spectrum */
    LASTING_STEPS = 20,       /* an implicit stretch shorter than this was a failed switch */
    OPENING_STEPS = 100,      /* the most that Tsit5 takes */
    STARTING_STEPS = 60,      /* in which BDF reaches its order and its step */
    SETTLING_STEPS = 10       /* before the order rises again */
};

/* Tsit5 slightly amplifies fast oscillations, which DOP853 damps.  So it only begins a run. */
static ps_ode_method_t opening_method(const psi_problem_t *problem)
{
    bool loose = psi_may_avoid_matrix(problem) && psi_prefers_chebyshev(problem);
    return problem->precision > 3e-4 || loose ? PS_ODE_TSIT5 : PS_ODE_DOP853;
}

/* The highest order that pays at this tolerance.  Each needs one more complex factorisation. */
static ps_ode_method_t radau_method(const psi_problem_t *problem)
{
    double precision = problem->precision * (psi_factors_are_costly(problem) ? 10 : 1);
    return precision > 2e-5 ? PS_ODE_RADAU5 : precision > 2e-8 ? PS_ODE_RADAU9 : PS_ODE_RADAU13;
}

/* A Rosenbrock method owes its order to the Jacobian, and one from differences is not reliably good
 * enough.  It also factorises at every step, which suits only small systems.  Among those, the
 * larger ones keep it down to tighter tolerances, since Radau's complex factors cost them more. */
static ps_ode_method_t implicit_method(const psi_problem_t *problem)
{
    if (psi_may_avoid_matrix(problem))
        return PS_ODE_BDF;
    bool exact =
        (problem->jacobian || problem->force_jacobian) && !problem->jacobian_is_approximate;
    size_t n = problem->equations;
    bool suits =
        exact && n <= LARGEST_FOR_ROSENBROCK && problem->precision > (n > 12 ? 5e-8 : 2e-6);
    return suits && psi_may_choose(problem, PS_ODE_RODAS5P) ? PS_ODE_RODAS5P
                                                            : radau_method(problem);
}

void psi_choose_first_method(psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    psi_history_t *history = &integrator->history;
    if (problem->steppers[problem->method])
        history->method = problem->method;
    else
        history->method =
            psi_may_switch(problem) ? opening_method(problem) : implicit_method(problem);
    history->matrix_free = history->method == PS_ODE_BDF && psi_may_avoid_matrix(problem);
}

static void change_method(psi_history_t *history, ps_ode_method_t method)
{
    history->method = method;
    history->method_started = false;
    history->steps_with_method = 0;
    history->ideal_step = 0;
}

static void switch_method(psi_integrator_t *integrator, ps_ode_method_t method)
{
    psi_history_t *history = &integrator->history;
    integrator->counters[PS_ODE_SWITCHES] +=
        psi_is_implicit(integrator) != integrator->problem->steppers[method]->is_implicit;
    change_method(history, method);
    history->matrix_free = method == PS_ODE_BDF;
    history->steps_since_switch = 0;
    history->stiffness_counter = 0;
    if (integrator->problem->mass.values)
        integrator->has_derivative = false;
}

/* Costly factors are not made without a sign of stiffness, or a large problem would be slow to
 * fail. */
bool psi_try_implicit(psi_integrator_t *integrator, const psi_attempt_t *failed)
{
    const psi_problem_t *problem = integrator->problem;
    if (!psi_may_switch(problem) || psi_is_implicit(integrator) ||
        (psi_factors_are_costly(problem) && !psi_may_avoid_matrix(problem) &&
         !(failed->stiffness > 10)))
        return false;
    switch_method(integrator, implicit_method(problem));
    return true;
}

/* The |step| times rate beyond which stability, and not accuracy, limits an explicit step.
 * At a tight tolerance, stiffness holds an explicit method well short of its limit of stability. */
static double stiffness_threshold(const psi_problem_t *problem, ps_ode_method_t method)
{
    double accurate = 10 * sqrt(sqrt(sqrt(problem->precision)));
    double stable = 0.6 * problem->steppers[method]->stability_boundary;
    return psi_min(accurate, stable);
}

/* How many explicit steps cost as much as one of this method. */
static double cost_of(const psi_problem_t *problem, ps_ode_method_t method)
{
    if (method == PS_ODE_BDF)
        return psi_min(psi_guess_direct_cost(problem).step / 12, psi_implicit_cost(problem));
    return psi_implicit_cost(problem) * (1 + 0.5 * (problem->steppers[method]->solvers - 1));
}

static void count_stiffness(psi_integrator_t *integrator, double steps)
{
    const psi_problem_t *problem = integrator->problem;
    psi_history_t *history = &integrator->history;
    history->stiffness_counter += steps;
    if (!psi_may_avoid_matrix(problem) &&
        history->stiffness_counter >=
            cost_of(problem, implicit_method(problem)) * (1 << history->failed_switches))
        switch_method(integrator, implicit_method(problem));
}

static void review_explicit(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    psi_history_t *history = &integrator->history;
    double threshold = stiffness_threshold(integrator->problem, history->method);
    if (attempt->stiffness < threshold * threshold)
        history->stiffness_counter =
            history->stiffness_counter > 0.5 ? history->stiffness_counter - 0.5 : 0;
    else
        count_stiffness(integrator, attempt->stiffness > 2 * threshold * threshold ? 1 : 0.5);
}

static void return_to_explicit(psi_integrator_t *integrator, double rate)
{
    psi_history_t *history = &integrator->history;
    ps_ode_method_t method = PS_ODE_DOP853;
    uint64_t lasting =
        LASTING_STEPS + (psi_may_avoid_matrix(integrator->problem) ? STARTING_STEPS : 0);
    if (history->steps_since_switch > lasting)
        history->failed_switches = 0;
    else if (history->failed_switches < PSI_MAX_FAILED_SWITCHES)
        history->failed_switches++;
    history->step = fmin(history->step, stiffness_threshold(integrator->problem, method) / rate);
    history->reuses_jacobian = false;
    history->account.excess = 0;
    switch_method(integrator, method);
}

static void review_implicit(psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    psi_history_t *history = &integrator->history;
    bool starting = history->method == PS_ODE_BDF && history->steps_with_method < STARTING_STEPS;
    if (starting || history->steps_since_switch % STEPS_BETWEEN_CHECKS != 0)
        return;
    double reach = stiffness_threshold(problem, PS_ODE_DOP853);
    double break_even_rate = 0.7 * reach * cost_of(problem, history->method) / history->step;
    double rate = psi_spectral_radius(integrator, break_even_rate);
    history->stiffness_counter = rate < break_even_rate ? history->stiffness_counter + 1 : 0;
    if (history->stiffness_counter >= 2)
        return_to_explicit(integrator, rate);
}

static void follow_verdict(psi_integrator_t *integrator, psi_verdict_t verdict)
{
    psi_history_t *history = &integrator->history;
    if (verdict == PSI_GO_EXPLICIT)
        return_to_explicit(integrator, history->radius);
    else if (verdict == PSI_GO_CHEBYSHEV)
        switch_method(integrator, PS_ODE_RKC);
    else if (verdict == PSI_GO_OSCILLATORY)
        switch_method(integrator, radau_method(integrator->problem));
    else if (verdict != PSI_STAY && history->method != PS_ODE_BDF)
        switch_method(integrator, PS_ODE_BDF);
    if (verdict == PSI_GO_DIRECT)
        history->matrix_free = history->reuses_jacobian = false;
}

/* A look at the spectrum that finds no way out counts as a failed switch. */
static ps_status_t review_without_matrix(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                         double end)
{
    psi_history_t *history = &integrator->history;
    bool is_explicit = psi_current_stepper(integrator)->stability_boundary > 0;
    psi_verdict_t verdict;
    if (is_explicit)
        review_explicit(integrator, attempt);
    PSI_TRY(psi_judge_step(integrator, history->stiffness_counter > 0, end, &verdict));
    if (verdict == PSI_STAY && is_explicit &&
        history->stiffness_counter >= 1.5 * (1 << history->failed_switches)) {
        PSI_TRY(psi_judge_stiffness(integrator, &verdict));
        history->stiffness_counter = 1;
        history->failed_switches +=
            verdict == PSI_STAY && history->failed_switches < PSI_MAX_FAILED_SWITCHES;
    }
    follow_verdict(integrator, verdict);
    return PS_OK;
}

static bool varies_order(const psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    return !problem->steppers[problem->method] &&
           psi_current_stepper(integrator)->family != PS_ODE_AUTOMATIC;
}

/* A higher order pays only while Newton's method can keep up with its longer steps. */
static void review_order(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    psi_history_t *history = &integrator->history;
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    const psi_stepper_t *highest = integrator->problem->steppers[radau_method(integrator->problem)];
    history->newton_rate = fmax(attempt->newton_rate, history->newton_rate / 2);
    if (stepper->order < highest->order && history->steps_with_method >= SETTLING_STEPS &&
        history->newton_rate <= 0.02)
        change_method(history, stepper->higher);
}

ps_status_t psi_review_accepted(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                double end)
{
    const psi_problem_t *problem = integrator->problem;
    integrator->history.steps_with_method++;
    integrator->history.steps_since_switch++;
    if (varies_order(integrator))
        review_order(integrator, attempt);
    if (psi_may_switch(problem) && integrator->history.method == PS_ODE_TSIT5 &&
        integrator->history.steps_with_method >= OPENING_STEPS)
        change_method(&integrator->history, PS_ODE_DOP853);
    bool has_matrix = psi_is_implicit(integrator) && !integrator->history.matrix_free;
    if (!has_matrix && psi_may_avoid_matrix(problem))
        return review_without_matrix(integrator, attempt, end);
    if (psi_may_switch(problem) && has_matrix)
        review_implicit(integrator);
    else if (psi_may_switch(problem))
        review_explicit(integrator, attempt);
    return PS_OK;
}

/* Each decade beyond the limit of stability counts as a step's evidence.  The failure says nothing
 * about accuracy, so an implicit method tries the same length again. */
static void review_unstable(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    double excess = sqrt(attempt->stiffness) / psi_current_stepper(integrator)->stability_boundary;
    count_stiffness(integrator, fmin(fmax(log10(excess), 1.5), 4));
    if (psi_is_implicit(integrator)) {
        integrator->history.step = fabs(attempt->step);
        integrator->history.rejected = false;
    }
}

void psi_review_rejected(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                         ps_status_t cause)
{
    psi_history_t *history = &integrator->history;
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    if (cause == PS_ECONVERGE && history->matrix_free)
        history->account.struggle = 1;
    bool fresh = history->jacobian_time == integrator->time;
    if (cause == PS_ECONVERGE && fresh && varies_order(integrator) &&
        stepper->lower != PS_ODE_AUTOMATIC)
        change_method(history, stepper->lower);
    bool unstable =
        attempt->stiffness > 2 * stepper->stability_boundary * stepper->stability_boundary;
    if (unstable && stepper->stability_boundary > 0 && psi_may_switch(integrator->problem))
        review_unstable(integrator, attempt);
}
