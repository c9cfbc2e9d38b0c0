/* Histograms of positions and of collisions.  Counts are whole, so their order does not matter. */
#include "billiard/measure/survey_run.h"
#include "billiard/motion/straight.h"

static const uint64_t most_cells = UINT64_C(1) << 32;
static const double most_intervals = 0x1p44;

/* A flight with more samples is taken singly, where it can be broken off. */
static const double most_samples = 64;

typedef struct {
    const ps_survey_t *survey;
    size_t groups, rows, columns;
    uint64_t *counts;
    psi_box_t box;
    double interval;
} histogram_t;

static ps_status_t check_layout(const histogram_t *histogram)
{
    size_t groups = histogram->groups, rows = histogram->rows, columns = histogram->columns;
    if (groups == 0 || rows == 0 || columns == 0)
        return psi_fail(PS_EINVAL,
                        "groups, rows and columns are %zu, %zu and %zu; each must be at least 1",
                        groups, rows, columns);
    if ((double)groups * (double)rows * (double)columns > (double)most_cells)
        return psi_fail(PS_ELIMIT, "%zu groups of %zu by %zu cells are beyond the limit of 2^32",
                        groups, rows, columns);
    return PS_OK;
}

/* The far edge belongs to the last cell. */
static size_t cell_of(double value, double low, double high, size_t cells)
{
    double last = (double)(int64_t)(cells - 1);
    return (size_t)(int64_t)psi_min((value - low) / (high - low) * (last + 1), last);
}

/* Add a point for each of some lanes.  Counting them after all cells are known lets the processor
 * overlap the divisions. */
static void add_points(const histogram_t *histogram, uint32_t lanes, const size_t *owners,
                       const psi_lane_points_t *points)
{
    psi_box_t box = histogram->box;
    size_t cells[PSI_MOST_LANES], count = 0;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        psi_point_t point = psi_point_in_lane(points, lane);
        if (!psi_box_holds(box, point))
            continue;
        size_t row = cell_of(point.y, box.low.y, box.high.y, histogram->rows);
        size_t column = cell_of(point.x, box.low.x, box.high.x, histogram->columns);
        size_t layer = histogram->groups > 1 ? owners[lane] % histogram->groups : 0;
        cells[count++] = (layer * histogram->rows + row) * histogram->columns + column;
    }
    for (size_t i = 0; i < count; i++) {
        if (histogram->survey->pool)
            __atomic_fetch_add(&histogram->counts[cells[i]], 1, __ATOMIC_RELAXED);
        else
            histogram->counts[cells[i]]++;
    }
}

static uint32_t add_collisions(const void *context, const psi_flights_t *flights)
{
    const histogram_t *histogram = context;
    psi_lane_points_t places;
    psi_measure_birkhoff(&histogram->survey->rulers, flights, &places);
    add_points(histogram, flights->lanes, flights->owners, &places);
    return 0;
}

ps_status_t ps_survey_count_collisions(ps_survey_t *survey, double duration, uint64_t collisions,
                                       size_t groups, size_t rows, size_t columns, uint64_t *counts)
{
    PSI_ENTER(survey);
    PSI_REQUIRE_POINTER(counts);
    psi_box_t box = {{0, -1}, {survey->table.summary.perimeter, 1}};
    histogram_t histogram = {survey, groups, rows, columns, counts, box, 0};
    PSI_TRY(check_layout(&histogram));
    PSI_TRY(psi_survey_prepare_birkhoff(survey));
    psi_observer_t observer = {.flights = add_collisions, .context = &histogram};
    return psi_survey_run(survey, duration, collisions, &observer);
}

static double sample_time(const histogram_t *histogram, double number)
{
    return histogram->survey->epoch + number * histogram->interval;
}

/* The quotient is within one of the answer, since the number of intervals is limited. */
static double first_sample_after(const histogram_t *histogram, double time)
{
    double number = (double)(int64_t)((time - histogram->survey->epoch) / histogram->interval);
    while (sample_time(histogram, number) <= time)
        number++;
    return number;
}

/* In a periodic table it is folded into the parallelogram about the centre of cell (0, 0). */
static inline psi_point_t position_at(const psi_table_t *table, psi_phase_t start, double flown)
{
    psi_point_t position = table->force.flight == &psi_straight_flight
                               ? psi_along(start.position, flown, start.velocity)
                               : table->force.flight->move(&table->force, start, flown).position;
    if (!table->summary.is_periodic)
        return position;
    psi_point_t exact = psi_lattice_coordinates(&table->summary.lattice, position);
    psi_point_t cell = {rint(exact.x), rint(exact.y)};
    return psi_subtract(position, psi_lattice_shift(&table->summary.lattice, cell));
}

static ps_status_t add_positions(const void *context, const psi_leg_t *leg, psi_time_slice_t *slice)
{
    const histogram_t *histogram = context;
    psi_tracer_t *tracer = leg->tracer;
    psi_phase_t start = {tracer->particle.position, tracer->particle.velocity};
    double number = first_sample_after(histogram, tracer->now);
    while (!slice->over) {
        double time = sample_time(histogram, number++);
        if (time > leg->now)
            break;
        tracer->now = time;
        tracer->flown = psi_min(time - tracer->particle.time, leg->flown);
        psi_lane_points_t points;
        psi_set_lane(&points, 0, position_at(&histogram->survey->table, start, tracer->flown));
        add_points(histogram, 1, &leg->index, &points);
        psi_slice_spend(slice, 1);
    }
    return PS_OK;
}

/* It takes one sample from each flight in rounds. */
static uint32_t add_positions_of_flights(const void *context, const psi_flights_t *flights)
{
    const histogram_t *histogram = context;
    double numbers[PSI_MOST_LANES];
    uint32_t due = 0, left = 0;
    for (uint32_t lanes = flights->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        double number = numbers[lane] = first_sample_after(histogram, flights->start_time[lane]);
        due |= (uint32_t)(sample_time(histogram, number) <= flights->time[lane]) << lane;
        left |= (uint32_t)(sample_time(histogram, number + most_samples) <= flights->time[lane])
                << lane;
    }
    for (uint32_t again = due & ~left; (due = again);) {
        psi_lane_points_t points;
        for (uint32_t lanes = due; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            psi_phase_t start = {psi_point_in_lane(&flights->position, lane),
                                 psi_point_in_lane(&flights->velocity, lane)};
            double flown = sample_time(histogram, numbers[lane]++) - flights->start_time[lane];
            psi_set_lane(&points, lane,
                         position_at(&histogram->survey->table, start,
                                     psi_min(flown, flights->duration[lane])));
            again ^= (uint32_t)(sample_time(histogram, numbers[lane]) > flights->time[lane])
                     << lane;
        }
        add_points(histogram, due, flights->owners, &points);
    }
    return left;
}

ps_status_t ps_survey_count_positions(ps_survey_t *survey, double duration, double interval,
                                      const double bounds[4], size_t groups, size_t rows,
                                      size_t columns, uint64_t *counts)
{
    PSI_ENTER(survey);
    PSI_REQUIRE_POINTER(bounds);
    PSI_REQUIRE_POINTER(counts);
    histogram_t histogram = {survey, groups, rows, columns, counts, .interval = interval};
    PSI_TRY(check_layout(&histogram));
    PSI_TRY(psi_read_bounds(bounds, &histogram.box));
    PSI_TRY(psi_check_nonnegative("duration", duration));
    PSI_TRY(psi_check_positive("interval", interval));
    if (!((fabs(survey->epoch) + duration) / interval <= most_intervals))
        return psi_fail(PS_ELIMIT, "the interval %g is below 2^-44 of the time, %g", interval,
                        fabs(survey->epoch) + duration);
    psi_observer_t observer = {
        .flight = add_positions, .flights = add_positions_of_flights, .context = &histogram};
    return psi_survey_run(survey, duration, UINT64_MAX, &observer);
}
