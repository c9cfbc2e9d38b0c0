/* What the kernels share: particles in the lanes of vectors, and the searches for their walls.  No
 * lane depends on another, so a particle gets the same bits in any lane of any instruction set. */
#ifndef PSI_BILLIARD_KERNELS_LANES_H
#define PSI_BILLIARD_KERNELS_LANES_H

#include "billiard/fast/kernel_data.h"
#include "simd/vector.h"

typedef psi_doubles_t lanes_t;
typedef uint64_t bits_t __attribute__((vector_size(PSI_VECTOR_BYTES)));
typedef int32_t numbers_t __attribute__((vector_size(4 * PSI_DOUBLE_LANES), aligned(4), may_alias));

enum {
    VECTORS = PSI_MOST_LANES / PSI_DOUBLE_LANES,
    ALL_LANES = (1 << PSI_DOUBLE_LANES) - 1
};

/* The sine of the angle below which a collision is a graze. */
#define LEAST_SINE 0x1p-10

typedef struct {
    lanes_t x, y, vx, vy;
} state_t;

typedef struct {
    lanes_t time;
    lanes_t nx, ny; /* along the normal, of any length and either sign; nx is NaN if irregular */
    lanes_t piece;  /* kept only on request */
} strike_t;

typedef struct {
    lanes_t square, inverse; /* of the speed: v^2 and 1 / v^2 */
    lanes_t past;            /* about minus the time that it takes to fly the margin */
    strike_t first;
} search_t;

PSI_INLINE lanes_t nan_where(psi_mask_t mask, lanes_t a)
{
#ifdef PSI_X86 /* or GCC makes a slower blend of it */
    return PSI_X86(or_pd)(a, (lanes_t)mask);
#else
    return (lanes_t)((psi_mask_t)a | mask);
#endif
}

PSI_INLINE lanes_t dot(lanes_t ax, lanes_t ay, lanes_t bx, lanes_t by)
{
    return psi_fused(ax, bx, ay * by);
}

PSI_INLINE lanes_t cross(lanes_t ax, lanes_t ay, lanes_t bx, lanes_t by)
{
    return psi_fused(ax, by, -(ay * bx));
}

PSI_INLINE lanes_t dot_with(psi_point_t a, lanes_t x, lanes_t y)
{
    return dot(psi_broadcast(a.x), psi_broadcast(a.y), x, y);
}

/* Half the bits of a number are roughly those of its square root, which is all that `past` needs.
 */
PSI_INLINE void begin_search(uint64_t past_bits, const state_t *state, search_t *search)
{
    search->square = dot(state->vx, state->vy, state->vx, state->vy);
    search->inverse = 1 / search->square;
    search->past = (lanes_t)(past_bits - ((bits_t)search->square >> 1));
}

/* NaN gives `low`. */
PSI_INLINE lanes_t clamped(lanes_t value, lanes_t low, lanes_t high)
{
    return psi_smaller(psi_larger(value, low), high);
}

/* a, negated where the sign bit of b is set. */
PSI_INLINE lanes_t times_sign(lanes_t a, lanes_t b)
{
    return (lanes_t)((psi_mask_t)a ^ ((psi_mask_t)b & INT64_MIN));
}

PSI_INLINE psi_mask_t mask_of(unsigned lanes)
{
    static const int64_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (*(const psi_mask_t *)bits & (int64_t)lanes) != 0;
}

PSI_INLINE state_t select_state(psi_mask_t mask, const state_t *a, const state_t *b)
{
    return (state_t){psi_select(mask, a->x, b->x), psi_select(mask, a->y, b->y),
                     psi_select(mask, a->vx, b->vx), psi_select(mask, a->vy, b->vy)};
}

PSI_INLINE state_t in_every_lane(const psi_particle_t *particle)
{
    return (state_t){psi_broadcast(particle->position.x), psi_broadcast(particle->position.y),
                     psi_broadcast(particle->velocity.x), psi_broadcast(particle->velocity.y)};
}

PSI_INLINE state_t spread_lane(const state_t *state, int lane)
{
    return (state_t){psi_broadcast(state->x[lane]), psi_broadcast(state->y[lane]),
                     psi_broadcast(state->vx[lane]), psi_broadcast(state->vy[lane])};
}

PSI_INLINE void store_lane(const state_t *state, int lane, psi_particle_t *particle)
{
    particle->position = (psi_point_t){state->x[lane], state->y[lane]};
    particle->velocity = (psi_point_t){state->vx[lane], state->vy[lane]};
}

PSI_INLINE state_t flown_straight(const state_t *state, lanes_t time)
{
    return (state_t){psi_fused(time, state->vx, state->x), psi_fused(time, state->vy, state->y),
                     state->vx, state->vy};
}

/* Reflect a state that is at its first hit, and return the lanes where that is regular.  A lone
 * orbit that has branched on the kind of wall `has_branched` when it need not wait for the
 * division. */
PSI_INLINE psi_mask_t mirror(const search_t *search, bool has_branched, state_t *state)
{
    strike_t hit = search->first;
    lanes_t length = dot(hit.nx, hit.ny, hit.nx, hit.ny);
    lanes_t approach = dot(hit.nx, hit.ny, state->vx, state->vy), share = approach;
    if (!has_branched || length[0] != 1)
        share /= length;
    state->vx = psi_fused(share, -2 * hit.nx, state->vx);
    state->vy = psi_fused(share, -2 * hit.ny, state->vy);
    return (hit.time > -search->past) &
           (approach * approach > LEAST_SINE * LEAST_SINE * search->square * length);
}

/* The end of each lane's flight.  All but `regular` holds only where that is set. */
typedef struct {
    psi_mask_t regular;
    strike_t strike;
    state_t mirrored;
    lanes_t incoming_x, incoming_y;
    lanes_t cell_x, cell_y; /* how far it has gone through a lattice; otherwise not set */
} arrival_t;

/* `state` is at the first hit of the search, with its incoming velocity. */
PSI_INLINE void arrive(const search_t *search, state_t state, arrival_t *arrival)
{
    arrival->strike = search->first;
    arrival->incoming_x = state.vx;
    arrival->incoming_y = state.vy;
    arrival->regular = mirror(search, false, &state);
    arrival->mirrored = state;
}

/* The other lanes get piece 0. */
PSI_INLINE numbers_t pieces_in_lanes(const arrival_t *arrival, unsigned lanes)
{
    return __builtin_convertvector(psi_masked(arrival->strike.piece, mask_of(lanes)), numbers_t);
}

/* The unit normal, which points into the table.  Adding zero makes -0 into 0. */
PSI_INLINE void unit_normal(const arrival_t *arrival, lanes_t normal[2])
{
    const strike_t *strike = &arrival->strike;
    lanes_t length = psi_square_root(strike->nx * strike->nx + strike->ny * strike->ny);
    length =
        times_sign(-length, dot(strike->nx, strike->ny, arrival->incoming_x, arrival->incoming_y));
    normal[0] = strike->nx / length + 0.0;
    normal[1] = strike->ny / length + 0.0;
}

/* The searches.  Each fills the arrivals of the vectors up to the last of the `active` lanes. */
typedef void search_fn(const psi_table_t *table, uint32_t active, const state_t *states,
                       arrival_t *arrivals);

search_fn PSI_KERNEL_TABLE(psi_search_list), PSI_KERNEL_TABLE(psi_search_tree),
    PSI_KERNEL_TABLE(psi_search_exits), PSI_KERNEL_TABLE(psi_search_lattice),
    PSI_KERNEL_TABLE(psi_search_circles), PSI_KERNEL_TABLE(psi_search_parabolas);

/* As psi_search_exits, but if only a few lanes need the tree, it returns them and leaves them where
 * they are.  The tree takes little longer for several than for one. */
uint32_t PSI_KERNEL_TABLE(psi_search_most_exits)(const psi_table_t *table, uint32_t active,
                                                 const state_t *states, arrival_t *arrivals);

ps_status_t PSI_KERNEL_TABLE(psi_fly_packet)(const psi_job_t *job, size_t *first, size_t end,
                                             psi_time_slice_t *slice);

PSI_INLINE int count_vectors(uint32_t active)
{
    return (31 - __builtin_clz(active)) / PSI_DOUBLE_LANES + 1;
}

PSI_INLINE search_fn *search_of(const psi_table_t *table)
{
    if (table->force.omega != 0)
        return PSI_KERNEL_TABLE(psi_search_circles);
    if (table->force.flight->changes_speed)
        return PSI_KERNEL_TABLE(psi_search_parabolas);
    if (table->fast->method == PSI_BY_LATTICE)
        return PSI_KERNEL_TABLE(psi_search_lattice);
    if (table->fast->method == PSI_BY_EXITS)
        return PSI_KERNEL_TABLE(psi_search_exits);
    return table->fast->method == PSI_BY_TREE ? PSI_KERNEL_TABLE(psi_search_tree)
                                              : PSI_KERNEL_TABLE(psi_search_list);
}

PSI_INLINE psi_site_t site_of(const psi_fast_plan_t *fast, const arrival_t *arrival,
                              const lanes_t normal[2], int lane)
{
    int32_t piece = (int32_t)arrival->strike.piece[lane];
    return (psi_site_t){.point = {arrival->mirrored.x[lane], arrival->mirrored.y[lane]},
                        .normal = {normal[0][lane], normal[1][lane]},
                        .wall = fast->wall_of_piece[piece],
                        .piece = piece};
}

/* Of a regular lane, whose flight began in `cell`. */
PSI_INLINE void describe_hit(const psi_fast_plan_t *fast, const arrival_t *arrival,
                             const lanes_t normal[2], int lane, psi_point_t cell, psi_hit_t *hit)
{
    if (fast->summary.is_periodic)
        cell = psi_add(cell, (psi_point_t){arrival->cell_x[lane], arrival->cell_y[lane]});
    *hit = (psi_hit_t){.duration = arrival->strike.time[lane],
                       .site = site_of(fast, arrival, normal, lane),
                       .cell = cell,
                       .incoming = {arrival->incoming_x[lane], arrival->incoming_y[lane]},
                       .mirrored = {arrival->mirrored.vx[lane], arrival->mirrored.vy[lane]},
                       .regular = true};
}

#endif
