#include "ode/driver/step.h"

#include "ode/driver/barriers.h"
#include "ode/driver/diagnose.h"
#include "ode/driver/growing_modes.h"
#include "ode/driver/method_switch.h"
#include "ode/driver/refinement.h"
#include "ode/driver/substeps.h"
#include "ode/driver/workspace.h"
#include "ode/equations.h"
#include "ode/implicit/lost_stiffness.h"
#include "ode/methods/step_size.h"

#include <string.h>

enum {
    MOST_SINGULAR_TRIES = 10
};

ps_status_t psi_find_derivative(psi_integrator_t *integrator)
{
    size_t size = integrator->problem->size;
    bool is_implicit = psi_is_implicit(integrator);
    ps_status_t status = psi_evaluate(integrator, is_implicit ? integrator->rhs : integrator->slope,
                                      integrator->time, integrator->state, integrator->derivative);
    integrator->has_derivative =
        status == PS_OK && psi_find_nonfinite(size, integrator->derivative) == size;
    return integrator->has_derivative ? PS_OK : psi_explain_start(integrator, status);
}

static double level_time(const psi_integrator_t *integrator, int64_t level)
{
    return integrator->origin + level * integrator->problem->fixed_step;
}

double psi_level_slack(const psi_problem_t *problem, double time)
{
    double step = problem->fixed_step;
    return 1e-6 * step + fmin(2 * DBL_EPSILON * fabs(time), step / 4);
}

bool psi_is_over(const psi_integrator_t *integrator, const psi_integration_t *run, double time,
                 int64_t level)
{
    if (integrator->problem->fixed_step == 0)
        return time == run->end;
    double slack = psi_level_slack(integrator->problem, time), direction = run->direction;
    if (run->output_count > 0 &&
        (run->output_times[run->output_count - 1] - time) * direction > slack)
        return false;
    return time == run->end ||
           (level_time(integrator, level + (int64_t)direction) - run->end) * direction > slack;
}

static bool needs_interpolant(const psi_integrator_t *integrator, const psi_integration_t *run,
                              double end)
{
    if (run->outputs_done < run->output_count &&
        (run->output_times[run->outputs_done] - end) * run->direction < 0)
        return true;
    return integrator->problem->event_count > 0 || run->interpolants || run->single_step ||
           psi_is_over(integrator, run, end, integrator->level + (int64_t)run->direction);
}

/* A value below zero is an error of that size. */
static void count_negatives(const psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    for (size_t k = 0; k < problem->nonnegative_count; k++) {
        size_t i = problem->nonnegative[k];
        double dip = -integrator->trial[i] /
                     (problem->absolute[i] + problem->relative[i] * integrator->state[i]);
        if (dip > 1 && dip * dip > attempt->error)
            attempt->error = dip * dip;
    }
}

/* Look for what the error estimate cannot see. */
static ps_status_t check_attempt(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    count_negatives(integrator, attempt);
    bool has_matrix = psi_is_implicit(integrator) && !integrator->history.matrix_free;
    if (attempt->error <= 1 && has_matrix)
        PSI_TRY(psi_check_growing_modes(integrator, attempt));
    if (attempt->error <= 1 && has_matrix)
        PSI_TRY(psi_check_lost_stiffness(integrator, attempt));
    return attempt->error <= 1 ? psi_check_barriers(integrator, attempt) : PS_OK;
}

static ps_status_t interpolate(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    PSI_TRY(stepper->interpolate(integrator, attempt));
    return attempt->controlled && stepper->stability_boundary > 0
               ? psi_refine_interpolant(integrator, attempt)
               : PS_OK;
}

/* The errors of a component of index k are those of index 1 divided by h^(k - 1) (Hairer and
 * Wanner, Solving Ordinary Differential Equations II, VII.4). */
static void widen_tolerances(psi_integrator_t *integrator, double step)
{
    const psi_problem_t *problem = integrator->problem;
    double wider = 1 / psi_min(psi_max(fabs(step), 1e-100), 1);
    for (size_t i = 0; i < integrator->stride; i++) {
        size_t index = i < problem->size ? problem->indices[i] : 1;
        double factor = index == 3 ? wider * wider : index == 2 ? wider : 1;
        integrator->relative[i] = factor * problem->relative[i];
        integrator->absolute[i] = factor * problem->absolute[i];
    }
}

/* In evaluations of f.  A product with J takes one, and as much again in vector arithmetic. */
static uint64_t work_done(const psi_integrator_t *integrator)
{
    const uint64_t *counters = integrator->counters;
    return counters[PS_ODE_EVALUATIONS] +
           counters[PS_ODE_LINEAR_ITERATIONS] * (integrator->problem->jacobian_product ? 2 : 1);
}

/* PS_OK with an error above 1 is a rejection too. */
static ps_status_t try_step(psi_integrator_t *integrator, psi_integration_t *run,
                            psi_attempt_t *attempt)
{
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    if (run->attempts++ == integrator->problem->step_limit)
        return psi_explain_step_limit(integrator);
    if (!integrator->has_derivative && stepper->needs_derivative)
        PSI_TRY(psi_find_derivative(integrator));
    if (stepper->reset && !integrator->history.method_started)
        stepper->reset(integrator);
    integrator->history.method_started = true;
    integrator->trial_interpolant.terms = 0;
    if (integrator->problem->indices)
        widen_tolerances(integrator, attempt->step);
    uint64_t before = work_done(integrator);
    ps_status_t status = stepper->attempt(integrator, attempt);
    if (!stepper->is_implicit || integrator->history.matrix_free)
        integrator->history.account.pending += (int64_t)(work_done(integrator) - before);
    if (status == PS_OK && !(attempt->error < INFINITY))
        status = PS_EOVERFLOW;
    if (status == PS_OK && attempt->controlled)
        status = check_attempt(integrator, attempt);
    if (status == PS_OK && attempt->error <= 1 && stepper->interpolate &&
        needs_interpolant(integrator, run, attempt->end))
        status = interpolate(integrator, attempt);
    if (status != PS_OK)
        psi_clean_padding(integrator);
    return status;
}

ps_status_t psi_find_fixed_step(psi_integrator_t *integrator, psi_integration_t *run,
                                psi_attempt_t *attempt)
{
    double step = run->direction * integrator->problem->fixed_step;
    double end = level_time(integrator, integrator->level + (int64_t)run->direction);
    if (fabs(step) < psi_shortest_step(integrator->time))
        return psi_fail(PS_ESTEPSIZE, "the fixed step of %g is too small to advance the time",
                        fabs(step));
    if (!isfinite(end))
        return psi_fail(PS_EOVERFLOW, "another step of %g would make the time overflow", step);
    *attempt = (psi_attempt_t){.step = step, .end = end, .nominal = step};
    ps_status_t status = try_step(integrator, run, attempt);
    return psi_may_retry(status) ? psi_explain_fixed(integrator, status) : status;
}

/* The end of the run, or a break before it. */
static double next_stop(const psi_integration_t *run)
{
    return (run->end - run->next_break) * run->direction > 0 ? run->next_break : run->end;
}

/* Stretch a step a little rather than leave a sliver before the end. */
static void plan_attempt(const psi_integrator_t *integrator, const psi_integration_t *run,
                         psi_attempt_t *attempt)
{
    double time = integrator->time, shortest = psi_shortest_step(time);
    double length = integrator->history.step, largest = integrator->problem->largest_step;
    length = length < shortest ? shortest : length > largest ? largest : length;
    double stop = next_stop(run), remaining = fabs(stop - time);
    bool lands = remaining <= 1.05 * length && remaining <= largest + shortest;
    *attempt = (psi_attempt_t){.controlled = true};
    attempt->nominal = lands ? stop - time : run->direction * length;
    attempt->end = lands ? stop : time + attempt->nominal;
    attempt->step = attempt->end - time;
}

/* Over a span that is only rounding, M / h would overflow or drown the algebraic equations. */
static bool is_negligible_span(psi_integrator_t *integrator, const psi_integration_t *run,
                               psi_attempt_t *attempt)
{
    double time = integrator->time, span = next_stop(run) - time;
    if (fabs(span) >
        (integrator->problem->may_be_algebraic ? 8 * psi_shortest_step(time) : 0x1p-480))
        return false;
    size_t bytes = integrator->stride * sizeof(double);
    memcpy(integrator->trial, integrator->state, bytes);
    memcpy(integrator->trial_interpolant.coefficients, integrator->state, bytes);
    integrator->trial_interpolant.terms = 1;
    integrator->history.method_started = false; /* this step is not the method's */
    *attempt = (psi_attempt_t){.step = span, .end = next_stop(run)};
    return true;
}

static ps_status_t give_up(psi_integrator_t *integrator, ps_status_t cause, double step)
{
    ps_status_t status = psi_explain_adaptive(integrator, cause, step);
    psi_restart(integrator);
    return status;
}

/* The shortest step has failed. */
static ps_status_t try_substeps(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                ps_status_t cause)
{
    ps_status_t status = psi_take_substeps(integrator, attempt);
    return psi_may_retry(status) ? give_up(integrator, cause, attempt->step) : status;
}

static ps_status_t check_limits(psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    if (problem->largest_step < psi_shortest_step(integrator->time))
        return psi_fail(PS_ESTEPSIZE, "the largest step, %g, is too small to advance the time",
                        problem->largest_step);
    return problem->may_exceed_rounding ? psi_check_rounding(integrator) : PS_OK;
}

ps_status_t psi_find_adaptive_step(psi_integrator_t *integrator, psi_integration_t *run,
                                   psi_attempt_t *attempt)
{
    PSI_TRY(check_limits(integrator));
    if (is_negligible_span(integrator, run, attempt))
        return PS_OK;
    if (integrator->history.step == 0) {
        if (!integrator->has_derivative)
            PSI_TRY(psi_find_derivative(integrator));
        PSI_TRY(psi_choose_first_step(integrator, next_stop(run)));
    }
    for (int singular = 0;;) {
        plan_attempt(integrator, run, attempt);
        ps_status_t cause = try_step(integrator, run, attempt);
        if (cause == PS_OK ? attempt->error <= 1 : !psi_may_retry(cause))
            return cause;
        integrator->counters[PS_ODE_REJECTED_STEPS]++;
        singular = cause == PS_ESINGULAR ? singular + 1 : 0;
        if (singular == MOST_SINGULAR_TRIES ||
            (cause == PS_EOVERFLOW && psi_nears_overflow(integrator)))
            return give_up(integrator, cause, attempt->step);
        psi_current_stepper(integrator)->control->reject(integrator, attempt, cause);
        psi_review_rejected(integrator, attempt, cause);
        if (fabs(attempt->nominal) <= 1.05 * psi_shortest_step(integrator->time) &&
            !psi_try_implicit(integrator, attempt))
            return try_substeps(integrator, attempt, cause);
    }
}
