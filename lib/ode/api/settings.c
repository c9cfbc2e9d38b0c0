/* The public calls that set the method, the accuracy and the way a handle runs. */
#include "core/minmax.h"
#include "ode/api/handle.h"

#include "core/memory.h"
#include "ode/api/settings.h"
#include "ode/methods/stepper.h"

#include <stdlib.h>

ps_status_t ps_ode_set_method(ps_ode_t *ode, ps_ode_method_t method)
{
    PSI_ENTER(ode);
    if ((unsigned)method >= PSI_METHOD_COUNT)
        return psi_fail(PS_EINVAL, "method %d is not a ps_ode_method_t", (int)method);
    const psi_stepper_t *stepper = ode->problem.steppers[method];
    if (stepper && stepper->needs_second_order && !ode->problem.force)
        return psi_fail(PS_EINVAL, "%s needs a second-order system", stepper->name);
    if (method != ode->problem.method)
        psi_release_workspace(ode->integrator);
    ode->problem.method = method;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

static ps_status_t check_tolerances(double relative, double absolute)
{
    PSI_TRY(psi_check_nonnegative("the relative tolerance", relative));
    PSI_TRY(psi_check_nonnegative("the absolute tolerance", absolute));
    if (relative >= 1)
        return psi_fail(PS_EINVAL, "the relative tolerance is %g; it must be below 1", relative);
    if (relative == 0 && absolute == 0)
        return psi_fail(PS_EINVAL, "both tolerances are 0; one must be positive");
    return PS_OK;
}

/* Purely absolute tolerances say nothing about the digits wanted, so they count as middling. */
void psi_store_tolerances(psi_problem_t *problem, const double *relative, const double *absolute,
                          size_t spacing)
{
    const double least_absolute = 0x1p-1000, middling = 1e-7;
    problem->precision = 1;
    problem->may_exceed_rounding = false;
    for (size_t i = 0; i < problem->size; i++) {
        double share = problem->relative[i] = relative[i * spacing];
        problem->absolute[i] = absolute[i * spacing] + least_absolute;
        problem->may_exceed_rounding |= share < PSI_FINEST_TOLERANCE;
        share = share < PSI_FINEST_TOLERANCE ? middling : share;
        problem->precision = psi_min(share, problem->precision);
    }
    for (size_t i = problem->size; i < problem->stride; i++)
        problem->absolute[i] = 1;
}

ps_status_t ps_ode_set_tolerances(ps_ode_t *ode, double relative, double absolute)
{
    PSI_ENTER(ode);
    PSI_TRY(check_tolerances(relative, absolute));
    psi_store_tolerances(&ode->problem, &relative, &absolute, 0);
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_component_tolerances(ps_ode_t *ode, size_t size, const double *relative,
                                            const double *absolute)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(relative);
    PSI_REQUIRE_POINTER(absolute);
    PSI_TRY(psi_check_size("the number of tolerances", size, ode->problem.size));
    for (size_t i = 0; i < size; i++)
        if (check_tolerances(relative[i], absolute[i]) != PS_OK)
            return psi_fail(PS_EINVAL, "in component %zu, %s", i, ps_last_error());
    psi_store_tolerances(&ode->problem, relative, absolute, 1);
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_fixed_step(ps_ode_t *ode, double step)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_check_nonnegative("the fixed step", step));
    ode->problem.fixed_step = step;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_first_step(ps_ode_t *ode, double step)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_check_nonnegative("the first step", step));
    ode->problem.first_step = step;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_largest_step(ps_ode_t *ode, double step)
{
    PSI_ENTER(ode);
    if (!(step > 0))
        return psi_fail(PS_EINVAL, "the largest step is %g; it must be positive", step);
    ode->problem.largest_step = step;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_step_limit(ps_ode_t *ode, uint64_t steps)
{
    PSI_ENTER(ode);
    if (steps == 0)
        return psi_fail(PS_EINVAL, "the step limit is 0; it must be at least 1");
    ode->problem.step_limit = steps;
    return PS_OK;
}

ps_status_t ps_ode_set_nonnegative(ps_ode_t *ode, size_t count, const size_t *components)
{
    PSI_ENTER(ode);
    psi_problem_t *problem = &ode->problem;
    if (count > 0)
        PSI_REQUIRE_POINTER(components);
    if (count > problem->size)
        return psi_fail(PS_EINVAL, "%zu components are listed, but the state has only %zu", count,
                        problem->size);
    for (size_t k = 0; k < count; k++)
        if (components[k] >= problem->size)
            return psi_fail(PS_EINVAL, "components[%zu] is %zu, but the state has only %zu", k,
                            components[k], problem->size);
    size_t *copy = psi_duplicate(components, count, sizeof *components);
    if (!copy)
        return PS_ENOMEM;
    free(problem->nonnegative);
    problem->nonnegative = copy;
    problem->nonnegative_count = count;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

static int compare_times(const void *first, const void *second)
{
    double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
}

ps_status_t ps_ode_set_breaks(ps_ode_t *ode, size_t count, const double *times)
{
    PSI_ENTER(ode);
    if (count > 0)
        PSI_REQUIRE_POINTER(times);
    PSI_TRY(psi_check_limit("the number of breaks", count, PSI_MAX_ROWS));
    PSI_TRY(psi_check_finite_array("times", count, times));
    double *copy = psi_duplicate(times, count, sizeof *times);
    if (!copy)
        return PS_ENOMEM;
    qsort(copy, count, sizeof *copy, compare_times);
    free(ode->problem.breaks);
    ode->problem.breaks = copy;
    ode->problem.break_count = count;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_threads(ps_ode_t *ode, size_t threads)
{
    PSI_ENTER(ode);
    return psi_pool_resize(&ode->pool, threads);
}

size_t ps_ode_threads(const ps_ode_t *ode)
{
    return ode ? psi_pool_threads(ode->pool) : 0;
}

ps_status_t ps_ode_set_progress(ps_ode_t *ode, ps_progress_fn progress, void *user)
{
    PSI_ENTER(ode);
    ode->progress = (psi_progress_t){.function = progress, .user = user};
    return PS_OK;
}
