#include "ode/ensemble/scalar_sweep.h"

#include "ode/driver/run.h"

#include <stdio.h>

ps_status_t psi_start_scalar_sweep(psi_scalar_sweep_t *worker, const psi_sweep_t *sweep)
{
    worker->sweep = sweep;
    worker->problem = *sweep->problem;
    worker->failed_member = SIZE_MAX;
    if (sweep->model) {
        PSI_TRY(psi_create_instance(&worker->instance, sweep->model));
        PSI_TRY(psi_bind_events(&worker->events, sweep->problem, &worker->instance));
        worker->problem.user = &worker->instance;
        worker->problem.events = worker->events.events;
    }
    PSI_TRY(psi_create_integrator(&worker->integrator, &worker->problem));
    return psi_prepare(worker->integrator);
}

void psi_free_scalar_sweep(psi_scalar_sweep_t *worker)
{
    psi_destroy_integrator(worker->integrator);
    psi_free_instance(&worker->instance);
    psi_free_bound_events(&worker->events);
}

void psi_finish_member(psi_scalar_sweep_t *worker, ps_status_t status)
{
    psi_end_member(worker->sweep, worker->member, status, worker->integrator->time,
                   worker->integrator->state, worker->run.outputs_done);
    if (status < 0 && worker->failed_member == SIZE_MAX) {
        worker->failed_member = worker->member;
        snprintf(worker->message, sizeof worker->message, "%s", ps_last_error());
    }
    worker->working = false;
}

static ps_status_t begin_member(psi_scalar_sweep_t *worker, size_t member)
{
    const psi_sweep_t *sweep = worker->sweep;
    worker->member = member;
    worker->working = true;
    worker->run = (psi_integration_t){.end = sweep->times[sweep->time_count - 1],
                                      .output_count = sweep->time_count,
                                      .output_times = sweep->times,
                                      .output_states = psi_member_output(sweep, member, 0)};
    if (sweep->model)
        psi_set_instance_parameters(&worker->instance, psi_member_parameters(sweep, member));
    worker->integrator->has_state = false; /* so that nothing of the last member is remembered */
    psi_start(worker->integrator, sweep->start,
              sweep->initial_states + member * worker->problem.size,
              sweep->users ? sweep->users[member] : worker->problem.user);
    return psi_begin_run(worker->integrator, &worker->run);
}

static int end_slice(double fraction, void *user)
{
    (void)fraction;
    (void)user;
    return 1;
}

bool psi_solve_member(psi_scalar_sweep_t *worker, size_t member, psi_time_slice_t *slice,
                      bool timed)
{
    if (timed)
        psi_slice_read_clock(slice);
    psi_progress_t timer = {.function = timed ? end_slice : NULL, .due = slice->deadline};
    ps_status_t status = worker->working ? PS_OK : begin_member(worker, member);
    if (status == PS_OK)
        status = psi_continue_run(worker->integrator, &worker->run, &timer);
    if (status == PS_STOPPED || (status == PS_ECALLBACK && psi_poll() != PS_OK)) {
        slice->over = true; /* it is not the member that has failed */
        return false;
    }
    psi_finish_member(worker, status);
    return true;
}
