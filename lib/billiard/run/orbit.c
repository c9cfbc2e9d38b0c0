/* Single orbits, apart from the ensemble. */
#include "billiard/fast/kernel_data.h"
#include "billiard/motion/next_hit.h"
#include "billiard/run/advance.h"
#include "billiard/walls/law.h"
#include "core/minmax.h"

#include <string.h>

static const uint64_t most_rows = UINT64_C(1) << 40;

/* The kernel lists this many rows at most between two looks at the clock. */
enum {
    ROWS_AT_ONCE = 1024
};

/* Start a new orbit, or check that there is one of this kind to go on with. */
static ps_status_t open_orbit(ps_billiard_t *billiard, const double *start, double interval,
                              size_t capacity)
{
    psi_orbit_t *orbit = &billiard->orbit;
    if (capacity == 0)
        return psi_fail(PS_EINVAL, "capacity is 0, which leaves no room for a row");
    PSI_TRY(psi_check_limit("capacity", capacity, most_rows));
    if (!start && !(orbit->started && orbit->interval == interval))
        return psi_fail(PS_EINVAL, "start is NULL, but there is no such orbit to continue");
    psi_orbit_t opened = *orbit;
    if (start) {
        opened = (psi_orbit_t){.started = true, .interval = interval};
        PSI_TRY(psi_particle_start(&billiard->table, start, 0, &opened.particle));
    }
    PSI_TRY(psi_check_clock(&billiard->table, psi_norm(opened.particle.velocity),
                            (double)(opened.frames + capacity - 1) * interval));
    *orbit = opened;
    return PS_OK;
}

/* Report when a time slice is over, and begin the next. */
static ps_status_t pace(ps_billiard_t *billiard, psi_time_slice_t *slice, long cost,
                        double fraction)
{
    if (!psi_slice_spend(slice, cost))
        return PS_OK;
    *slice = psi_slice_begin(slice->step_cost);
    return psi_progress_report(&billiard->progress, fraction);
}

static void add_row(const psi_table_t *table, const psi_particle_t *particle, const psi_hit_t *hit,
                    psi_rows_t *rows)
{
    static const uint8_t fate_flags[] = {0, PS_COLLISION_ABSORBED, PS_COLLISION_STUCK,
                                         PS_COLLISION_LOST, PS_COLLISION_ESCAPED};
    double *row = rows->values + 5 * rows->count;
    row[0] = particle->time;
    psi_particle_state(table, particle, 0, row + 1);
    if (rows->walls)
        rows->walls[rows->count] = hit->site.wall;
    bool on_wall = hit->site.wall != PS_NO_WALL;
    bool passed = on_wall && table->rules[hit->site.wall].law->transmits && !hit->corner &&
                  particle->fate != PS_ABSORBED && psi_points_into_wall(particle->velocity, hit);
    if (rows->flags)
        rows->flags[rows->count] = fate_flags[particle->fate] |
                                   (hit->corner ? PS_COLLISION_CORNER : 0) |
                                   (passed ? PS_COLLISION_TRANSMITTED : 0);
    if (rows->normals) {
        rows->normals[2 * rows->count] = on_wall ? hit->site.normal.x : NAN;
        rows->normals[2 * rows->count + 1] = on_wall ? hit->site.normal.y : NAN;
    }
    rows->count++;
}

static ps_status_t list_collisions(ps_billiard_t *billiard, double duration, size_t capacity,
                                   psi_rows_t *rows)
{
    const psi_table_t *table = &billiard->table;
    psi_particle_t *particle = &billiard->orbit.particle;
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    psi_time_slice_t slice = psi_slice_begin(psi_collision_cost(table));
    while (particle->fate == PS_FLYING) {
        size_t before = rows->count, room = capacity - before;
        if (table->is_fast)
            table->fast->kernels->trace(table, particle, duration, psi_min_size(room, ROWS_AT_ONCE),
                                        rows);
        if (rows->count == capacity)
            return PS_FULL;
        psi_hit_t hit;
        PSI_TRY(psi_find_hit(table, particle, duration, &hit));
        if (!psi_hit_is_due(particle, &hit, duration))
            break;
        PSI_TRY(psi_collide(table, particle, 0, &hit));
        add_row(table, particle, &hit, rows);
        double fraction =
            psi_max(particle->time / duration, (double)rows->count / (double)capacity);
        PSI_TRY(pace(billiard, &slice, slice.step_cost + (long)(rows->count - before), fraction));
    }
    return PS_OK;
}

ps_status_t ps_billiard_trace(ps_billiard_t *billiard, const double *start, double duration,
                              size_t capacity, double *rows, int64_t *walls, uint8_t *flags,
                              size_t *count)
{
    return ps_billiard_trace_detailed(billiard, start, duration, capacity, rows, walls, flags, NULL,
                                      count);
}

ps_status_t ps_billiard_trace_detailed(ps_billiard_t *billiard, const double *start,
                                       double duration, size_t capacity, double *rows,
                                       int64_t *walls, uint8_t *flags, double *normals,
                                       size_t *count)
{
    PSI_REQUIRE_POINTER(count);
    *count = 0;
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(rows);
    if (!(duration >= 0))
        return psi_fail(PS_EINVAL, "duration is %g, but must not be negative", duration);
    PSI_TRY(open_orbit(billiard, start, 0, capacity));
    psi_rows_t list = {rows, walls, flags, normals, 0};
    if (start) {
        double given[4];
        memcpy(given, start, sizeof given); /* folding into a cell and back would round it */
        add_row(&billiard->table, &billiard->orbit.particle, &(psi_hit_t){.site.wall = PS_NO_WALL},
                &list);
        memcpy(rows + 1, given, sizeof given);
    }
    ps_status_t status = list_collisions(billiard, duration, capacity, &list);
    *count = list.count;
    return status;
}

/* A flight is sought once, however many frames fall within it. */
static ps_status_t list_frames(ps_billiard_t *billiard, size_t capacity, double *frames,
                               size_t *count)
{
    const psi_table_t *table = &billiard->table;
    psi_orbit_t *orbit = &billiard->orbit;
    psi_particle_t *particle = &orbit->particle;
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    double last = (double)(orbit->frames + capacity - 1) * orbit->interval;
    psi_time_slice_t slice = psi_slice_begin(psi_collision_cost(table));
    while (*count < capacity) {
        psi_hit_t hit = {.duration = INFINITY};
        if (particle->fate == PS_FLYING)
            PSI_TRY(psi_find_hit(table, particle, last, &hit));
        for (; *count < capacity; ++*count, orbit->frames++) {
            double time = (double)orbit->frames * orbit->interval;
            PSI_TRY(pace(billiard, &slice, 1, (double)*count / (double)capacity));
            if (psi_hit_is_due(particle, &hit, time)) {
                PSI_TRY(psi_collide(table, particle, 0, &hit));
                slice.credit -= slice.step_cost;
                break;
            }
            psi_particle_state(table, particle, time - particle->time, frames + 4 * *count);
        }
    }
    return PS_OK;
}

ps_status_t ps_billiard_trace_frames(ps_billiard_t *billiard, const double *start, double interval,
                                     size_t capacity, double *frames, size_t *count)
{
    PSI_REQUIRE_POINTER(count);
    *count = 0;
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(frames);
    PSI_TRY(psi_check_positive("interval", interval));
    PSI_TRY(open_orbit(billiard, start, interval, capacity));
    return list_frames(billiard, capacity, frames, count);
}

ps_status_t ps_billiard_get_orbit_fate(const ps_billiard_t *billiard, ps_fate_t *fate, double *time)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(fate);
    PSI_REQUIRE_POINTER(time);
    if (!billiard->orbit.started)
        return psi_fail(PS_EINVAL, "no orbit has been traced");
    *fate = billiard->orbit.particle.fate;
    *time = *fate == PS_FLYING ? INFINITY : billiard->orbit.particle.time;
    return PS_OK;
}

ps_status_t ps_billiard_next_collision(ps_billiard_t *billiard, const double particle[4],
                                       double *time, double point[2], double normal[2],
                                       int64_t *wall, int *corner)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(particle);
    PSI_REQUIRE_POINTER(time);
    PSI_REQUIRE_POINTER(point);
    PSI_REQUIRE_POINTER(normal);
    PSI_REQUIRE_POINTER(wall);
    PSI_REQUIRE_POINTER(corner);
    PSI_WATCH(&billiard->progress, PSI_ALL_OR_NOTHING);
    const psi_table_t *table = &billiard->table;
    psi_particle_t ray;
    psi_hit_t hit;
    PSI_TRY(psi_particle_start(table, particle, 0, &ray));
    PSI_TRY(psi_find_hit(table, &ray, INFINITY, &hit));
    if (hit.lost)
        return psi_fail(PS_ECONVERGE, "the flight could not be followed to its next collision");
    psi_point_t where =
        psi_add(hit.site.point, psi_lattice_shift(&table->summary.lattice, hit.cell));
    if (hit.duration == INFINITY)
        where = hit.site.normal = (psi_point_t){NAN, NAN};
    *time = hit.duration;
    memcpy(point, (double[]){where.x, where.y}, 2 * sizeof *point);
    memcpy(normal, (double[]){hit.site.normal.x, hit.site.normal.y}, 2 * sizeof *normal);
    *wall = hit.site.wall;
    *corner = hit.corner != NULL;
    return PS_OK;
}
