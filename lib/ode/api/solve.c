/* The public calls for a handle's life, its state and its runs. */
#include "ode/api/handle.h"

#include "core/memory.h"
#include "ode/api/settings.h"
#include "ode/driver/dense_output.h"
#include "ode/driver/run.h"
#include "ode/methods/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void free_handle(ps_ode_t *ode)
{
    psi_problem_t *problem = &ode->problem;
    psi_pool_destroy(ode->pool);
    psi_destroy_integrator(ode->integrator);
    psi_free_pattern(&problem->pattern);
    psi_free_matrix(&problem->mass);
    free(problem->constant_jacobian);
    free(problem->relative);
    free(problem->nonnegative);
    free(problem->breaks);
    free(problem->indices);
    free(problem->events);
    if (ode->sensitivity)
        ode->destroy_sensitivity(ode->sensitivity);
    if (ode->model)
        ode->destroy_model(ode->model);
    free(ode);
}

static ps_status_t set_defaults(psi_problem_t *problem, size_t n)
{
    problem->equations = n;
    problem->size = problem->force ? 2 * n : n;
    problem->stride = psi_padded(problem->size);
    problem->pattern = psi_dense_pattern(n);
    problem->mass.pattern = psi_banded_pattern(n, 0, 0);
    problem->largest_step = INFINITY;
    problem->step_limit = 1000000;
    problem->event_samples = 8;
    psi_list_steppers(problem);
    problem->relative = psi_allocate(problem->stride, 2 * sizeof(double));
    if (!problem->relative)
        return PS_ENOMEM;
    problem->absolute = problem->relative + problem->stride;
    psi_store_tolerances(problem, &(double){1e-6}, &(double){1e-9}, 0);
    return PS_OK;
}

static ps_status_t create(ps_ode_t **ode, size_t n, ps_ode_rhs_fn rhs, ps_ode_force_fn force,
                          void *user)
{
    PSI_REQUIRE_POINTER(ode);
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    *ode = NULL;
    if (!rhs && !force)
        return psi_fail(PS_EINVAL, "the function that gives f is NULL");
    if (n == 0)
        return psi_fail(PS_EINVAL, "n is 0; there must be at least one equation");
    PSI_TRY(psi_check_limit("the number of equations", n, PSI_MAX_EQUATIONS));
    ps_ode_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    made->problem = (psi_problem_t){.rhs = rhs, .force = force, .user = user};
    ps_status_t status = set_defaults(&made->problem, n);
    if (status == PS_OK)
        status = psi_create_integrator(&made->integrator, &made->problem);
    if (status == PS_OK)
        *ode = made;
    else
        free_handle(made);
    return status;
}

ps_status_t ps_ode_create(ps_ode_t **ode, size_t n, ps_ode_rhs_fn rhs, void *user)
{
    return create(ode, n, rhs, NULL, user);
}

ps_status_t ps_ode_create_second_order(ps_ode_t **ode, size_t n, ps_ode_force_fn force, void *user)
{
    return create(ode, n, NULL, force, user);
}

ps_status_t ps_ode_destroy(ps_ode_t *ode)
{
    PSI_ENTER_DESTROY(ode);
    free_handle(ode);
    return PS_OK;
}

size_t ps_ode_size(const ps_ode_t *ode)
{
    return ode ? ode->problem.size : 0;
}

static ps_status_t check_state(const ps_ode_t *ode, size_t size, const double *y)
{
    PSI_REQUIRE_POINTER(y);
    PSI_TRY(psi_check_size("the size of y", size, ode->problem.size));
    return psi_check_finite_array("y", size, y);
}

ps_status_t ps_ode_set_state(ps_ode_t *ode, double time, size_t size, const double *y)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_check_finite("time", time));
    PSI_TRY(check_state(ode, size, y));
    psi_start(ode->integrator, time, y, ode->problem.user);
    return PS_OK;
}

ps_status_t ps_ode_change_state(ps_ode_t *ode, size_t size, const double *y)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_require_state(ode));
    PSI_TRY(check_state(ode, size, y));
    if (ode->sensitivity)
        return psi_fail(PS_EINVAL, "sensitivities cannot be continued across a jump of the state; "
                                   "set the whole state instead");
    psi_change_state(ode->integrator, y);
    return PS_OK;
}

static ps_status_t check_room(const ps_ode_t *ode, size_t capacity, const double *y)
{
    PSI_REQUIRE_POINTER(y);
    PSI_TRY(psi_require_state(ode));
    return psi_check_capacity("y", capacity, ode->problem.size);
}

ps_status_t ps_ode_get_state(const ps_ode_t *ode, size_t capacity, double *y)
{
    PSI_ENTER(ode);
    PSI_TRY(check_room(ode, capacity, y));
    memcpy(y, ode->integrator->state, ode->problem.size * sizeof *y);
    return PS_OK;
}

double ps_ode_time(const ps_ode_t *ode)
{
    return ode ? ode->integrator->time : NAN;
}

static ps_status_t run_handle(ps_ode_t *ode, psi_integration_t *run)
{
    PSI_TRY(psi_require_state(ode));
    PSI_TRY(psi_check_times(ode->integrator->time, run->end, run->output_count, run->output_times));
    PSI_WATCH(&ode->progress, PSI_RESUMABLE);
    PSI_TRY(psi_begin_run(ode->integrator, run));
    return psi_continue_run(ode->integrator, run, &ode->progress);
}

ps_status_t ps_ode_advance(ps_ode_t *ode, double time)
{
    PSI_ENTER(ode);
    return run_handle(ode, &(psi_integration_t){.end = time});
}

ps_status_t ps_ode_step(ps_ode_t *ode, double limit)
{
    PSI_ENTER(ode);
    return run_handle(ode, &(psi_integration_t){.end = limit, .single_step = true});
}

static ps_status_t check_outputs(size_t count, const double *times, const double *states)
{
    PSI_REQUIRE_POINTER(times);
    PSI_REQUIRE_POINTER(states);
    return psi_check_limit("the number of output times", count, PSI_MAX_ROWS);
}

ps_status_t ps_ode_solve(ps_ode_t *ode, size_t count, const double *times, double *states,
                         size_t *done)
{
    if (done)
        *done = 0;
    PSI_ENTER(ode);
    PSI_TRY(check_outputs(count, times, states));
    psi_integration_t run = {.end = count > 0 ? times[count - 1] : ode->integrator->time,
                             .output_count = count,
                             .output_times = times,
                             .output_states = states};
    ps_status_t status = run_handle(ode, &run);
    if (done)
        *done = run.outputs_done;
    return status;
}

ps_status_t ps_ode_record(ps_ode_t *ode, double end, size_t output_count,
                          const double *output_times, double *output_states, size_t *outputs_done,
                          size_t capacity, double *step_times, double *step_states,
                          double *interpolants, size_t *count)
{
    PSI_REQUIRE_POINTER(count);
    *count = 0;
    if (outputs_done)
        *outputs_done = 0;
    PSI_ENTER(ode);
    if (output_count > 0)
        PSI_TRY(check_outputs(output_count, output_times, output_states));
    if (step_times || step_states || interpolants)
        PSI_TRY(psi_check_limit("the capacity for steps", capacity, PSI_MAX_ROWS));
    psi_integration_t run = {.end = end,
                             .output_count = output_count,
                             .output_times = output_times,
                             .output_states = output_states,
                             .capacity = capacity,
                             .step_times = step_times,
                             .step_states = step_states,
                             .interpolants = interpolants};
    ps_status_t status = run_handle(ode, &run);
    *count = run.steps;
    if (outputs_done)
        *outputs_done = run.outputs_done;
    return status;
}

size_t ps_ode_interpolant_terms(const ps_ode_t *ode)
{
    return ode ? PSI_TERMS : 0;
}

ps_status_t ps_ode_interpolate(const ps_ode_t *ode, double time, size_t capacity, double *y)
{
    PSI_ENTER(ode);
    PSI_TRY(check_room(ode, capacity, y));
    const psi_integrator_t *integrator = ode->integrator;
    double now = integrator->time;
    double start = integrator->interpolant.terms > 0 ? integrator->interpolant.start : now;
    if (!(time >= fmin(start, now) && time <= fmax(start, now)))
        return psi_fail(PS_EINVAL,
                        "time %.17g is outside the last step's interpolant, from %.17g to %.17g",
                        time, start, now);
    if (time == now)
        memcpy(y, integrator->state, ode->problem.size * sizeof *y);
    else
        psi_interpolate(&ode->problem, &integrator->interpolant, time, y);
    return PS_OK;
}

ps_status_t ps_ode_get_counter(const ps_ode_t *ode, ps_ode_counter_t counter, uint64_t *value)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(value);
    if ((unsigned)counter >= PSI_COUNTER_COUNT)
        return psi_fail(PS_EINVAL, "counter %d is not a ps_ode_counter_t", (int)counter);
    *value = ode->integrator->counters[counter];
    return PS_OK;
}

ps_status_t ps_ode_get_last_method(const ps_ode_t *ode, ps_ode_method_t *method)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(method);
    ps_ode_method_t last = ode->integrator->last_method;
    *method = last == PS_ODE_AUTOMATIC ? ode->problem.method : last;
    return PS_OK;
}

double ps_ode_last_step(const ps_ode_t *ode)
{
    return ode ? ode->integrator->last_step : NAN;
}
