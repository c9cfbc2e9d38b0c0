#include "ode/driver/run.h"

#include "ode/driver/breaks.h"
#include "ode/driver/dae_initial.h"
#include "ode/driver/dense_output.h"
#include "ode/driver/events.h"
#include "ode/driver/method_switch.h"
#include "ode/driver/step.h"
#include "ode/driver/workspace.h"
#include "ode/equations.h"
#include "ode/methods/step_size.h"

#include <string.h>

ps_status_t psi_check_times(double start, double end, size_t count, const double *times)
{
    PSI_TRY(psi_check_finite_array("times", count, times));
    PSI_TRY(psi_check_finite("the end time", end));
    bool forward = end >= start;
    for (size_t k = 0; k < count; k++) {
        double before = k > 0 ? times[k - 1] : start;
        if (forward ? times[k] < before || times[k] > end : times[k] > before || times[k] < end)
            return psi_fail(PS_EINVAL,
                            "times[%zu] is %.17g, but the times must be in order from the current "
                            "time, %.17g, to the end, %.17g",
                            k, times[k], start, end);
    }
    return PS_OK;
}

static ps_status_t with_time(const psi_integrator_t *integrator, ps_status_t status)
{
    if (status >= 0)
        return status;
    return psi_fail(status, "at t = %.17g, %s", integrator->time, ps_last_error());
}

static ps_status_t check_signs(const psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    for (size_t k = 0; k < problem->nonnegative_count; k++)
        if (integrator->state[problem->nonnegative[k]] < 0)
            return psi_fail(PS_EINVAL, "component %zu is %g, but must not be negative",
                            problem->nonnegative[k], integrator->state[problem->nonnegative[k]]);
    return PS_OK;
}

/* A move of a few tolerances only mends the interpolant's error at an event. */
static ps_status_t make_consistent(psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    double *move = integrator->trial, *state = integrator->state;
    memcpy(move, state, problem->size * sizeof *move);
    integrator->history.can_extrapolate = false;
    if (integrator->counters[PS_ODE_STEPS] == 0)
        PSI_TRY(psi_check_index(integrator));
    PSI_TRY(psi_make_consistent(integrator));
    integrator->history.consistent = true;
    integrator->has_derivative = !psi_clip_negatives(problem, state);
    for (size_t i = 0; i < problem->size; i++)
        move[i] -= state[i];
    return psi_evaluate_events(integrator, psi_weighted_norm(problem, move, state, state) < 100);
}

/* At a higher index that is left to the caller. */
static bool is_kept_consistent(const psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    return problem->may_be_algebraic && !problem->indices && psi_is_implicit(integrator);
}

/* If f is not what it was when the last call ended, the caller has changed the equations. */
static ps_status_t keep_consistent(psi_integrator_t *integrator)
{
    size_t bytes = integrator->problem->size * sizeof(double);
    bool comparable = integrator->has_derivative && integrator->history.consistent;
    integrator->history.consistent = false;
    memcpy(integrator->trial_derivative, integrator->derivative, bytes);
    PSI_TRY(psi_find_derivative(integrator));
    integrator->history.consistent =
        comparable && memcmp(integrator->trial_derivative, integrator->derivative, bytes) == 0;
    return integrator->history.consistent ? PS_OK : make_consistent(integrator);
}

/* What the callbacks read may have changed since the last call, so they are asked again.  If it has
 * not, they give the same values, and the steps do not depend on where the calls were cut. */
static ps_status_t refresh(psi_integrator_t *integrator, psi_integration_t *run)
{
    run->next_break = psi_enter_interval(integrator, run->direction);
    integrator->system.has_jacobian = false;
    PSI_TRY(check_signs(integrator));
    PSI_TRY(psi_evaluate_events(integrator, false));
    if (is_kept_consistent(integrator))
        return keep_consistent(integrator);
    integrator->has_derivative = false;
    return PS_OK;
}

/* Fill the outputs up to the present time. */
static void write_outputs(const psi_integrator_t *integrator, psi_integration_t *run)
{
    const psi_problem_t *problem = integrator->problem;
    for (; run->outputs_done < run->output_count; run->outputs_done++) {
        double time = run->output_times[run->outputs_done];
        double ahead = (time - integrator->time) * run->direction;
        double *row = run->output_states + run->outputs_done * problem->size;
        if (ahead > 0 &&
            (problem->fixed_step == 0 || ahead > psi_level_slack(problem, integrator->time)))
            return;
        if (ahead < 0)
            psi_interpolate(problem, &integrator->interpolant, time, row);
        else
            memcpy(row, integrator->state, problem->size * sizeof *row);
    }
}

ps_status_t psi_begin_run(psi_integrator_t *integrator, psi_integration_t *run)
{
    PSI_TRY(psi_prepare(integrator));
    if (integrator->history.method == PS_ODE_AUTOMATIC)
        psi_choose_first_method(integrator);
    integrator->events.stopping = SIZE_MAX;
    run->start = integrator->time;
    run->direction = run->end < run->start ? -1 : 1;
    PSI_TRY(with_time(integrator, refresh(integrator, run)));
    write_outputs(integrator, run);
    return PS_OK;
}

static void exchange(double **first, double **second)
{
    double *saved = *first;
    *first = *second;
    *second = saved;
}

static void commit(psi_integrator_t *integrator, const psi_attempt_t *attempt, double end)
{
    psi_history_t *history = &integrator->history;
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    psi_interpolant_t spare = integrator->interpolant;
    integrator->interpolant = integrator->trial_interpolant;
    integrator->trial_interpolant = spare;
    exchange(&integrator->state, &integrator->trial);
    exchange(&integrator->derivative, &integrator->trial_derivative);
    integrator->has_derivative = attempt->has_derivative;
    integrator->last_step = end - integrator->time;
    integrator->last_method = history->method;
    integrator->time = end;
    integrator->events.at_start = false;
    integrator->counters[PS_ODE_STEPS]++;
    integrator->counters[PS_ODE_IMPLICIT_STEPS] += stepper->is_implicit;
    history->can_extrapolate =
        stepper->is_implicit && !stepper->interpolate && history->method_started;
    if (stepper->commit && history->method_started)
        stepper->commit(integrator);
}

static ps_status_t plan_next(psi_integrator_t *integrator, const psi_attempt_t *attempt, double end)
{
    if (attempt->controlled) {
        psi_current_stepper(integrator)->control->accept(integrator, attempt);
        return psi_review_accepted(integrator, attempt, end);
    }
    integrator->level += (int64_t)integrator->history.direction;
    integrator->history.reuses_jacobian = false;
    return PS_OK;
}

static void record_step(const psi_integrator_t *integrator, psi_integration_t *run)
{
    size_t size = integrator->problem->size, row = run->steps++;
    if (run->step_times)
        run->step_times[row] = integrator->time;
    if (run->step_states)
        memcpy(run->step_states + row * size, integrator->state, size * sizeof(double));
    if (run->interpolants)
        psi_export_interpolant(integrator->problem, &integrator->interpolant,
                               run->interpolants + row * PSI_TERMS * size);
}

/* Fixed steps keep their levels when they turn round. */
static ps_status_t set_direction(psi_integrator_t *integrator, double direction)
{
    psi_history_t *history = &integrator->history;
    *history = (psi_history_t){.method = history->method,
                               .direction = direction,
                               .consistent = history->consistent,
                               .matrix_free = history->matrix_free,
                               .account = history->account};
    return psi_find_derivative(integrator);
}

/* f is another function for a step that starts at zero, so nothing of it is carried in or out. */
static void keep_nonnegative(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    psi_clip_negatives(problem, integrator->trial);
    for (size_t k = 0; k < problem->nonnegative_count; k++) {
        size_t i = problem->nonnegative[k];
        if (integrator->state[i] == 0 || integrator->trial[i] == 0)
            attempt->has_derivative = attempt->keeps_jacobian = false;
    }
}

static ps_status_t take_step(psi_integrator_t *integrator, psi_integration_t *run)
{
    const psi_problem_t *problem = integrator->problem;
    psi_attempt_t attempt;
    if (integrator->time == run->next_break)
        PSI_TRY(refresh(integrator, run));
    if (integrator->history.direction != run->direction)
        PSI_TRY(set_direction(integrator, run->direction));
    PSI_TRY(problem->fixed_step > 0 ? psi_find_fixed_step(integrator, run, &attempt)
                                    : psi_find_adaptive_step(integrator, run, &attempt));
    if (problem->nonnegative_count > 0)
        keep_nonnegative(integrator, &attempt);
    double end = attempt.end;
    integrator->trial_interpolant.start = integrator->time;
    integrator->trial_interpolant.step = end - integrator->time;
    ps_status_t status = problem->event_count > 0 ? psi_scan_events(integrator, &end) : PS_OK;
    if (status < 0)
        return status;
    commit(integrator, &attempt, end);
    record_step(integrator, run);
    write_outputs(integrator, run);
    if (status == PS_EVENT || end == run->next_break) {
        psi_restart(integrator);
        return status;
    }
    PSI_TRY(plan_next(integrator, &attempt, run->end));
    bool next_call_compares = is_kept_consistent(integrator);
    return next_call_compares && !integrator->has_derivative ? psi_find_derivative(integrator)
                                                             : PS_OK;
}

static ps_status_t take_steps(psi_integrator_t *integrator, psi_integration_t *run,
                              psi_progress_t *progress)
{
    bool records = run->step_times || run->step_states || run->interpolants;
    bool over = psi_is_over(integrator, run, integrator->time, integrator->level);
    while (!over) {
        if (records && run->steps == run->capacity)
            return PS_FULL;
        PSI_TRY(take_step(integrator, run));
        over =
            run->single_step || psi_is_over(integrator, run, integrator->time, integrator->level);
        if (!over && progress->function)
            PSI_TRY(psi_progress_report(progress,
                                        (integrator->time - run->start) / (run->end - run->start)));
    }
    return PS_OK;
}

ps_status_t psi_continue_run(psi_integrator_t *integrator, psi_integration_t *run,
                             psi_progress_t *progress)
{
    return with_time(integrator, take_steps(integrator, run, progress));
}
