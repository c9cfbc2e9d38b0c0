/* Histograms of positions and of collisions.  Counts are whole, so their order does not matter. */
#include "billiard/measure/survey_run.h"

static const uint64_t most_cells = UINT64_C(1) << 32;
static const double most_intervals = 0x1p44;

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
    size_t cell = (size_t)((value - low) / (high - low) * (double)cells);
    return cell < cells ? cell : cells - 1;
}

static void add_point(const histogram_t *histogram, size_t index, psi_point_t point)
{
    psi_box_t box = histogram->box;
    if (!psi_box_holds(box, point))
        return;
    size_t row = cell_of(point.y, box.low.y, box.high.y, histogram->rows);
    size_t column = cell_of(point.x, box.low.x, box.high.x, histogram->columns);
    size_t layer = index % histogram->groups;
    uint64_t *count =
        &histogram->counts[(layer * histogram->rows + row) * histogram->columns + column];
    if (histogram->survey->pool)
        __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    else
        ++*count;
}

static void add_collision(const void *context, const psi_impact_t *impact)
{
    const histogram_t *histogram = context;
    psi_birkhoff_t place = psi_survey_birkhoff(histogram->survey, impact);
    add_point(histogram, impact->index, (psi_point_t){place.s, place.p});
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
    psi_observer_t observer = {.impact = add_collision, .context = &histogram};
    return psi_survey_run(survey, duration, collisions, &observer);
}

static double sample_time(const histogram_t *histogram, double number)
{
    return histogram->survey->epoch + number * histogram->interval;
}

/* The quotient is within one of the answer, since the number of intervals is limited. */
static uint64_t first_sample_after(const histogram_t *histogram, double time)
{
    uint64_t number = (uint64_t)((time - histogram->survey->epoch) / histogram->interval);
    while (sample_time(histogram, (double)number) <= time)
        number++;
    return number;
}

/* In a periodic table it is folded into the parallelogram about the disc of cell (0, 0). */
static psi_point_t position_at(const psi_table_t *table, psi_particle_t particle, double flown)
{
    double row[4];
    particle.cell = (psi_point_t){0, 0};
    psi_particle_state(table, &particle, flown, row);
    psi_point_t position = {row[0], row[1]};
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
    for (uint64_t number = first_sample_after(histogram, tracer->now); !slice->over; number++) {
        double time = sample_time(histogram, (double)number);
        if (time > leg->now)
            break;
        tracer->now = time;
        tracer->flown = psi_min(time - tracer->particle.time, leg->flown);
        add_point(histogram, leg->index,
                  position_at(&histogram->survey->table, tracer->particle, tracer->flown));
        psi_slice_spend(slice, 1);
    }
    return PS_OK;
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
    psi_observer_t observer = {.flight = add_positions, .context = &histogram};
    return psi_survey_run(survey, duration, UINT64_MAX, &observer);
}
