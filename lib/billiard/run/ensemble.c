#include "billiard/run/ensemble.h"

#include "billiard/run/advance.h"
#include "core/memory.h"
#include "core/parallel_for.h"
#include "shape/query/contains.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TRIES = 1 << 22
};

typedef struct {
    const ps_billiard_t *billiard;
    psi_start_fn start;
    const void *context;
    psi_particle_t *particles;
    double fastest;
} starts_t;

static ps_status_t start_block(void *context, psi_block_t *block, psi_time_slice_t *slice)
{
    const starts_t *starts = context;
    const psi_table_t *table = &starts->billiard->table;
    for (; block->first < block->end && !slice->over; block->first++) {
        double row[4];
        ps_status_t status = starts->start(table, starts->context, block->first, row);
        if (status == PS_OK)
            status = psi_particle_start(table, row, starts->billiard->time,
                                        &starts->particles[block->first]);
        if (status != PS_OK)
            return psi_fail(status, "particle %zu: %s", block->first, ps_last_error());
        psi_slice_spend(slice, slice->step_cost);
    }
    return PS_OK;
}

/* The caller frees nursery->particles in any case. */
static ps_status_t make_particles(ps_billiard_t *billiard, size_t count, starts_t *starts)
{
    PSI_TRY(psi_check_limit("the number of particles", count, PSI_MAX_PARTICLES));
    starts->particles = psi_allocate(count, sizeof *starts->particles);
    if (!starts->particles)
        return PS_ENOMEM;
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    psi_parallel_for_t loop = {.pool = billiard->pool,
                               .progress = &billiard->progress,
                               .to = 1,
                               .count = count,
                               .step_cost = psi_collision_cost(&billiard->table),
                               .least_block = 64,
                               .work = start_block,
                               .context = starts};
    PSI_TRY(psi_parallel_for(&loop));
    for (size_t i = 0; i < count; i++)
        starts->fastest = psi_max(starts->fastest, psi_norm(starts->particles[i].velocity));
    return psi_check_clock(&billiard->table, starts->fastest, billiard->time);
}

ps_status_t psi_billiard_populate(ps_billiard_t *billiard, size_t count, psi_start_fn start,
                                  const void *context)
{
    starts_t starts = {billiard, start, context, NULL, 0};
    ps_status_t status = make_particles(billiard, count, &starts);
    free(status == PS_OK ? billiard->particles : starts.particles);
    if (status != PS_OK)
        return status;
    billiard->particles = starts.particles;
    billiard->count = count;
    billiard->fastest = starts.fastest;
    billiard->lagging = false;
    return PS_OK;
}

static ps_status_t copy_row(const psi_table_t *table, const void *rows, size_t index, double row[4])
{
    (void)table;
    memcpy(row, (const double *)rows + 4 * index, 4 * sizeof *row);
    return PS_OK;
}

ps_status_t ps_billiard_set_particles(ps_billiard_t *billiard, size_t count,
                                      const double *particles)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(particles);
    return psi_billiard_populate(billiard, count, copy_row, particles);
}

/* A point of the bounds, or of the cell, from one in the unit square. */
static psi_point_t spread(const psi_shape_summary_t *shape, psi_point_t unit)
{
    if (shape->is_periodic)
        return psi_add(
            shape->lattice.origin,
            psi_lattice_shift(&shape->lattice, psi_subtract(unit, (psi_point_t){0.5, 0.5})));
    psi_point_t sides = psi_subtract(shape->bounds.high, shape->bounds.low);
    return psi_add(shape->bounds.low, (psi_point_t){unit.x * sides.x, unit.y * sides.y});
}

static ps_status_t draw_start(const psi_table_t *table, const void *speed, size_t index,
                              double row[4])
{
    psi_point_t direction = psi_direction_of_turns(psi_start_draw(table, index, 0));
    row[2] = *(const double *)speed * direction.x;
    row[3] = *(const double *)speed * direction.y;
    for (uint64_t attempt = 0; attempt < MOST_TRIES; attempt++) {
        psi_point_t point =
            spread(&table->summary, (psi_point_t){psi_start_draw(table, index, 2 * attempt + 1),
                                                  psi_start_draw(table, index, 2 * attempt + 2)});
        bool inside;
        PSI_TRY(psi_shape_holds(table->shape, point, PSI_BOUNDARY_EITHER, &inside));
        row[0] = point.x;
        row[1] = point.y;
        if (inside)
            return PS_OK;
        PSI_TRY(psi_poll_round(attempt));
    }
    return psi_fail(PS_ELIMIT,
                    "none of %d random points of the bounds was inside the table; it fills too "
                    "little of its bounding box",
                    MOST_TRIES);
}

ps_status_t ps_billiard_scatter(ps_billiard_t *billiard, size_t count, double speed)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_check_length("the speed", speed));
    return psi_billiard_populate(billiard, count, draw_start, &speed);
}

size_t ps_billiard_particle_count(const ps_billiard_t *billiard)
{
    return billiard ? billiard->count : 0;
}

static ps_status_t open_range(ps_billiard_t *billiard, size_t first, size_t count)
{
    if (first > billiard->count || count > billiard->count - first)
        return psi_fail(
            PS_EINVAL, "%zu particles starting at index %zu were requested, but there are only %zu",
            count, first, billiard->count);
    return psi_billiard_catch_up(billiard);
}

ps_status_t ps_billiard_set_range(ps_billiard_t *billiard, size_t first, size_t count,
                                  const double *particles)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(particles);
    PSI_TRY(open_range(billiard, first, count));
    starts_t starts = {billiard, copy_row, particles, NULL, billiard->fastest};
    ps_status_t status = make_particles(billiard, count, &starts);
    for (size_t i = 0; status == PS_OK && i < count; i++) {
        starts.particles[i].collisions = billiard->particles[first + i].collisions;
        billiard->particles[first + i] = starts.particles[i];
        billiard->fastest = starts.fastest;
    }
    free(starts.particles);
    return status;
}

static ps_status_t read_range(ps_billiard_t *billiard, size_t first, size_t count,
                              double *particles)
{
    PSI_REQUIRE_POINTER(particles);
    PSI_TRY(open_range(billiard, first, count));
    for (size_t i = 0; i < count; i++) {
        const psi_particle_t *particle = &billiard->particles[first + i];
        psi_particle_state(&billiard->table, particle, billiard->time - particle->time,
                           particles + 4 * i);
    }
    return PS_OK;
}

ps_status_t ps_billiard_get_particles(ps_billiard_t *billiard, size_t capacity, double *particles)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_check_capacity("particles", capacity, billiard->count));
    return read_range(billiard, 0, billiard->count, particles);
}

ps_status_t ps_billiard_get_range(ps_billiard_t *billiard, size_t first, size_t count,
                                  double *particles)
{
    PSI_ENTER(billiard);
    return read_range(billiard, first, count, particles);
}

ps_status_t ps_billiard_get_collisions(ps_billiard_t *billiard, size_t first, size_t count,
                                       uint64_t *collisions)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(collisions);
    PSI_TRY(open_range(billiard, first, count));
    for (size_t i = 0; i < count; i++)
        collisions[i] = billiard->particles[first + i].collisions;
    return PS_OK;
}

ps_status_t ps_billiard_get_fates(ps_billiard_t *billiard, size_t first, size_t count,
                                  uint8_t *fates, double *times, int64_t *walls)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(fates);
    PSI_TRY(open_range(billiard, first, count));
    for (size_t i = 0; i < count; i++) {
        const psi_particle_t *particle = &billiard->particles[first + i];
        fates[i] = particle->fate;
        if (times)
            times[i] = particle->fate == PS_FLYING ? INFINITY : particle->time;
        if (walls)
            walls[i] = particle->wall;
    }
    return PS_OK;
}

ps_status_t ps_billiard_get_counter(ps_billiard_t *billiard, ps_billiard_counter_t counter,
                                    uint64_t *value)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(value);
    if ((unsigned)counter > PS_BILLIARD_ESCAPED)
        return psi_fail(PS_EINVAL, "there is no billiard counter %d", (int)counter);
    PSI_TRY(psi_billiard_catch_up(billiard));
    uint64_t sums[PS_BILLIARD_ESCAPED + 1] = {0};
    for (size_t i = 0; i < billiard->count; i++) {
        sums[PS_BILLIARD_COLLISIONS] += billiard->particles[i].collisions;
        sums[PS_BILLIARD_FLYING + billiard->particles[i].fate]++;
    }
    *value = sums[counter];
    return PS_OK;
}
