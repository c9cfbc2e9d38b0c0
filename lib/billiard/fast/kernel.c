/* The loops of the fast path.  All share one step, so a particle gets the same bits in any lane of
 * any instruction set. */
#include "billiard/fast/disc_grid_kernel.h"
#include "billiard/motion/next_hit.h"

enum {
    VECTORS = PSI_MOST_LANES / PSI_DOUBLE_LANES
};

PSI_INLINE state_t in_every_lane(const psi_particle_t *particle)
{
    return (state_t){psi_broadcast(particle->position.x), psi_broadcast(particle->position.y),
                     psi_broadcast(particle->velocity.x), psi_broadcast(particle->velocity.y)};
}

PSI_INLINE void store_lane(const state_t *state, int lane, psi_particle_t *particle)
{
    particle->position = (psi_point_t){state->x[lane], state->y[lane]};
    particle->velocity = (psi_point_t){state->vx[lane], state->vy[lane]};
}

static bool find_hit(const psi_fast_plan_t *fast, const psi_particle_t *particle, psi_hit_t *hit)
{
    state_t state = in_every_lane(particle), next;
    search_t search;
    search_alone(fast, &state, &search, false);
    if (fast->grid.columns > 0)
        traverse_grid(&fast->grid, &state, 0, &search);
    if (!(psi_mask_bits(reflect(fast, &state, &search, false, &next)) & 1))
        return false;
    psi_point_t normal = psi_unit((psi_point_t){search.first.nx[0], search.first.ny[0]});
    int32_t piece = (int32_t)search.first.piece[0];
    normal = psi_scale(-copysign(1, psi_dot(normal, particle->velocity)), normal);
    *hit = (psi_hit_t){.duration = search.first.time[0],
                       .site = {{next.x[0], next.y[0]},
                                psi_add(normal, (psi_point_t){0, 0}),
                                fast->wall_of_piece[piece],
                                piece,
                                PSI_NONE},
                       .incoming = particle->velocity,
                       .regular = true,
                       .mirrored = {next.vx[0], next.vy[0]}};
    return true;
}

PSI_INLINE void trace_rows(const psi_table_t *table, psi_particle_t *particle, double until,
                           size_t room, psi_rows_t *rows, bool has_grid, bool discs_in_box)
{
    const psi_fast_plan_t *fast = table->fast;
    psi_rows_t list = *rows;
    state_t state = in_every_lane(particle), next;
    double time = particle->time;
    for (size_t end = list.count + room; list.count < end; list.count++) {
        search_t search;
        search_alone(fast, &state, &search, discs_in_box);
        if (has_grid)
            traverse_grid(&fast->grid, &state, 0, &search);
        bool regular = psi_mask_bits(reflect(fast, &state, &search, discs_in_box, &next)) & 1;
        int32_t wall = regular ? fast->wall_of_piece[(int32_t)search.first.piece[0]] : 0;
        double later = time + search.first.time[0];
        if (!regular || !(later <= until) || !table->plain[wall])
            break;
        state = next;
        time = later;
        double *row = list.values + 5 * list.count;
        row[0] = time;
        row[1] = state.x[0];
        row[2] = state.y[0];
        row[3] = state.vx[0];
        row[4] = state.vy[0];
        if (list.walls)
            list.walls[list.count] = wall;
        if (list.flags)
            list.flags[list.count] = 0;
    }
    store_lane(&state, 0, particle);
    particle->time = time;
    particle->collisions += list.count - rows->count;
    particle->stalls = list.count > rows->count ? 0 : particle->stalls;
    rows->count = list.count;
}

static void trace(const psi_table_t *table, psi_particle_t *particle, double until, size_t room,
                  psi_rows_t *rows)
{
    if (table->fast->grid.columns > 0)
        trace_rows(table, particle, until, room, rows, true, false);
    else if (table->fast->discs_in_box)
        trace_rows(table, particle, until, room, rows, false, true);
    else
        trace_rows(table, particle, until, room, rows, false, false);
}

/* The particles in flight.  When one leaves its lane, the next of the block takes it. */
typedef struct {
    _Alignas(64) state_t states[VECTORS];
    lanes_t times[VECTORS];
    uint32_t active; /* a bit for each lane that holds a particle */
    int vectors;     /* up to the last of those */
    uint64_t steps;
    size_t owners[VECTORS * PSI_DOUBLE_LANES];
    uint64_t entered[VECTORS * PSI_DOUBLE_LANES]; /* `steps` when the owner came in */
    const psi_table_t *table;
    psi_particle_t *particles;
    size_t next, end;
    double until;
    psi_time_slice_t *slice;
} packet_t;

static void load_lane(packet_t *packet, int lane, size_t owner)
{
    const psi_particle_t *particle = &packet->particles[owner];
    int i = lane / PSI_DOUBLE_LANES, j = lane % PSI_DOUBLE_LANES;
    packet->states[i].x[j] = particle->position.x;
    packet->states[i].y[j] = particle->position.y;
    packet->states[i].vx[j] = particle->velocity.x;
    packet->states[i].vy[j] = particle->velocity.y;
    packet->times[i][j] = particle->time;
    packet->owners[lane] = owner;
    packet->entered[lane] = packet->steps;
    packet->active |= UINT32_C(1) << lane;
}

static void load_next(packet_t *packet, int lane)
{
    while (packet->next < packet->end && packet->particles[packet->next].fate != PS_FLYING)
        packet->next++;
    if (packet->next < packet->end)
        load_lane(packet, lane, packet->next++);
    else
        packet->active &= ~(UINT32_C(1) << lane);
}

PSI_INLINE void unload_lane(packet_t *packet, int lane)
{
    int i = lane / PSI_DOUBLE_LANES, j = lane % PSI_DOUBLE_LANES;
    psi_particle_t *particle = &packet->particles[packet->owners[lane]];
    store_lane(&packet->states[i], j, particle);
    particle->time = packet->times[i][j];
    particle->collisions += packet->steps - packet->entered[lane];
    particle->stalls = packet->steps > packet->entered[lane] ? 0 : particle->stalls;
}

/* Lanes whose step was void have either finished, or a collision that needs more care.  After a
 * failure or the end of the time slice they only take their particles back. */
static ps_status_t step_irregular_lanes(packet_t *packet, uint32_t lanes, uint32_t finished)
{
    ps_status_t status = PS_OK;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        size_t owner = packet->owners[lane];
        bool stays = !(finished >> lane & 1);
        if (stays && status == PS_OK && !packet->slice->over) {
            psi_particle_t *particle = &packet->particles[owner];
            status = psi_particle_step(packet->table, particle, owner, packet->until,
                                       &(psi_memo_t){0}, &stays);
            stays = status != PS_OK || (stays && particle->fate == PS_FLYING);
            psi_slice_spend(packet->slice, packet->slice->step_cost);
        }
        if (stays)
            load_lane(packet, lane, owner);
        else
            load_next(packet, lane);
    }
    return status;
}

PSI_INLINE unsigned plain_lanes(const psi_table_t *table, const search_t *search, unsigned regular)
{
    unsigned plain = 0;
    for (; regular; regular &= regular - 1) {
        int lane = __builtin_ctz(regular);
        plain |=
            (unsigned)table->plain[table->fast->wall_of_piece[(int32_t)search->first.piece[lane]]]
            << lane;
    }
    return plain;
}

PSI_INLINE void search_packet(const packet_t *packet, search_t *searches, bool with_pieces)
{
    const psi_fast_plan_t *fast = packet->table->fast;
    batch_t batch = {packet->vectors, packet->states, searches,
                     with_pieces,     false,          fast->past_bits};
    search_walls(fast, batch, false);
    for (uint32_t lanes = fast->grid.columns > 0 ? packet->active : 0; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), i = lane / PSI_DOUBLE_LANES;
        traverse_grid(&fast->grid, &packet->states[i], lane % PSI_DOUBLE_LANES, &searches[i]);
    }
}

/* Returns the lanes that could not move, whose particles have left them. */
PSI_INLINE unsigned move_vector(packet_t *packet, int i, const search_t *search, bool with_laws,
                                unsigned *finished)
{
    state_t next;
    psi_mask_t regular = reflect(packet->table->fast, &packet->states[i], search, false, &next);
    lanes_t time = packet->times[i] + search->first.time;
    psi_mask_t due = time <= packet->until;
    unsigned moved = psi_mask_bits(regular & due);
    if (with_laws)
        moved = plain_lanes(packet->table, search, moved);
    unsigned waiting =
        ~moved & packet->active >> i * PSI_DOUBLE_LANES & ((1U << PSI_DOUBLE_LANES) - 1);
    if (__builtin_expect(waiting != 0, 0)) {
        *finished |= psi_mask_bits(regular & ~due) << i * PSI_DOUBLE_LANES;
        for (unsigned lanes = waiting; lanes; lanes &= lanes - 1)
            unload_lane(packet, i * PSI_DOUBLE_LANES + __builtin_ctz(lanes));
    }
    packet->states[i] = next;
    packet->times[i] = time;
    return waiting;
}

PSI_INLINE ps_status_t fly_packet(packet_t *packet, bool with_laws)
{
    for (int lane = 0; lane < PSI_MOST_LANES; lane++)
        load_next(packet, lane);
    while (packet->active && !packet->slice->over) {
        _Alignas(64) search_t searches[VECTORS];
        uint32_t waiting = 0, finished = 0;
        packet->vectors = (31 - __builtin_clz(packet->active)) / PSI_DOUBLE_LANES + 1;
        search_packet(packet, searches, with_laws);
        for (int i = 0; i < packet->vectors; i++)
            waiting |= move_vector(packet, i, &searches[i], with_laws, &finished)
                       << i * PSI_DOUBLE_LANES;
        packet->steps++;
        if (waiting)
            PSI_TRY(step_irregular_lanes(packet, waiting, finished));
        psi_slice_spend(packet->slice, 1);
    }
    return PS_OK;
}

static ps_status_t advance(const psi_table_t *table, psi_particle_t *particles, size_t *first,
                           size_t end, double until, psi_time_slice_t *slice)
{
    packet_t packet = {.table = table,
                       .particles = particles,
                       .next = *first,
                       .end = end,
                       .until = until,
                       .slice = slice};
    ps_status_t status =
        table->special_walls > 0 ? fly_packet(&packet, true) : fly_packet(&packet, false);
    *first = packet.next;
    for (uint32_t lanes = packet.active; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        unload_lane(&packet, lane);
        *first = packet.owners[lane] < *first ? packet.owners[lane] : *first;
    }
    return status;
}

const psi_billiard_kernels_t PSI_KERNEL_TABLE(psi_billiard_kernels) = {advance, trace, find_hit};
