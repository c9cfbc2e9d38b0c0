/* Many solutions of one problem.  Each worker has an integrator, and claims members in turn.  A
 * member may be left half done between two time slices, so that the caller's thread can report
 * however long it takes. */
#include "ode/api/handle.h"

#include "core/memory.h"
#include "core/parallel_for.h"
#include "ode/driver/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    psi_integrator_t *integrator;
    psi_integration_t run;
    size_t member;
    bool working;
    size_t failed_member; /* the lowest, or SIZE_MAX */
    char message[PSI_MESSAGE_SIZE];
} worker_t;

typedef struct {
    const psi_problem_t *problem;
    double start;
    size_t members, time_count;
    const double *initial_states, *times;
    void *const *users;
    double *states, *ends;
    ps_status_t *statuses;

    size_t worker_count;
    worker_t *workers;
    bool reports;
} sweep_t;

static void fill_with_nan(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
}

static void finish_member(sweep_t *sweep, worker_t *worker, ps_status_t status)
{
    const psi_integration_t *run = &worker->run;
    size_t size = sweep->problem->size, member = worker->member;
    fill_with_nan(run->output_states + run->outputs_done * size,
                  (run->output_count - run->outputs_done) * size);
    if (sweep->ends) {
        double *row = sweep->ends + member * (1 + size);
        row[0] = worker->integrator->time;
        memcpy(row + 1, worker->integrator->state, size * sizeof *row);
    }
    sweep->statuses[member] = status;
    if (status < 0 && worker->failed_member == SIZE_MAX) {
        worker->failed_member = member;
        snprintf(worker->message, sizeof worker->message, "%s", ps_last_error());
    }
    worker->working = false;
}

static ps_status_t begin_member(const sweep_t *sweep, worker_t *worker)
{
    const psi_problem_t *problem = sweep->problem;
    size_t member = worker->member, count = sweep->time_count;
    worker->working = true;
    worker->run =
        (psi_integration_t){.end = sweep->times[count - 1],
                            .output_count = count,
                            .output_times = sweep->times,
                            .output_states = sweep->states + member * count * problem->size};
    worker->integrator->has_state = false; /* so that nothing of the last member is remembered */
    psi_start(worker->integrator, sweep->start, sweep->initial_states + member * problem->size,
              sweep->users ? sweep->users[member] : problem->user);
    return psi_begin_run(worker->integrator, &worker->run);
}

static int end_slice(double fraction, void *user)
{
    (void)fraction;
    (void)user;
    return 1;
}

/* Without a progress callback the steps do not read the clock. */
static ps_status_t solve_member(void *context, psi_block_t *block, psi_time_slice_t *slice)
{
    sweep_t *sweep = context;
    worker_t *worker = &sweep->workers[block->task];
    if (sweep->reports)
        psi_slice_read_clock(slice);
    psi_progress_t timer = {.function = sweep->reports ? end_slice : NULL, .due = slice->deadline};
    worker->member = block->first;
    ps_status_t status = worker->working ? PS_OK : begin_member(sweep, worker);
    if (status == PS_OK)
        status = psi_continue_run(worker->integrator, &worker->run, &timer);
    if (status == PS_STOPPED || (status == PS_ECALLBACK && psi_poll() != PS_OK)) {
        slice->over = true; /* it is not the member that has failed */
        return PS_OK;
    }
    finish_member(sweep, worker, status);
    block->first++;
    return PS_OK;
}

static void abandon_rest(sweep_t *sweep, size_t first)
{
    size_t size = sweep->problem->size, row = sweep->time_count * size;
    for (size_t k = 0; k < sweep->worker_count; k++)
        if (sweep->workers[k].working)
            finish_member(sweep, &sweep->workers[k], PS_STOPPED);
    for (size_t member = first; member < sweep->members; member++) {
        sweep->statuses[member] = PS_STOPPED;
        fill_with_nan(sweep->states + member * row, row);
        if (sweep->ends) {
            double *end = sweep->ends + member * (1 + size);
            end[0] = sweep->start;
            memcpy(end + 1, sweep->initial_states + member * size, size * sizeof *end);
        }
    }
}

static ps_status_t first_failure(const sweep_t *sweep)
{
    const worker_t *lowest = sweep->workers;
    for (size_t k = 1; k < sweep->worker_count; k++)
        if (sweep->workers[k].failed_member < lowest->failed_member)
            lowest = &sweep->workers[k];
    size_t member = lowest->failed_member;
    if (member == SIZE_MAX)
        return PS_OK;
    return psi_fail(sweep->statuses[member], "member %zu: %s", member, lowest->message);
}

static ps_status_t run_sweep(sweep_t *sweep, psi_parallel_for_t *loop)
{
    PSI_WATCH(loop->progress, PSI_RESUMABLE);
    for (size_t k = 0; k < sweep->worker_count; k++) {
        sweep->workers[k].failed_member = SIZE_MAX;
        PSI_TRY(psi_create_integrator(&sweep->workers[k].integrator, sweep->problem));
        PSI_TRY(psi_prepare(sweep->workers[k].integrator));
    }
    ps_status_t status = psi_parallel_for(loop);
    if (status == PS_OK)
        return first_failure(sweep);
    abandon_rest(sweep, loop->claimed);
    return status;
}

static ps_status_t check_sweep(const sweep_t *sweep)
{
    size_t size = sweep->problem->size, count = sweep->time_count;
    PSI_TRY(psi_check_limit("the number of members", sweep->members, PSI_MAX_ROWS));
    PSI_TRY(psi_check_limit("the number of output times", count, PSI_MAX_ROWS));
    if ((double)sweep->members * count * size * sizeof(double) > (double)PTRDIFF_MAX)
        return psi_fail(PS_ELIMIT, "no array can hold the states of so many members and times");
    if (count == 0)
        return psi_fail(PS_EINVAL, "time_count is 0; a sweep needs a time to end at");
    PSI_TRY(psi_check_finite("start", sweep->start));
    PSI_TRY(psi_check_times(sweep->start, sweep->times[count - 1], count, sweep->times));
    return psi_check_finite_array("initial_states", sweep->members * size, sweep->initial_states);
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
    sweep_t sweep = {&ode->problem,
                     start,
                     members,
                     time_count,
                     initial_states,
                     times,
                     users,
                     states,
                     ends,
                     statuses,
                     .reports = ode->progress.function != NULL};
    PSI_TRY(check_sweep(&sweep));
    if (members == 0)
        return PS_OK;
    psi_parallel_for_t loop = {.pool = ode->pool,
                               .progress = &ode->progress,
                               .to = 1,
                               .count = members,
                               .least_block = 1,
                               .largest_block = 1,
                               .reports_early = sweep.reports,
                               .work = solve_member,
                               .context = &sweep};
    sweep.worker_count = psi_parallel_tasks(&loop);
    sweep.workers = psi_allocate(sweep.worker_count, sizeof *sweep.workers);
    if (!sweep.workers)
        return PS_ENOMEM;
    ps_status_t status = run_sweep(&sweep, &loop);
    for (size_t k = 0; k < sweep.worker_count; k++)
        psi_destroy_integrator(sweep.workers[k].integrator);
    free(sweep.workers);
    return status;
}
