/* Many particles in flight at once.  When one leaves its lane, the next of the block takes it. */
#define PSI_IN_LANES

#include "billiard/kernels/disc_grid_kernel.h"
#include "billiard/kernels/lane_laws.h"
#include "billiard/kernels/lane_sums.h"
#include "billiard/kernels/wall_kernels.h"

typedef struct {
    _Alignas(64) state_t states[VECTORS];
    lanes_t times[VECTORS], cells[VECTORS][2];
    lanes_t last_steps[VECTORS]; /* `steps` when the owner has made all the collisions it may */
    sums_t sums[VECTORS];
    uint32_t active; /* a bit for each lane that holds a particle */
    uint64_t steps;
    size_t owners[PSI_MOST_LANES];
    uint64_t earlier[PSI_MOST_LANES]; /* the owner's collisions, less `steps` */
    psi_job_t job;
    size_t next, end;
    psi_time_slice_t *slice;
} packet_t;

PSI_INLINE psi_particle_t *particle_of(const packet_t *packet, size_t index)
{
    const psi_job_t *job = &packet->job;
    return job->tracers ? &job->tracers[index].particle : &job->particles[index];
}

/* Whether the particle has any more to do, and so was loaded. */
static bool load_lane(packet_t *packet, int lane, size_t owner)
{
    const psi_job_t *job = &packet->job;
    const psi_particle_t *particle = particle_of(packet, owner);
    uint64_t allowance = UINT64_MAX;
    if (job->tracers ? !job->allows(job->context, owner, &allowance) : particle->fate != PS_FLYING)
        return false;
    int i = lane / PSI_DOUBLE_LANES, j = lane % PSI_DOUBLE_LANES;
    packet->states[i].x[j] = particle->position.x;
    packet->states[i].y[j] = particle->position.y;
    packet->states[i].vx[j] = particle->velocity.x;
    packet->states[i].vy[j] = particle->velocity.y;
    packet->times[i][j] = particle->time;
    packet->cells[i][0][j] = particle->cell.x;
    packet->cells[i][1][j] = particle->cell.y;
    packet->last_steps[i][j] = (double)(int64_t)packet->steps + (double)allowance;
    if (job->tracers && allowance > 0)
        load_sums(&packet->sums[i], j, &job->tracers[owner]);
    packet->owners[lane] = owner;
    packet->earlier[lane] = particle->collisions - packet->steps;
    packet->active |= UINT32_C(1) << lane;
    return true;
}

static void load_next(packet_t *packet, int lane)
{
    packet->active &= ~(UINT32_C(1) << lane);
    while (packet->next < packet->end && !load_lane(packet, lane, packet->next++))
        continue;
}

static void unload_lanes(packet_t *packet, uint32_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), i = lane / PSI_DOUBLE_LANES, j = lane % PSI_DOUBLE_LANES;
        psi_particle_t *particle = particle_of(packet, packet->owners[lane]);
        if (particle->collisions == packet->earlier[lane] + packet->steps)
            continue;
        store_lane(&packet->states[i], j, particle);
        particle->time = packet->times[i][j];
        particle->cell = (psi_point_t){packet->cells[i][0][j], packet->cells[i][1][j]};
        particle->collisions = packet->earlier[lane] + packet->steps;
        particle->stalls = 0;
        if (packet->job.tracers)
            store_sums(&packet->sums[i], j, &packet->job.tracers[packet->owners[lane]]);
    }
}

/* The lanes whose step was void, and whose particles have left them. */
typedef struct {
    uint32_t lanes;
    uint32_t finished; /* of those, which have no more to do */
    uint32_t found;    /* which have an arrival, and its normal */
    const arrival_t *arrivals;
    const lanes_t (*normals)[2];
} waiting_t;

static ps_status_t step_lane(packet_t *packet, const waiting_t *waiting, int lane, bool *goes_on)
{
    const psi_job_t *job = &packet->job;
    size_t owner = packet->owners[lane];
    int i = lane / PSI_DOUBLE_LANES;
    bool found = waiting->found >> lane & 1;
    psi_hit_t hit;
    if (found)
        describe_hit(job->table->fast, &waiting->arrivals[i], waiting->normals[i],
                     lane % PSI_DOUBLE_LANES, particle_of(packet, owner)->cell, &hit);
    ps_status_t status =
        job->step(job->context, owner, found ? &hit : NULL, packet->slice, goes_on);
    if (!packet->slice->over)
        psi_slice_spend(packet->slice, packet->slice->step_cost);
    return status;
}

/* After a failure or the end of the time slice, the lanes only take their particles back. */
static ps_status_t step_waiting_lanes(packet_t *packet, const waiting_t *waiting)
{
    ps_status_t status = PS_OK;
    for (uint32_t lanes = waiting->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        bool stays = !(waiting->finished >> lane & 1);
        if (stays && status == PS_OK && !packet->slice->over) {
            status = step_lane(packet, waiting, lane, &stays);
            stays |= status != PS_OK;
        }
        if (!stays || !load_lane(packet, lane, packet->owners[lane]))
            load_next(packet, lane);
    }
    return status;
}

/* Straight flights of an ensemble between a few mirrors, which need no more than this. */
PSI_INLINE void step_between_mirrors(packet_t *packet, waiting_t *waiting)
{
    const psi_fast_plan_t *fast = packet->job.table->fast;
    _Alignas(64) search_t searches[VECTORS];
    int vectors = count_vectors(packet->active);
    search_walls(fast, (batch_t){vectors, packet->states, searches, false, false, fast->past_bits},
                 false);
    traverse_grid_in_lanes(&fast->grid, packet->active, packet->states, searches);
    for (int i = 0; i < vectors; i++) {
        state_t next;
        psi_mask_t regular = reflect(fast, &packet->states[i], &searches[i], false, &next);
        lanes_t time = packet->times[i] + searches[i].first.time;
        psi_mask_t due = time <= packet->job.until;
        int shift = i * PSI_DOUBLE_LANES;
        uint32_t held = ~psi_mask_bits(regular & due) & packet->active >> shift & ALL_LANES;
        if (__builtin_expect(held != 0, 0)) {
            waiting->lanes |= held << shift;
            waiting->finished |= psi_mask_bits(regular & ~due) << shift;
            unload_lanes(packet, held << shift);
        }
        packet->states[i] = next;
        packet->times[i] = time;
    }
}

/* The collisions of one step, before they are made. */
typedef struct {
    _Alignas(64) arrival_t arrivals[VECTORS];
    lanes_t normals[VECTORS][2];
    state_t next[VECTORS];
    bool has_normals;
    uint32_t regular, late;
    uint32_t moving; /* the lanes whose collisions can be made here */
} step_t;

PSI_INLINE void plan_collisions(const packet_t *packet, int i, step_t *step)
{
    const psi_job_t *job = &packet->job;
    const arrival_t *arrival = &step->arrivals[i];
    int shift = i * PSI_DOUBLE_LANES;
    unsigned regular = psi_mask_bits(arrival->regular) & packet->active >> shift;
    unsigned late = regular & ~psi_mask_bits(packet->times[i] + arrival->strike.time <= job->until);
    unsigned spent = psi_mask_bits(packet->last_steps[i] <= (double)(int64_t)packet->steps);
    unsigned moving = regular & ~late & ~spent;
    if (step->has_normals)
        unit_normal(arrival, step->normals[i]);
    step->next[i] = arrival->mirrored;
    if (job->table->hole_count > 0)
        moving &= ~lanes_in_holes(job->table, arrival, moving);
    if (job->table->other_laws > 0 && moving) {
        draws_t draws = {packet->owners + shift, packet->earlier + shift, packet->steps};
        moving = apply_laws(job->table, arrival, step->normals[i], draws, moving, &step->next[i]);
    }
    step->regular |= regular << shift;
    step->late |= late << shift;
    step->moving |= moving << shift;
}

PSI_INLINE void store_points(psi_lane_points_t *points, int first, lanes_t x, lanes_t y)
{
    psi_store(points->x + first, x);
    psi_store(points->y + first, y);
}

static uint32_t show_flights(const packet_t *packet, const step_t *step)
{
    psi_flights_t flights;
    flights.lanes = step->moving;
    flights.owners = packet->owners;
    for (int i = 0, vectors = count_vectors(step->moving); i < vectors; i++) {
        const state_t *start = &packet->states[i], *next = &step->next[i];
        int first = i * PSI_DOUBLE_LANES;
        psi_store(flights.start_time + first, packet->times[i]);
        psi_store(flights.time + first, packet->times[i] + step->arrivals[i].strike.time);
        psi_store(flights.duration + first, step->arrivals[i].strike.time);
        psi_store(flights.piece + first, step->arrivals[i].strike.piece);
        store_points(&flights.position, first, start->x, start->y);
        store_points(&flights.velocity, first, start->vx, start->vy);
        store_points(&flights.point, first, next->x, next->y);
        store_points(&flights.normal, first, step->normals[i][0], step->normals[i][1]);
        store_points(&flights.outgoing, first, next->vx, next->vy);
    }
    return packet->job.watch(packet->job.watcher, &flights);
}

PSI_INLINE void make_collisions(packet_t *packet, int i, step_t *step)
{
    const psi_job_t *job = &packet->job;
    const arrival_t *arrival = &step->arrivals[i];
    unsigned moving = step->moving >> i * PSI_DOUBLE_LANES & ALL_LANES;
    if (moving != ALL_LANES && !step->has_normals)
        unit_normal(arrival, step->normals[i]);
    if (!moving)
        return;
    if (job->tracers) {
        lanes_t elapsed = add_flight(&packet->states[i], arrival, &packet->sums[i]);
        if (job->tangents)
            move_tangent(job->table->fast, arrival, step->normals[i], elapsed, moving,
                         &packet->sums[i]);
    }
    if (job->table->summary.is_periodic) {
        packet->cells[i][0] += arrival->cell_x;
        packet->cells[i][1] += arrival->cell_y;
    }
    packet->states[i] = step->next[i];
    packet->times[i] += arrival->strike.time;
}

/* An idle lane copies the first active one, so that it never makes a search longer or slower. */
static void fill_idle_lanes(packet_t *packet)
{
    int first = __builtin_ctz(packet->active),
        lanes = count_vectors(packet->active) * PSI_DOUBLE_LANES;
    state_t model =
        spread_lane(&packet->states[first / PSI_DOUBLE_LANES], first % PSI_DOUBLE_LANES);
    for (int shift = 0; shift < lanes; shift += PSI_DOUBLE_LANES) {
        state_t *state = &packet->states[shift / PSI_DOUBLE_LANES];
        *state = select_state(mask_of(packet->active >> shift), state, &model);
    }
}

static ps_status_t fly_between_mirrors(packet_t *packet)
{
    while (packet->active && !packet->slice->over) {
        waiting_t waiting = {0};
        step_between_mirrors(packet, &waiting);
        packet->steps++;
        if (waiting.lanes)
            PSI_TRY(step_waiting_lanes(packet, &waiting));
        psi_slice_spend(packet->slice, 1);
    }
    return PS_OK;
}

/* Return the lanes that sit this step out.  None does so more than three times running. */
PSI_INLINE uint32_t search_lanes(packet_t *packet, search_fn *search, arrival_t *arrivals)
{
    const psi_job_t *job = &packet->job;
    if (search != PSI_KERNEL_TABLE(psi_search_exits) || job->tracers || packet->steps % 4 == 0) {
        search(job->table, packet->active, packet->states, arrivals);
        return 0;
    }
    uint32_t postponed = PSI_KERNEL_TABLE(psi_search_most_exits)(job->table, packet->active,
                                                                 packet->states, arrivals);
    for (int lane = 0; postponed && lane < PSI_MOST_LANES; lane++)
        packet->earlier[lane] -= postponed >> lane & 1;
    return postponed;
}

static ps_status_t fly_anywhere(packet_t *packet)
{
    const psi_job_t *job = &packet->job;
    search_fn *search = search_of(job->table);
    step_t step;
    step.has_normals = job->table->other_laws > 0 || job->tangents || job->watch;
    while (packet->active && !packet->slice->over) {
        int vectors = count_vectors(packet->active);
        if (packet->active != UINT32_MAX)
            fill_idle_lanes(packet);
        uint32_t postponed = search_lanes(packet, search, step.arrivals);
        step.regular = step.late = step.moving = 0;
        for (int i = 0; i < vectors; i++)
            plan_collisions(packet, i, &step);
        if (job->watch && step.moving)
            step.moving &= ~show_flights(packet, &step);
        waiting_t waiting = {packet->active & ~step.moving & ~postponed,
                             job->tracers ? 0 : step.late, step.regular, step.arrivals,
                             (const lanes_t(*)[2])step.normals};
        if (waiting.lanes)
            unload_lanes(packet, waiting.lanes);
        for (int i = 0; i < vectors; i++)
            make_collisions(packet, i, &step);
        packet->steps++;
        if (waiting.lanes)
            PSI_TRY(step_waiting_lanes(packet, &waiting));
        if (!packet->slice->over)
            psi_slice_spend(packet->slice, 8);
    }
    return PS_OK;
}

ps_status_t PSI_KERNEL_TABLE(psi_fly_packet)(const psi_job_t *job, size_t *first, size_t end,
                                             psi_time_slice_t *slice)
{
    packet_t packet = {.job = *job, .next = *first, .end = end, .slice = slice};
    for (int lane = 0; lane < PSI_MOST_LANES; lane++)
        load_next(&packet, lane);
    const psi_table_t *table = job->table;
    bool is_plain = search_of(table) == PSI_KERNEL_TABLE(psi_search_list) && !job->tracers &&
                    table->other_laws == 0 && table->hole_count == 0;
    ps_status_t status = is_plain ? fly_between_mirrors(&packet) : fly_anywhere(&packet);
    unload_lanes(&packet, packet.active);
    *first = packet.next;
    for (uint32_t lanes = packet.active; lanes; lanes &= lanes - 1)
        *first = psi_min_size(packet.owners[__builtin_ctz(lanes)], *first);
    return status;
}
