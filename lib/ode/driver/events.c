/* An event is located on the far side of its zero, so the function has already changed sign there.
 * If the caller then reflects the motion, it comes back through that zero at once.  To keep this
 * from counting, the function has no sign until it has left a dead band around zero. */
#include "ode/driver/events.h"

#include "core/memory.h"
#include "core/root_bracket.h"
#include "ode/driver/dense_output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A zero within this many roundings of the starting time is a zero at the start. */
static const double start_roundings = 64;

ps_status_t psi_reserve_events(psi_events_t *events, size_t count)
{
    if (count <= events->capacity)
        return PS_OK;
    size_t capacity = 2 * count;
    psi_event_state_t *states =
        psi_allocate(capacity, 2 * sizeof *states + sizeof(psi_event_root_t));
    if (!states)
        return PS_ENOMEM;
    if (events->states)
        memcpy(states, events->states, events->capacity * sizeof *states);
    free(events->states);
    events->states = states;
    events->trial_states = states + capacity;
    events->crossings = (psi_event_root_t *)(states + 2 * capacity);
    events->capacity = capacity;
    return PS_OK;
}

void psi_free_events(psi_events_t *events)
{
    free(events->states);
    free(events->log);
}

ps_status_t psi_reserve_log(psi_events_t *events, size_t width, size_t rows)
{
    double *log =
        psi_grow(events->log, &events->log_capacity, events->log_count + rows, width * sizeof *log);
    if (!log)
        return PS_ENOMEM;
    events->log = log;
    return PS_OK;
}

void psi_reset_events(psi_integrator_t *integrator, bool same_time)
{
    psi_events_t *events = &integrator->events;
    for (size_t k = 0; k < events->capacity; k++)
        events->states[k] =
            (psi_event_state_t){.dead_band = same_time ? events->states[k].dead_band : 0};
    events->at_start |= !same_time;
    events->log_first = events->log_count = 0;
    events->stopping = SIZE_MAX;
}

/* An event that was added with the handle's pointer follows it through a sweep. */
static ps_status_t call_event(const psi_integrator_t *integrator, size_t index, double t,
                              const double *y, double *value)
{
    const psi_problem_t *problem = integrator->problem;
    const psi_event_t *event = &problem->events[index];
    *value = event->function(t, y, event->user == problem->user ? integrator->user : event->user);
    if (isnan(*value))
        return psi_fail(PS_ECALLBACK, "event function %zu is NaN at t = %.17g", index, t);
    return PS_OK;
}

static int sign_of(const psi_event_state_t *event_state)
{
    return (event_state->value > event_state->dead_band) -
           (event_state->value < -event_state->dead_band);
}

static void observe(psi_event_state_t *event_state, double value)
{
    event_state->value = value;
    if (sign_of(event_state) != 0)
        event_state->dead_band = 0;
}

ps_status_t psi_evaluate_events(psi_integrator_t *integrator, bool nudged)
{
    for (size_t k = 0; k < integrator->problem->event_count; k++) {
        psi_event_state_t *event_state = &integrator->events.states[k];
        double value;
        PSI_TRY(call_event(integrator, k, integrator->time, integrator->state, &value));
        if (nudged && sign_of(event_state) == 0 && isfinite(value))
            event_state->dead_band = fmax(event_state->dead_band, 2 * fabs(value));
        observe(event_state, value);
    }
    return PS_OK;
}

typedef struct {
    psi_integrator_t *integrator;
    double end;
    size_t event; /* the one being located, and its sign before the zero */
    int sign;
    ps_status_t status;
} scan_t;

static const double *state_at(const scan_t *scan, double time, double *room)
{
    const psi_integrator_t *integrator = scan->integrator;
    if (time == scan->end)
        return integrator->trial;
    psi_interpolate(integrator->problem, &integrator->trial_interpolant, time, room);
    return room;
}

static ps_status_t value_at(const scan_t *scan, double time, double *value)
{
    const double *y = state_at(scan, time, scan->integrator->scratch);
    return call_event(scan->integrator, scan->event, time, y, value);
}

/* At least zero once the event has happened. */
static double overshoot(double time, void *context)
{
    scan_t *scan = context;
    double value;
    scan->status = value_at(scan, time, &value);
    return scan->status == PS_OK ? -scan->sign * value : NAN;
}

/* Move *from up to where the function takes a sign, looking closely at first, since it may come
 * back to zero before the next sample. */
static ps_status_t find_departure(const scan_t *scan, psi_event_state_t *event_state, double *from,
                                  double to)
{
    double start = *from, span = to - start, offset = start_roundings * DBL_EPSILON * fabs(start);
    if (sign_of(event_state) == 0)
        offset = fmax(offset, 0x1p-22 * fabs(span));
    if (offset == 0 && sign_of(event_state) != 0)
        return PS_OK;
    do {
        double value;
        *from = offset > 0 && offset < fabs(span) ? start + copysign(offset, span) : to;
        PSI_TRY(value_at(scan, *from, &value));
        observe(event_state, value);
        offset *= 16;
    } while (sign_of(event_state) == 0 && *from != to);
    return PS_OK;
}

/* Follow one event from one sample to the next.  *time is that of its zero, or NaN. */
static ps_status_t follow(scan_t *scan, double from, double to, const double *y, double *time)
{
    psi_integrator_t *integrator = scan->integrator;
    psi_event_state_t *event_state = &integrator->events.trial_states[scan->event];
    double value;
    *time = NAN;
    PSI_TRY(call_event(integrator, scan->event, to, y, &value));
    bool resting = sign_of(event_state) == 0 && fabs(value) > event_state->dead_band;
    if (resting || (integrator->events.at_start && from == integrator->time))
        PSI_TRY(find_departure(scan, event_state, &from, to));
    int sign = scan->sign = sign_of(event_state);
    psi_bracket_t bracket = {to, -sign * value, from, -sign * event_state->value};
    observe(event_state, value);
    ps_ode_direction_t ignored = sign < 0 ? PS_ODE_FALLING : PS_ODE_RISING;
    if (sign == 0 || sign * value > 0 ||
        integrator->problem->events[scan->event].direction == ignored)
        return PS_OK;
    if (!psi_narrow_bracket(&bracket, overshoot, scan, DBL_EPSILON / 16 * fabs(to - from)))
        return scan->status;
    *time = bracket.inside;
    return PS_OK;
}

/* List the zeros between two samples, in the order of the run and then of the events. */
static ps_status_t find_crossings(scan_t *scan, double from, double to, size_t *count)
{
    psi_integrator_t *integrator = scan->integrator;
    psi_event_root_t *crossings = integrator->events.crossings;
    const double *y = state_at(scan, to, integrator->scratch + integrator->stride);
    *count = 0;
    for (scan->event = 0; scan->event < integrator->problem->event_count; scan->event++) {
        double time;
        PSI_TRY(follow(scan, from, to, y, &time));
        if (isnan(time))
            continue;
        size_t place = (*count)++;
        for (; place > 0 &&
               (to > from ? crossings[place - 1].time > time : crossings[place - 1].time < time);
             place--)
            crossings[place] = crossings[place - 1];
        crossings[place] = (psi_event_root_t){scan->event, time};
    }
    return PS_OK;
}

static ps_status_t log_crossing(const scan_t *scan, psi_event_root_t crossing)
{
    psi_integrator_t *integrator = scan->integrator;
    const psi_problem_t *problem = integrator->problem;
    psi_events_t *events = &integrator->events;
    PSI_TRY(psi_reserve_log(events, psi_log_width(problem), 1));
    double *row = events->log + events->log_count++ * psi_log_width(problem);
    row[0] = crossing.event;
    row[1] = crossing.time;
    memcpy(row + PSI_LOG_HEADING, state_at(scan, crossing.time, integrator->scratch),
           problem->size * sizeof *row);
    uint64_t occurrences = ++events->trial_states[crossing.event].occurrences;
    uint64_t stop_every = problem->events[crossing.event].stop_every;
    if (stop_every > 0 && occurrences % stop_every == 0 && events->stopping == SIZE_MAX)
        events->stopping = crossing.event;
    return PS_OK;
}

/* End the step at the last of the `count` zeros that were logged. */
static ps_status_t stop_at_crossing(scan_t *scan, size_t count)
{
    psi_integrator_t *integrator = scan->integrator;
    const psi_problem_t *problem = integrator->problem;
    psi_events_t *events = &integrator->events;
    double time = events->crossings[count - 1].time;
    for (; count > 0 && events->crossings[count - 1].time == time; count--) {
        double value;
        scan->event = events->crossings[count - 1].event;
        PSI_TRY(value_at(scan, time, &value));
        events->trial_states[scan->event].dead_band = 0;
        /* A function that jumps is as far from zero as it will get, and needs no dead band. */
        double sampled = events->trial_states[scan->event].value;
        if (fabs(value) < 1e-3 * fmax(fabs(sampled), fabs(events->states[scan->event].value)))
            events->trial_states[scan->event].dead_band = 2 * fabs(value);
    }
    state_at(scan, time, integrator->trial);
    if (time != scan->end)
        psi_shorten_interpolant(problem, &integrator->trial_interpolant, time);
    scan->end = time;
    return PS_EVENT;
}

static ps_status_t scan_interval(scan_t *scan, double from, double to)
{
    const psi_events_t *events = &scan->integrator->events;
    size_t count, logged = 0;
    PSI_TRY(find_crossings(scan, from, to, &count));
    while (logged < count && (events->stopping == SIZE_MAX ||
                              events->crossings[logged].time == events->crossings[logged - 1].time))
        PSI_TRY(log_crossing(scan, events->crossings[logged++]));
    return events->stopping == SIZE_MAX ? PS_OK : stop_at_crossing(scan, logged);
}

ps_status_t psi_scan_events(psi_integrator_t *integrator, double *end)
{
    const psi_problem_t *problem = integrator->problem;
    psi_events_t *events = &integrator->events;
    size_t bytes = problem->event_count * sizeof(psi_event_state_t), logged = events->log_count;
    memcpy(events->trial_states, events->states, bytes);
    scan_t scan = {.integrator = integrator, .end = *end};
    double start = integrator->time, spacing = (*end - start) / problem->event_samples,
           from = start;
    ps_status_t status = PS_OK;
    for (size_t sample = 1; status == PS_OK && sample <= problem->event_samples; sample++) {
        double to = sample < problem->event_samples ? start + sample * spacing : *end;
        if (to != from)
            status = scan_interval(&scan, from, to);
        from = to;
    }
    if (status < 0) {
        events->log_count = logged;
        events->stopping = SIZE_MAX;
        return status;
    }
    memcpy(events->states, events->trial_states, bytes);
    integrator->counters[PS_ODE_EVENTS] += events->log_count - logged;
    *end = scan.end;
    return status;
}
