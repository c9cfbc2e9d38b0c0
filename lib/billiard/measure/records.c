/* Lists of each particle's collisions, and of its crossings of a line. */
#include "billiard/measure/poincare.h"
#include "billiard/measure/survey_run.h"
#include "billiard/motion/straight.h"

static const double most_records = 0x1p40;

typedef struct {
    const ps_survey_t *survey;
    size_t depth;
    double *records;
    size_t *filled;
    psi_line_t line;
    bool with_normals;
} list_t;

static ps_status_t check_list(const list_t *list, size_t count)
{
    if ((double)count * (double)list->depth > most_records)
        return psi_fail(PS_ELIMIT,
                        "%zu rows for each of %zu particles are beyond the limit of 2^40",
                        list->depth, count);
    if (count != list->survey->count)
        return psi_fail(PS_EINVAL, "count is %zu, but the survey has %zu particles", count,
                        list->survey->count);
    if (list->depth == 0)
        return psi_fail(PS_EINVAL, "the depth is 0, which leaves no room for a row");
    for (size_t i = 0; i < count; i++)
        if (list->filled[i] > list->depth)
            return psi_fail(PS_EINVAL, "filled[%zu] is %zu, beyond the depth of %zu; start it at 0",
                            i, list->filled[i], list->depth);
    return PS_OK;
}

static size_t room(const void *context, size_t index)
{
    const list_t *list = context;
    return list->depth - list->filled[index];
}

static double *append(const list_t *list, size_t index, size_t width)
{
    return list->records + (index * list->depth + list->filled[index]++) * width;
}

static ps_status_t fill_list(ps_survey_t *survey, double duration, uint64_t collisions,
                             const psi_observer_t *observer)
{
    PSI_TRY(psi_survey_run(survey, duration, collisions, observer));
    for (size_t i = 0; i < survey->count; i++)
        if (room(observer->context, i) == 0)
            return PS_FULL;
    return PS_OK;
}

static uint32_t list_places(const void *context, const psi_flights_t *flights)
{
    const list_t *list = context;
    psi_lane_points_t places;
    psi_measure_birkhoff(&list->survey->rulers, flights, &places);
    for (uint32_t lanes = flights->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        double *record = append(list, flights->owners[lane], list->with_normals ? 5 : 3);
        record[0] = flights->time[lane] - list->survey->epoch;
        record[1] = places.x[lane];
        record[2] = places.y[lane];
        if (list->with_normals) {
            record[3] = flights->normal.x[lane];
            record[4] = flights->normal.y[lane];
        }
    }
    return 0;
}

static ps_status_t list_collisions(ps_survey_t *survey, double duration, uint64_t collisions,
                                   size_t count, const list_t *list)
{
    PSI_TRY(check_list(list, count));
    PSI_TRY(psi_survey_prepare_birkhoff(survey));
    return fill_list(survey, duration, collisions,
                     &(psi_observer_t){.flights = list_places, .room = room, .context = list});
}

ps_status_t ps_survey_list_collisions(ps_survey_t *survey, double duration, uint64_t collisions,
                                      size_t count, size_t depth, double *records, size_t *filled)
{
    PSI_ENTER(survey);
    PSI_REQUIRE_POINTER(records);
    PSI_REQUIRE_POINTER(filled);
    list_t list = {survey, depth, records, .filled = filled};
    return list_collisions(survey, duration, collisions, count, &list);
}

ps_status_t ps_survey_list_collisions_detailed(ps_survey_t *survey, double duration,
                                               uint64_t collisions, size_t count, size_t depth,
                                               double *records, size_t *filled)
{
    PSI_ENTER(survey);
    PSI_REQUIRE_POINTER(records);
    PSI_REQUIRE_POINTER(filled);
    list_t list = {survey, depth, records, filled, .with_normals = true};
    return list_collisions(survey, duration, collisions, count, &list);
}

static inline void write_crossing(const list_t *list, size_t index, double time, psi_phase_t phase)
{
    double *record = append(list, index, 4);
    record[0] = time - list->survey->epoch;
    record[1] = psi_dot(list->line.direction, psi_subtract(phase.position, list->line.origin));
    record[2] = psi_dot(list->line.direction, phase.velocity);
    record[3] = psi_cross(list->line.direction, phase.velocity);
}

/* The tracer is on the line. */
static void list_crossing(const list_t *list, const psi_leg_t *leg)
{
    const psi_tracer_t *tracer = leg->tracer;
    double row[4];
    psi_particle_state(&list->survey->table, &tracer->particle, tracer->flown, row);
    write_crossing(list, leg->index, tracer->particle.time + tracer->flown,
                   (psi_phase_t){{row[0], row[1]}, {row[2], row[3]}});
}

static uint32_t watch_straight_flights(const void *context, const psi_flights_t *flights)
{
    const list_t *list = context;
    double times[PSI_MOST_LANES];
    uint32_t unclear, lanes = psi_cross_straight_flights(&list->survey->table, &list->line, flights,
                                                         times, &unclear);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        psi_point_t velocity = psi_point_in_lane(&flights->velocity, lane);
        psi_point_t position =
            psi_along(psi_point_in_lane(&flights->position, lane), times[lane], velocity);
        write_crossing(list, flights->owners[lane], flights->start_time[lane] + times[lane],
                       (psi_phase_t){position, velocity});
    }
    return unclear;
}

static ps_status_t watch_flight(const void *context, const psi_leg_t *leg, psi_time_slice_t *slice)
{
    const list_t *list = context;
    psi_tracer_t *tracer = leg->tracer;
    psi_crossings_t crossings =
        psi_find_crossings(&list->survey->table, &list->line, &tracer->particle, leg->hit);
    while (!slice->over && room(list, leg->index) > 0) {
        double flown = psi_next_crossing(&crossings, tracer->flown);
        if (flown > leg->flown)
            break;
        if (!(flown > tracer->flown))
            return psi_fail(
                PS_ELIMIT,
                "particle %zu completes a circle in %g, which is too short to resolve at time %g",
                leg->index, crossings.period, flown);
        tracer->flown = flown;
        tracer->now = psi_max(tracer->now, psi_min(tracer->particle.time + flown, leg->now));
        list_crossing(list, leg);
        psi_slice_spend(slice, 1);
    }
    return PS_OK;
}

static void watch_collision(const void *context, const psi_leg_t *leg)
{
    const list_t *list = context;
    if (psi_collision_crosses(&list->survey->table, &list->line, &leg->tracer->particle, leg->hit))
        list_crossing(list, leg);
}

static ps_status_t read_line(const double values[4], psi_line_t *line)
{
    PSI_TRY(psi_check_coordinate("the line's x", values[0]));
    PSI_TRY(psi_check_coordinate("the line's y", values[1]));
    psi_point_t direction = {values[2], values[3]};
    PSI_TRY(psi_check_length("the length of the line's direction", psi_norm(direction)));
    *line = (psi_line_t){{values[0], values[1]}, psi_unit(direction)};
    return PS_OK;
}

ps_status_t ps_survey_list_crossings(ps_survey_t *survey, double duration, const double line[4],
                                     size_t count, size_t depth, double *records, size_t *filled)
{
    PSI_ENTER(survey);
    PSI_REQUIRE_POINTER(line);
    PSI_REQUIRE_POINTER(records);
    PSI_REQUIRE_POINTER(filled);
    list_t list = {survey, depth, records, .filled = filled};
    PSI_TRY(psi_check_nonnegative("duration", duration));
    PSI_TRY(read_line(line, &list.line));
    PSI_TRY(check_list(&list, count));
    psi_observer_t observer = {watch_flight, watch_collision, NULL, room, &list};
    if (survey->table.force.flight == &psi_straight_flight && !survey->table.summary.is_periodic)
        observer.flights = watch_straight_flights;
    return fill_list(survey, duration, UINT64_MAX, &observer);
}
