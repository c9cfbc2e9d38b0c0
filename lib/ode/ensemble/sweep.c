/* The public calls for many solutions of one problem.  Each worker claims blocks of members.  The
 * lanes take them first, if there are any, and the scalar solver takes the rest. */
#include "core/memory.h"
#include "core/parallel_for.h"
#include "ode/ensemble/lane_sweep.h"
#include "ode/ensemble/scalar_sweep.h"

#include <stdlib.h>

typedef struct {
    psi_scalar_sweep_t scalar;
    psi_lane_sweep_t lanes;
} worker_t;

typedef struct {
    const psi_sweep_t *sweep;
    psi_lane_plan_t plan;
    size_t count;
    worker_t *workers;
    bool reports;
} team_t;

/* A member has PS_STOPPED until it ends. */
static ps_status_t solve_block(void *context, psi_block_t *block, psi_time_slice_t *slice)
{
    team_t *team = context;
    worker_t *worker = &team->workers[block->task];
    if (psi_uses_lanes(&team->plan)) {
        if (worker->lanes.first + worker->lanes.count != block->end)
            psi_begin_lane_block(&worker->lanes, block->first, block->end);
        if (!psi_continue_lane_block(&worker->lanes, slice))
            return PS_OK;
    }
    for (; block->first < block->end && !slice->over; block->first++)
        if (team->sweep->statuses[block->first] == PS_STOPPED &&
            !psi_solve_member(&worker->scalar, block->first, slice, team->reports))
            break;
    return PS_OK;
}

static void abandon_rest(team_t *team)
{
    const psi_sweep_t *sweep = team->sweep;
    for (size_t k = 0; k < team->count; k++)
        if (team->workers[k].scalar.working)
            sweep->statuses[team->workers[k].scalar.member] = PS_OK; /* to keep its outputs */
    for (size_t member = 0; member < sweep->members; member++)
        if (sweep->statuses[member] == PS_STOPPED)
            psi_end_member(sweep, member, PS_STOPPED, sweep->start,
                           sweep->initial_states + member * sweep->problem->size, 0);
    for (size_t k = 0; k < team->count; k++)
        if (team->workers[k].scalar.working)
            psi_finish_member(&team->workers[k].scalar, PS_STOPPED);
}

static ps_status_t first_failure(const team_t *team)
{
    const psi_scalar_sweep_t *lowest = &team->workers[0].scalar;
    for (size_t k = 1; k < team->count; k++)
        if (team->workers[k].scalar.failed_member < lowest->failed_member)
            lowest = &team->workers[k].scalar;
    size_t member = lowest->failed_member;
    if (member == SIZE_MAX)
        return PS_OK;
    return psi_fail(team->sweep->statuses[member], "member %zu: %s", member, lowest->message);
}

static ps_status_t run_team(team_t *team, ps_ode_t *ode, bool allows_lanes)
{
    const psi_sweep_t *sweep = team->sweep;
    PSI_WATCH(&ode->progress, PSI_RESUMABLE);
    if (allows_lanes)
        PSI_TRY(psi_plan_lanes(&team->plan, sweep));
    bool uses_lanes = psi_uses_lanes(&team->plan);
    psi_parallel_for_t loop = {.pool = ode->pool,
                               .progress = &ode->progress,
                               .to = 1,
                               .count = sweep->members,
                               .least_block = uses_lanes ? PSI_LANES : 1,
                               .largest_block = uses_lanes ? PSI_LANE_BLOCK : 1,
                               .reports_early = team->reports,
                               .work = solve_block,
                               .context = team};
    team->workers = psi_allocate(psi_parallel_tasks(&loop), sizeof *team->workers);
    if (!team->workers)
        return PS_ENOMEM;
    team->count = psi_parallel_tasks(&loop);
    for (size_t k = 0; k < team->count; k++) {
        PSI_TRY(psi_start_scalar_sweep(&team->workers[k].scalar, sweep));
        if (uses_lanes)
            PSI_TRY(psi_start_lane_sweep(&team->workers[k].lanes, sweep, &team->plan));
    }
    for (size_t member = 0; member < sweep->members; member++)
        sweep->statuses[member] = PS_STOPPED;
    ps_status_t status = psi_parallel_for(&loop);
    if (status == PS_OK)
        return first_failure(team);
    abandon_rest(team);
    return status;
}

static ps_status_t run_sweep(ps_ode_t *ode, psi_sweep_t sweep, bool allows_lanes)
{
    sweep.problem = &ode->problem;
    sweep.model = ode->model;
    if (ode->sensitivity)
        return psi_fail(PS_EINVAL, "a handle with sensitivities solves one member at a time");
    PSI_TRY(psi_check_sweep(&sweep));
    if (sweep.members == 0)
        return PS_OK;
    team_t team = {.sweep = &sweep, .reports = ode->progress.function != NULL};
    ps_status_t status = run_team(&team, ode, allows_lanes);
    for (size_t k = 0; k < team.count; k++) {
        psi_free_scalar_sweep(&team.workers[k].scalar);
        psi_free_lane_sweep(&team.workers[k].lanes);
    }
    free(team.workers);
    psi_free_batch_programs(&team.plan.programs);
    return status;
}

ps_status_t ps_ode_sweep(ps_ode_t *ode, double start, size_t members, const double *initial_states,
                         void *const *users, size_t time_count, const double *times, double *states,
                         double *ends, ps_status_t *statuses)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(initial_states);
    PSI_REQUIRE_POINTER(times);
    PSI_REQUIRE_POINTER(states);
    PSI_REQUIRE_POINTER(statuses);
    if (users && ode->model)
        return psi_fail(PS_EINVAL, "a model does not take `users`; call ps_ode_sweep_parameters");
    return run_sweep(ode,
                     (psi_sweep_t){NULL, NULL, start, members, time_count, initial_states, times,
                                   users, NULL, states, ends, statuses},
                     false);
}

ps_status_t ps_ode_sweep_parameters(ps_ode_t *ode, double start, size_t members,
                                    const double *initial_states, const double *parameters,
                                    size_t time_count, const double *times, double *states,
                                    double *ends, ps_status_t *statuses)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(initial_states);
    PSI_REQUIRE_POINTER(times);
    PSI_REQUIRE_POINTER(states);
    PSI_REQUIRE_POINTER(statuses);
    PSI_TRY(psi_require_model(ode));
    return run_sweep(ode,
                     (psi_sweep_t){NULL, NULL, start, members, time_count, initial_states, times,
                                   NULL, parameters, states, ends, statuses},
                     true);
}
