/* A stop can come when some particles are done and others have not begun.  None can be flown
 * backwards, so the clock goes forward and the others catch up later.  To keep that work small, a
 * run that can be interrupted goes in intervals of time.  They never change the bits. */
#include "billiard/run/advance.h"
#include "billiard/fast/kernel_data.h"

#include "billiard/motion/next_hit.h"
#include "core/parallel_for.h"

static const double most_flights = 0x1p44;

/* In mean free paths.  A particle takes some tens of collisions' time to enter a kernel. */
static const double fast_interval = 2048, slow_interval = 32;

/* A lone particle makes this many collisions at most between two looks at the clock. */
enum {
    COLLISIONS_AT_ONCE = 1024
};

static ps_status_t take_collision(void *context, size_t index, const psi_hit_t *found,
                                  psi_time_slice_t *slice, bool *goes_on)
{
    (void)slice;
    ps_billiard_t *billiard = context;
    psi_particle_t *particle = &billiard->particles[index];
    psi_hit_t hit;
    if (!found) {
        PSI_TRY(psi_find_irregular_hit(&billiard->table, particle, billiard->time, &hit));
        found = &hit;
    }
    *goes_on = psi_hit_is_due(particle, found, billiard->time);
    return *goes_on ? psi_collide(&billiard->table, particle, index, found) : PS_OK;
}

static ps_status_t fly_alone(ps_billiard_t *billiard, size_t index, psi_time_slice_t *slice,
                             bool *goes_on)
{
    const psi_table_t *table = &billiard->table;
    psi_particle_t *particle = &billiard->particles[index];
    psi_rows_t rows = {0};
    psi_hit_t hit;
    if (table->is_fast)
        table->fast->kernels->trace(table, particle, billiard->time, COLLISIONS_AT_ONCE, &rows);
    PSI_TRY(psi_find_hit(table, particle, billiard->time, &hit));
    PSI_TRY(take_collision(billiard, index, &hit, slice, goes_on));
    psi_slice_spend(slice, slice->step_cost + (long)rows.count);
    return PS_OK;
}

static ps_status_t fly_block(void *context, psi_block_t *block, psi_time_slice_t *slice)
{
    ps_billiard_t *billiard = context;
    const psi_table_t *table = &billiard->table;
    if (table->is_fast && block->end - block->first > 1) {
        psi_job_t job = {table, billiard->particles, .until = billiard->time,
                         .step = take_collision, .context = billiard};
        return table->fast->kernels->fly(&job, &block->first, block->end, slice);
    }
    while (block->first < block->end && !slice->over) {
        bool goes_on = billiard->particles[block->first].fate == PS_FLYING;
        if (goes_on)
            PSI_TRY(fly_alone(billiard, block->first, slice, &goes_on));
        block->first += !goes_on;
    }
    return PS_OK;
}

/* `from` and `to` are for the progress report. */
static ps_status_t fly_to_clock(ps_billiard_t *billiard, double from, double to, size_t *slices)
{
    psi_parallel_for_t loop = {.pool = billiard->pool,
                               .progress = &billiard->progress,
                               .from = from,
                               .to = to,
                               .step_cost = psi_collision_cost(&billiard->table),
                               .count = billiard->count,
                               .least_block = billiard->table.is_fast ? PSI_MOST_LANES : 1,
                               .work = fly_block,
                               .context = billiard};
    ps_status_t status = psi_parallel_for(&loop);
    billiard->lagging = loop.done < loop.count;
    *slices = loop.slices;
    return status;
}

ps_status_t psi_billiard_catch_up(ps_billiard_t *billiard)
{
    size_t slices;
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    return billiard->lagging ? fly_to_clock(billiard, 0, 1, &slices) : PS_OK;
}

static double mean_path(const psi_shape_summary_t *shape)
{
    return psi_max(PSI_PI * shape->area / shape->perimeter, shape->size * 0x1p-20);
}

/* Falling through the table adds at most sqrt(2 g h) to a speed. */
static double top_speed(const psi_table_t *table, double speed)
{
    return speed + sqrt(3 * psi_norm(table->force.gravity) * table->summary.size);
}

ps_status_t psi_check_clock(const psi_table_t *table, double speed, double time)
{
    double limit =
        psi_min(most_flights * mean_path(&table->summary) / top_speed(table, speed), 1e100);
    if (!(fabs(time) <= limit))
        return psi_fail(
            PS_ELIMIT,
            "the time %g is beyond %g, where double precision cannot resolve a single flight", time,
            limit);
    return PS_OK;
}

static double first_interval(const ps_billiard_t *billiard)
{
    const psi_table_t *table = &billiard->table;
    if (!billiard->progress.function && table->callbacks == 0)
        return INFINITY;
    double paths = table->is_fast && table->callbacks == 0 ? fast_interval : slow_interval;
    return paths * mean_path(&table->summary) / top_speed(table, billiard->fastest);
}

ps_status_t ps_billiard_advance(ps_billiard_t *billiard, double time)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_check_finite("time", time));
    double start = billiard->time, interval = first_interval(billiard), done = 0;
    if (time < start)
        return psi_fail(PS_EINVAL, "the time %.17g is in the past: the clock is at %.17g", time,
                        start);
    PSI_TRY(psi_check_clock(&billiard->table, billiard->fastest, time));
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    do {
        if (!billiard->lagging)
            billiard->time = psi_min(billiard->time + interval, time);
        double share = billiard->time < time ? (billiard->time - start) / (time - start) : 1;
        size_t slices;
        PSI_TRY(fly_to_clock(billiard, done, psi_min(share, billiard->time < time ? 0.999999 : 1),
                             &slices));
        done = share;
        interval *= slices > 1 ? 1 : 4;
    } while (billiard->time < time);
    return PS_OK;
}

double ps_billiard_time(const ps_billiard_t *billiard)
{
    return billiard ? billiard->time : NAN;
}

ps_status_t ps_billiard_set_time(ps_billiard_t *billiard, double time)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_check_finite("time", time));
    PSI_TRY(psi_check_clock(&billiard->table, billiard->fastest, time));
    PSI_TRY(psi_billiard_catch_up(billiard));
    for (size_t i = 0; i < billiard->count; i++) {
        psi_particle_t *particle = &billiard->particles[i];
        psi_particle_move(&billiard->table, particle, billiard->time);
        particle->time = time + (particle->time - billiard->time);
    }
    billiard->time = time;
    return PS_OK;
}
