#include "ode/driver/workspace.h"

#include "core/memory.h"
#include "ode/driver/barriers.h"
#include "ode/driver/events.h"
#include "ode/equations.h"
#include "ode/implicit/linear_system.h"
#include "ode/methods/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 64,
    COMMON_VECTORS = 3 + PSI_SCRATCH_VECTORS + 2 * PSI_TERMS,
    LARGEST_EAGER_MATRIX = 500
};

/* calloc leaves the pages of vectors that are never used untouched. */
static double *allocate_vectors(void **block, size_t count, size_t stride)
{
    *block = psi_allocate(count, stride * sizeof(double) + ALIGNMENT);
    if (!*block)
        return NULL;
    return (double *)((char *)*block + (-(uintptr_t)*block & (ALIGNMENT - 1)));
}

ps_status_t psi_create_integrator(psi_integrator_t **integrator, const psi_problem_t *problem)
{
    psi_integrator_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    made->problem = problem;
    made->stride = problem->stride;
    made->user = problem->user;
    made->events.stopping = SIZE_MAX;
    made->state = allocate_vectors(&made->state_block, 3, made->stride);
    if (!made->state || psi_reserve_events(&made->events, problem->event_count) != PS_OK) {
        psi_destroy_integrator(made);
        return PS_ENOMEM;
    }
    made->trial = made->state + made->stride;
    made->ranges = (unsigned char *)(made->trial + made->stride);
    made->earliest = -INFINITY;
    made->latest = INFINITY;
    *integrator = made;
    return PS_OK;
}

void psi_destroy_integrator(psi_integrator_t *integrator)
{
    if (!integrator)
        return;
    psi_release_workspace(integrator);
    psi_free_events(&integrator->events);
    free(integrator->state_block);
    free(integrator);
}

void psi_restart(psi_integrator_t *integrator)
{
    psi_history_t *history = &integrator->history;
    *history = (psi_history_t){.method = history->method,
                               .matrix_free = history->matrix_free,
                               .account = history->account};
    integrator->origin = integrator->time;
    integrator->level = 0;
    integrator->has_derivative = false;
}

void psi_reset_method(psi_integrator_t *integrator)
{
    psi_restart(integrator);
    integrator->history = (psi_history_t){.method = PS_ODE_AUTOMATIC};
    integrator->interpolant.terms = 0;
}

void psi_start(psi_integrator_t *integrator, double time, const double *y, void *user)
{
    psi_reset_events(integrator, integrator->has_state && time == integrator->time);
    memcpy(integrator->state, y, integrator->problem->size * sizeof *y);
    for (size_t i = 0; i < integrator->problem->size; i++)
        integrator->ranges[i] = psi_range_of(y[i]);
    memset(integrator->counters, 0, sizeof integrator->counters);
    integrator->has_state = true;
    integrator->time = time;
    integrator->user = user;
    integrator->last_method = PS_ODE_AUTOMATIC;
    integrator->last_step = 0;
    psi_reset_method(integrator);
}

void psi_change_state(psi_integrator_t *integrator, const double *y)
{
    for (size_t i = 0; i < integrator->problem->size; i++) {
        if (y[i] != integrator->state[i])
            integrator->ranges[i] = psi_range_of(y[i]);
        integrator->state[i] = y[i];
    }
    psi_restart(integrator);
}

void psi_release_workspace(psi_integrator_t *integrator)
{
    psi_free_system(&integrator->system);
    psi_destroy_solver(integrator->mass_solver);
    free(integrator->work_block);
    integrator->mass_solver = NULL;
    integrator->work_block = NULL;
}

static ps_status_t allocate_work(psi_integrator_t *integrator, psi_needs_t needs)
{
    size_t stride = integrator->stride;
    integrator->work_vectors = COMMON_VECTORS + needs.vectors;
    size_t state_vectors = (needs.state_size / sizeof(double) + stride) / stride;
    size_t count = integrator->work_vectors + state_vectors;
    const psi_problem_t *problem = integrator->problem;
    double *first =
        allocate_vectors(&integrator->work_block, count + (problem->indices ? 2 : 0), stride);
    if (!first)
        return PS_ENOMEM;
    integrator->jacobian_state = first;
    integrator->derivative = first + stride;
    integrator->trial_derivative = first + 2 * stride;
    integrator->scratch = first + 3 * stride;
    integrator->interpolant.coefficients = integrator->scratch + PSI_SCRATCH_VECTORS * stride;
    integrator->trial_interpolant.coefficients =
        integrator->interpolant.coefficients + PSI_TERMS * stride;
    integrator->work = first + COMMON_VECTORS * stride;
    integrator->method_state = first + integrator->work_vectors * stride;
    integrator->relative = problem->indices ? first + count * stride : problem->relative;
    integrator->absolute = integrator->relative + stride;
    return PS_OK;
}

static ps_status_t allocate_workspace(psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    psi_needs_t needs = psi_method_needs(problem);
    PSI_TRY(allocate_work(integrator, needs));
    if (needs.solvers == 0)
        return psi_factorize_mass(integrator);
    /* A large problem that never turns stiff should not pay for factors, nor one that does without.
     */
    bool can_wait = psi_may_avoid_matrix(problem) ||
                    (psi_may_switch(problem) && problem->equations > LARGEST_EAGER_MATRIX);
    return can_wait ? PS_OK : psi_allocate_system(integrator, needs.solvers);
}

ps_status_t psi_prepare(psi_integrator_t *integrator)
{
    PSI_TRY(psi_check_method(integrator->problem));
    psi_bind_equations(integrator);
    if (integrator->work_block)
        return PS_OK;
    ps_status_t status = allocate_workspace(integrator);
    if (status != PS_OK)
        psi_release_workspace(integrator);
    return status;
}

void psi_clean_padding(psi_integrator_t *integrator)
{
    size_t stride = integrator->stride;
    for (size_t i = integrator->problem->size; i < stride; i++) {
        integrator->trial[i] = 0;
        for (size_t vector = 0; vector < integrator->work_vectors; vector++)
            integrator->jacobian_state[vector * stride + i] = 0;
    }
}
