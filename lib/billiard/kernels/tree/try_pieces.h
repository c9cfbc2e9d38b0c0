/* The exact test of rays against the pieces that the capsules leave.  Only tree_search.c includes
 * this. */
#ifndef PSI_BILLIARD_KERNELS_TREE_TRY_PIECES_H
#define PSI_BILLIARD_KERNELS_TREE_TRY_PIECES_H

#include "billiard/kernels/tree/piece_kernels.h"
#include "billiard/kernels/tree/rays.h"
#include "billiard/kernels/wall_kernels.h"

enum {
    VISITS_AT_ONCE = 64
};

PSI_INLINE void keep_earliest(rays_t *rays, visit_t visit, const strike_t *strike, int lane)
{
    if (!(strike->time[lane] < rays->time[visit.lane]))
        return;
    rays->time[visit.lane] = strike->time[lane];
    rays->nx[visit.lane] = strike->nx[lane];
    rays->ny[visit.lane] = strike->ny[lane];
    rays->piece[visit.lane] = visit.number;
}

static void try_arc(rays_t *rays, visit_t visit)
{
    const psi_fast_plan_t *fast = rays->fast;
    const psi_fast_wall_t *wall = &fast->arcs[fast->chords[visit.number].arc];
    state_t state =
        spread_lane(&rays->states[visit.lane / PSI_DOUBLE_LANES], visit.lane % PSI_DOUBLE_LANES);
    search_t search;
    strike_t strike;
    begin_search(fast->past_bits, &state, &search);
    psi_mask_t hits = wall->kind == PSI_FAST_ELLIPTIC
                          ? strike_arc(wall, PSI_FAST_ELLIPTIC, &state, &search, &strike)
                          : strike_arc(wall, PSI_FAST_ARC, &state, &search, &strike);
    if (wall->kind == PSI_FAST_IRREGULAR) { /* its circle holds the arc, and is seen from outside */
        lanes_t along = dot(state.x - wall->center.x, state.y - wall->center.y, state.vx, state.vy);
        lanes_t leaves = -2 * along * search.inverse - strike.time;
        hits &= leaves > search.past;
        strike.time = psi_select(strike.time > 0, strike.time, psi_broadcast(0));
        strike.nx = psi_broadcast(NAN);
    }
    if (psi_mask_bits(hits & (strike.time > search.past)))
        keep_earliest(rays, visit, &strike, 0);
}

/* One lane of a state_t, from the address of its x. */
typedef struct __attribute__((may_alias)) {
    double x[PSI_DOUBLE_LANES], y[PSI_DOUBLE_LANES], vx[PSI_DOUBLE_LANES], vy;
} lane_view_t;

PSI_INLINE void open_crossing(const rays_t *rays, const visit_t *visits, bool is_curved,
                              crossing_t *crossing, lanes_t *past)
{
    const psi_fast_plan_t *fast = rays->fast;
    const psi_chord_t *chords[PSI_DOUBLE_LANES];
    const psi_height_t *heights[PSI_DOUBLE_LANES];
    const lane_view_t *views[PSI_DOUBLE_LANES];
    PSI_UNROLL
    for (int i = 0; i < PSI_DOUBLE_LANES; i++) {
        const double *state = (const double *)&rays->states[visits[i].lane / PSI_DOUBLE_LANES];
        views[i] = (const lane_view_t *)(state + visits[i].lane % PSI_DOUBLE_LANES);
        chords[i] = &fast->chords[visits[i].number];
        heights[i] = is_curved ? &fast->heights[visits[i].number] : NULL;
    }
    state_t ray = {GATHER(views, x[0]), GATHER(views, y[0]), GATHER(views, vx[0]),
                   GATHER(views, vy)};
    search_t search;
    begin_search(fast->past_bits, &ray, &search);
    *past = search.past;
    enter_frame(chords, &ray, crossing);
    if (is_curved)
        bound_crossing(heights, guess_crossing(heights, crossing), crossing);
    else
        cross_segment(crossing);
}

/* Up to VISITS_AT_ONCE visits, filled up to whole vectors.  Those take their steps in turn, so that
 * the processor overlaps them. */
PSI_INLINE void try_chords(rays_t *rays, const visit_t *visits, size_t count, size_t vectors,
                           bool is_curved)
{
    _Alignas(64) crossing_t crossings[VISITS_AT_ONCE / PSI_DOUBLE_LANES];
    _Alignas(64) strike_t strikes[VISITS_AT_ONCE / PSI_DOUBLE_LANES];
    lanes_t past[VISITS_AT_ONCE / PSI_DOUBLE_LANES];
    for (size_t i = 0; is_curved && i < vectors; i++)
        open_crossing(rays, visits + i * PSI_DOUBLE_LANES, is_curved, &crossings[i], &past[i]);
    for (int step = 0; is_curved && step < NEWTON_STEPS; step++)
        for (size_t i = 0; i < vectors; i++)
            refine_crossing(&crossings[i]);
    uint64_t hits = 0;
    for (size_t i = 0; i < vectors; i++) {
        crossing_t segment, *crossing = is_curved ? &crossings[i] : &segment;
        if (is_curved)
            finish_crossing(crossing, crossing->misses);
        else
            open_crossing(rays, visits + i * PSI_DOUBLE_LANES, false, crossing, &past[i]);
        strikes[i] = strike_piece(crossing, past[i]);
        hits |= (uint64_t)psi_mask_bits(strikes[i].time < INFINITY) << i * PSI_DOUBLE_LANES;
    }
    for (hits &= UINT64_MAX >> (VISITS_AT_ONCE - count); hits; hits &= hits - 1) {
        unsigned i = (unsigned)__builtin_ctzll(hits);
        keep_earliest(rays, visits[i], &strikes[i / PSI_DOUBLE_LANES], i % PSI_DOUBLE_LANES);
    }
}

/* The list needs room for a vector more. */
static void try_pieces(rays_t *rays, visit_t *visits, size_t count)
{
    if (rays->fast->arc_count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (rays->fast->chords[visits[i].number].arc == PSI_NONE)
                visits[kept++] = visits[i];
            else
                try_arc(rays, visits[i]);
        }
        count = kept;
    }
    if (count == 0)
        return;
    for (size_t i = 0; i < PSI_DOUBLE_LANES - 1; i++)
        visits[count + i] = visits[0];
    bool is_curved = rays->fast->heights != NULL;
    if (is_curved && count <= PSI_DOUBLE_LANES) {
        try_chords(rays, visits, count, 1, true);
        return;
    }
    for (size_t first = 0; first < count; first += VISITS_AT_ONCE) {
        size_t part = psi_min_size(count - first, VISITS_AT_ONCE);
        size_t vectors = (part + PSI_DOUBLE_LANES - 1) / PSI_DOUBLE_LANES;
        if (is_curved)
            try_chords(rays, visits + first, part, vectors, true);
        else
            try_chords(rays, visits + first, part, vectors, false);
    }
}

#endif
