/* The public calls that add events and read their log. */
#include "ode/api/handle.h"

#include "core/memory.h"
#include "ode/driver/events.h"

#include <string.h>

ps_status_t ps_ode_add_event(ps_ode_t *ode, ps_ode_event_fn event, void *user,
                             ps_ode_direction_t direction, uint64_t stop_every)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(event);
    psi_problem_t *problem = &ode->problem;
    size_t count = problem->event_count + 1;
    if ((unsigned)direction > PS_ODE_FALLING)
        return psi_fail(PS_EINVAL, "direction %d is not a ps_ode_direction_t", (int)direction);
    PSI_TRY(psi_check_limit("the number of events", count, PSI_MAX_EVENTS));
    PSI_TRY(psi_reserve_events(&ode->integrator->events, count));
    psi_event_t *events =
        psi_grow(problem->events, &problem->event_capacity, count, sizeof *events);
    if (!events)
        return PS_ENOMEM;
    events[count - 1] = (psi_event_t){event, user, direction, stop_every};
    problem->events = events;
    problem->event_count = count;
    return PS_OK;
}

ps_status_t ps_ode_clear_events(ps_ode_t *ode)
{
    PSI_ENTER(ode);
    ode->problem.event_count = 0;
    psi_reset_events(ode->integrator, false);
    return PS_OK;
}

ps_status_t ps_ode_set_event_samples(ps_ode_t *ode, size_t samples)
{
    PSI_ENTER(ode);
    if (samples == 0)
        return psi_fail(PS_EINVAL, "the number of samples is 0; it must be at least 1");
    PSI_TRY(psi_check_limit("the number of samples", samples, PSI_MAX_EVENT_SAMPLES));
    ode->problem.event_samples = samples;
    return PS_OK;
}

/* Close the gap at the front of the log once that costs no more than making it did. */
static void drop_taken_rows(psi_events_t *log, size_t width)
{
    size_t left = log->log_count - log->log_first;
    if (log->log_first == 0 || log->log_first < left)
        return;
    memmove(log->log, log->log + log->log_first * width, left * width * sizeof(double));
    log->log_first = 0;
    log->log_count = left;
}

ps_status_t ps_ode_take_events(ps_ode_t *ode, size_t capacity, size_t *events, double *times,
                               double *states, size_t *count)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(count);
    psi_events_t *log = &ode->integrator->events;
    size_t size = ode->problem.size, width = psi_log_width(&ode->problem);
    size_t waiting = log->log_count - log->log_first;
    *count = capacity > 0 && capacity < waiting ? capacity : waiting;
    if (capacity == 0)
        return PS_OK;
    for (size_t k = 0; k < *count; k++) {
        const double *row = log->log + log->log_first++ * width;
        if (events)
            events[k] = (size_t)row[0];
        if (times)
            times[k] = row[1];
        if (states)
            memcpy(states + k * size, row + PSI_LOG_HEADING, size * sizeof *row);
    }
    drop_taken_rows(log, width);
    return *count < waiting ? PS_FULL : PS_OK;
}

size_t ps_ode_stopping_event(const ps_ode_t *ode)
{
    return ode ? ode->integrator->events.stopping : SIZE_MAX;
}
