/* The sections of physsim-checkpoint-ode(5).  A checkpoint is read into a new integrator, which
 * replaces the handle's only if all is well. */
#include "ode/api/handle.h"

#include "core/checkpoint.h"
#include "ode/driver/barriers.h"
#include "ode/driver/events.h"
#include "ode/equations.h"
#include "ode/implicit/cost.h"
#include "ode/methods/registry.h"

#include <math.h>
#include <string.h>

static const char kind[] = "ODE ";

/* Far beyond any run, and far enough from the end of int64_t. */
static const int64_t highest_level = INT64_C(1) << 62;

static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 32;
}

static uint64_t mix_double(uint64_t digest, double value)
{
    uint64_t bits;
    value += 0.0; /* which turns -0 into 0 */
    memcpy(&bits, &value, sizeof bits);
    return mix(digest, bits);
}

static uint64_t tolerance_digest(const psi_problem_t *problem)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < problem->size; i++) {
        double absolute = problem->absolute[i] > 0x1p-900 ? problem->absolute[i] : 0;
        digest = mix_double(mix_double(digest, problem->relative[i]), absolute);
    }
    return digest;
}

/* A sum, so that the order of the entries does not matter. */
static uint64_t mass_digest(const psi_matrix_t *mass)
{
    uint64_t digest = 0;
    for (size_t i = 0; mass->values && i < mass->pattern.size; i++) {
        psi_matrix_row_t row = psi_pattern_row(&mass->pattern, i);
        for (size_t k = 0; k < row.count; k++)
            if (mass->values[row.first + k] != 0)
                digest += mix_double(mix(mix(0, i + 1), psi_row_column(&row, k) + 1),
                                     mass->values[row.first + k]);
    }
    return digest;
}

static void write_set_up(psi_writer_t *writer, const psi_problem_t *problem)
{
    psi_write_section(writer, "SETP");
    psi_write_integer(writer, problem->size);
    psi_write_integer(writer, problem->force ? 2 : 1);
    psi_write_integer(writer, problem->method);
    psi_write_double(writer, problem->fixed_step);
    psi_write_integer(writer, problem->event_count);
    psi_write_integer(writer, tolerance_digest(problem));
    psi_write_integer(writer, mass_digest(&problem->mass));
}

static ps_status_t read_set_up(psi_reader_t *reader, psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    PSI_TRY(psi_expect_integer(reader, "size", problem->size));
    PSI_TRY(psi_expect_integer(reader, "order", problem->force ? 2 : 1));
    PSI_TRY(psi_expect_integer(reader, "method", problem->method));
    PSI_TRY(psi_expect_double(reader, "fixed step", problem->fixed_step));
    PSI_TRY(psi_expect_integer(reader, "number of events", problem->event_count));
    if (psi_read_integer(reader) != tolerance_digest(problem))
        return psi_fail(PS_ECHECKPOINT, "the checkpoint's tolerances differ from this handle's");
    if (psi_read_integer(reader) != mass_digest(&problem->mass))
        return psi_fail(PS_ECHECKPOINT, "the checkpoint's mass matrix differs from this handle's");
    return PS_OK;
}

static void write_state(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    bool fixed = integrator->problem->fixed_step > 0;
    psi_write_section(writer, "STAT");
    psi_write_double(writer, integrator->time);
    psi_write_double(writer, fixed ? integrator->origin : integrator->time);
    psi_write_integer(writer, fixed ? (uint64_t)integrator->level : 0);
    psi_write_doubles(writer, integrator->problem->size, integrator->state);
}

static ps_status_t read_state(psi_reader_t *reader, psi_integrator_t *integrator)
{
    PSI_TRY(psi_read_finite(reader, 1, &integrator->time, "time"));
    PSI_TRY(psi_read_finite(reader, 1, &integrator->origin, "origin"));
    int64_t level = integrator->level = (int64_t)psi_read_integer(reader);
    PSI_TRY(psi_require_valid(level < highest_level && level > -highest_level &&
                                  integrator->origin + level * integrator->problem->fixed_step ==
                                      integrator->time,
                              "level"));
    integrator->has_state = true;
    PSI_TRY(psi_read_finite(reader, integrator->problem->size, integrator->state, "state"));
    for (size_t i = 0; i < integrator->problem->size; i++)
        integrator->ranges[i] = psi_range_of(integrator->state[i]);
    return PS_OK;
}

/* The components whose value is outside the range that they belong to. */
static void write_ranges(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    psi_write_section(writer, "rang");
    for (size_t i = 0; i < integrator->problem->size; i++)
        if (integrator->ranges[i] != psi_range_of(integrator->state[i]))
            psi_write_integer(writer, 4 * (uint64_t)i + integrator->ranges[i]);
}

static ps_status_t read_ranges(psi_reader_t *reader, psi_integrator_t *integrator)
{
    while (reader->remaining >= sizeof(uint64_t)) {
        uint64_t item = psi_read_integer(reader);
        PSI_TRY(psi_require_valid(item / 4 < integrator->problem->size && item % 4 < 3,
                                  "list of ranges"));
        integrator->ranges[item / 4] = item % 4;
    }
    return PS_OK;
}

static void write_events(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    const psi_events_t *events = &integrator->events;
    size_t width = psi_log_width(integrator->problem), rows = events->log_count - events->log_first;
    psi_write_section(writer, "EVNT");
    psi_write_integer(writer, events->at_start);
    psi_write_integer(writer, events->stopping == SIZE_MAX ? 0 : events->stopping + 1);
    for (size_t k = 0; k < integrator->problem->event_count; k++) {
        psi_write_integer(writer, events->states[k].occurrences);
        psi_write_double(writer, events->states[k].dead_band);
    }
    psi_write_integer(writer, rows);
    if (rows > 0)
        psi_write_doubles(writer, rows * width, events->log + events->log_first * width);
}

static ps_status_t read_log(psi_reader_t *reader, psi_integrator_t *integrator)
{
    psi_events_t *events = &integrator->events;
    size_t width = psi_log_width(integrator->problem);
    uint64_t rows = psi_read_integer(reader);
    PSI_TRY(psi_require_valid(rows <= reader->remaining / sizeof(double) / width,
                              "number of logged events"));
    if (rows == 0)
        return PS_OK;
    PSI_TRY(psi_reserve_log(events, width, rows));
    events->log_count = rows;
    PSI_TRY(psi_read_finite(reader, rows * width, events->log, "log of events"));
    for (size_t k = 0; k < rows; k++) {
        double event = events->log[k * width];
        PSI_TRY(psi_require_valid(event >= 0 && event < integrator->problem->event_count &&
                                      event == floor(event),
                                  "log of events"));
    }
    return PS_OK;
}

static ps_status_t read_events(psi_reader_t *reader, psi_integrator_t *integrator)
{
    psi_events_t *events = &integrator->events;
    size_t count = integrator->problem->event_count;
    uint64_t at_start = psi_read_integer(reader), stopping = psi_read_integer(reader);
    PSI_TRY(psi_require_valid(at_start <= 1 && stopping <= count, "state of the events"));
    events->at_start = at_start;
    events->stopping = (size_t)stopping - 1;
    for (size_t k = 0; k < count; k++) {
        events->states[k].occurrences = psi_read_integer(reader);
        events->states[k].dead_band = psi_read_double(reader);
        PSI_TRY(psi_require_valid(events->states[k].dead_band >= 0, "dead band"));
    }
    return read_log(reader, integrator);
}

static void write_work(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    psi_write_section(writer, "work");
    psi_write_integer(writer, integrator->last_method);
    psi_write_double(writer, integrator->last_step);
    psi_write_integer(writer, PSI_COUNTER_COUNT);
    for (size_t k = 0; k < PSI_COUNTER_COUNT; k++)
        psi_write_integer(writer, integrator->counters[k]);
}

/* A later release may have more counters. */
static ps_status_t read_work(psi_reader_t *reader, psi_integrator_t *integrator)
{
    uint64_t method = psi_read_integer(reader);
    integrator->last_method =
        method < PSI_METHOD_COUNT ? (ps_ode_method_t)method : PS_ODE_AUTOMATIC;
    PSI_TRY(psi_read_finite(reader, 1, &integrator->last_step, "last step"));
    uint64_t count = psi_read_integer(reader);
    for (uint64_t k = 0; k < count && !reader->overrun; k++) {
        uint64_t value = psi_read_integer(reader);
        if (k < PSI_COUNTER_COUNT)
            integrator->counters[k] = value;
    }
    return PS_OK;
}

enum {
    REJECTED = 1,
    CONSISTENT = 2,
    CAN_EXTRAPOLATE = 4,
    REUSES_JACOBIAN = 8,
    HAS_DERIVATIVE = 16,
    ALL_FLAGS = 31
};

static void write_history(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    const psi_history_t *history = &integrator->history;
    const psi_interpolant_t *interpolant = &integrator->interpolant;
    size_t size = integrator->problem->size;
    psi_write_section(writer, "hist");
    psi_write_integer(writer, history->method);
    psi_write_integer(writer, history->rejected * REJECTED + history->consistent * CONSISTENT +
                                  history->can_extrapolate * CAN_EXTRAPOLATE +
                                  history->reuses_jacobian * REUSES_JACOBIAN +
                                  integrator->has_derivative * HAS_DERIVATIVE);
    psi_write_integer(writer, history->steps_with_method);
    psi_write_integer(writer, history->steps_since_switch);
    psi_write_integer(writer, history->failed_switches);
    psi_write_integer(writer, interpolant->terms);
    const double numbers[] = {history->direction,   history->step,
                              history->ideal_step,  history->jacobian_time,
                              history->newton_rate, history->stiffness_counter};
    psi_write_doubles(writer, sizeof numbers / sizeof *numbers, numbers);
    if (history->reuses_jacobian)
        psi_write_doubles(writer, size, integrator->jacobian_state);
    if (integrator->has_derivative)
        psi_write_doubles(writer, size, integrator->derivative);
    if (interpolant->terms > 0)
        psi_write_double(writer, interpolant->start);
    for (size_t k = 0; k < interpolant->terms; k++)
        psi_write_doubles(writer, size, interpolant->coefficients + k * integrator->stride);
}

/* A method that carries nothing from step to step starts afresh. */
static ps_status_t read_method(psi_reader_t *reader, psi_integrator_t *integrator)
{
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    if (!stepper || !stepper->restore) {
        reader->remaining = 0;
        return PS_OK;
    }
    integrator->history.method_started = true;
    return stepper->restore(reader, integrator);
}

/* Release 1.0.0 kept Verlet's own vector in the place of the Jacobian's state. */
static ps_status_t read_jacobian_state(psi_reader_t *reader, psi_integrator_t *integrator)
{
    if (integrator->history.method != PS_ODE_VERLET)
        return psi_read_finite(reader, integrator->problem->size, integrator->jacobian_state,
                               "state of the Jacobian");
    integrator->history.reuses_jacobian = false;
    return read_method(reader, integrator);
}

static ps_status_t read_history_vectors(psi_reader_t *reader, psi_integrator_t *integrator)
{
    psi_interpolant_t *interpolant = &integrator->interpolant;
    size_t size = integrator->problem->size;
    if (integrator->history.reuses_jacobian)
        PSI_TRY(read_jacobian_state(reader, integrator));
    if (integrator->has_derivative)
        psi_read_doubles(reader, size, integrator->derivative);
    if (interpolant->terms == 0)
        return psi_require_valid(!integrator->history.can_extrapolate, "interpolant");
    PSI_TRY(psi_read_finite(reader, 1, &interpolant->start, "interpolant"));
    interpolant->step = integrator->time - interpolant->start;
    for (size_t k = 0; k < interpolant->terms; k++)
        psi_read_doubles(reader, size, interpolant->coefficients + k * integrator->stride);
    return psi_require_valid(interpolant->step != 0, "interpolant");
}

static ps_status_t read_history(psi_reader_t *reader, psi_integrator_t *integrator)
{
    psi_history_t *history = &integrator->history;
    uint64_t method = psi_read_integer(reader), flags = psi_read_integer(reader);
    PSI_TRY(psi_require_valid(method < PSI_METHOD_COUNT &&
                                  psi_may_choose(integrator->problem, (ps_ode_method_t)method),
                              "method"));
    *history = (psi_history_t){.method = (ps_ode_method_t)method,
                               .rejected = flags & REJECTED,
                               .consistent = flags & CONSISTENT,
                               .can_extrapolate = flags & CAN_EXTRAPOLATE,
                               .reuses_jacobian = flags & REUSES_JACOBIAN};
    history->matrix_free = method == PS_ODE_BDF && psi_must_avoid_matrix(integrator->problem);
    integrator->has_derivative = flags & HAS_DERIVATIVE;
    history->steps_with_method = psi_read_integer(reader);
    history->steps_since_switch = psi_read_integer(reader);
    history->failed_switches = psi_read_integer(reader);
    uint64_t terms = psi_read_integer(reader);
    double *const numbers[] = {&history->direction,   &history->step,
                               &history->ideal_step,  &history->jacobian_time,
                               &history->newton_rate, &history->stiffness_counter};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        PSI_TRY(psi_read_finite(reader, 1, numbers[k], "history"));
    PSI_TRY(psi_require_valid(flags <= ALL_FLAGS && terms <= PSI_TERMS && history->step >= 0 &&
                                  history->failed_switches <= PSI_MAX_FAILED_SWITCHES &&
                                  (history->direction == 0 || fabs(history->direction) == 1),
                              "history"));
    integrator->interpolant.terms = terms;
    PSI_TRY(psi_prepare(integrator));
    return read_history_vectors(reader, integrator);
}

static void write_choice(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    const psi_history_t *history = &integrator->history;
    const psi_account_t *account = &history->account;
    psi_write_section(writer, "cost");
    psi_write_integer(writer, history->matrix_free);
    psi_write_integer(writer, account->knows_fill);
    psi_write_integer(writer, history->steps_with_radius);
    psi_write_doubles(writer, 7,
                      (double[]){history->radius, account->struggle, account->pending,
                                 account->spent, account->excess, account->recent,
                                 account->covered});
}

/* Which linear solver is set may have changed since the save, and then that decides. */
static ps_status_t read_choice(psi_reader_t *reader, psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    psi_history_t *history = &integrator->history;
    psi_account_t *account = &history->account;
    bool was_free = psi_read_integer(reader);
    history->matrix_free |=
        was_free && history->method == PS_ODE_BDF && psi_may_avoid_matrix(problem);
    account->knows_fill = psi_read_integer(reader);
    history->steps_with_radius = psi_read_integer(reader);
    double *const numbers[] = {&history->radius, &account->struggle, &account->pending,
                               &account->spent,  &account->excess,   &account->recent,
                               &account->covered};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        PSI_TRY(psi_read_finite(reader, 1, numbers[k], "cost estimates"));
    return psi_require_valid(history->radius >= 0, "spectral radius");
}

static void write_sections(psi_writer_t *writer, const void *simulator)
{
    const psi_integrator_t *integrator = simulator;
    write_set_up(writer, integrator->problem);
    write_state(writer, integrator);
    write_events(writer, integrator);
    write_work(writer, integrator);
    write_ranges(writer, integrator);
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    if (stepper) {
        write_history(writer, integrator);
        write_choice(writer, integrator);
    }
    if (stepper && stepper->save && integrator->history.method_started) {
        psi_write_section(writer, "meth");
        stepper->save(writer, integrator);
    }
}

static ps_status_t read_sections(const psi_reader_t *checkpoint, psi_integrator_t *integrator)
{
    static const struct {
        const char *tag;
        bool required;
        ps_status_t (*read)(psi_reader_t *, psi_integrator_t *);
    } sections[] = {{"SETP", true, read_set_up},   {"STAT", true, read_state},
                    {"EVNT", true, read_events},   {"work", false, read_work},
                    {"hist", false, read_history}, {"meth", false, read_method},
                    {"rang", false, read_ranges},  {"cost", false, read_choice}};
    for (size_t k = 0; k < sizeof sections / sizeof *sections; k++) {
        psi_reader_t reader;
        if (!sections[k].required && !psi_find_section(checkpoint, sections[k].tag, &reader))
            continue;
        PSI_TRY(psi_require_section(checkpoint, sections[k].tag, &reader));
        PSI_TRY(sections[k].read(&reader, integrator));
        PSI_TRY(psi_finish_section(&reader, sections[k].tag));
    }
    return PS_OK;
}

ps_status_t ps_ode_save(const ps_ode_t *ode, size_t capacity, void *buffer, size_t *size)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_require_state(ode));
    return psi_checkpoint_save(kind, write_sections, ode->integrator, capacity, buffer, size);
}

ps_status_t ps_ode_restore(ps_ode_t *ode, size_t size, const void *buffer)
{
    PSI_ENTER(ode);
    PSI_WATCH_THREAD();
    psi_reader_t checkpoint;
    psi_integrator_t *restored;
    PSI_TRY(psi_checkpoint_open(&checkpoint, kind, "SETPSTATEVNT", size, buffer));
    PSI_TRY(psi_create_integrator(&restored, &ode->problem));
    ps_status_t status = read_sections(&checkpoint, restored);
    psi_destroy_integrator(status == PS_OK ? ode->integrator : restored);
    if (status == PS_OK)
        ode->integrator = restored;
    return status;
}
