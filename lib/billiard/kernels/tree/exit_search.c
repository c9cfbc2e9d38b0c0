/* Straight flight along lines that leave the shape only once: see exit_index.h.  Each lane tries
 * one piece, and those that do not find their exit there go to the search of the tree. */
#define PSI_IN_LANES

#include "billiard/kernels/tree/guess_pieces.h"
#include "billiard/kernels/tree/piece_kernels.h"

PSI_INLINE void open_crossing(const psi_fast_plan_t *fast, const state_t *state,
                              const uint32_t *pieces, size_t stride, bool is_curved,
                              crossing_t *crossing)
{
    const psi_chord_t *chords[PSI_DOUBLE_LANES];
    const psi_height_t *heights[PSI_DOUBLE_LANES];
    PSI_UNROLL
    for (int i = 0; i < PSI_DOUBLE_LANES; i++) {
        chords[i] = &fast->chords[pieces[i * stride]];
        heights[i] = is_curved ? &fast->heights[pieces[i * stride]] : NULL;
    }
    enter_frame(chords, state, crossing);
    if (is_curved)
        guess_crossing(heights, crossing);
    else
        cross_segment(crossing);
}

PSI_INLINE lanes_t widened(const void *numbers, size_t stride)
{
    return stride ? __builtin_convertvector(*(const numbers_t *)numbers, lanes_t)
                  : psi_broadcast(*(const int32_t *)numbers);
}

/* Return the lanes that leave through the side between two vertices, clear of its ends. */
PSI_INLINE psi_mask_t strike_side(const psi_fast_plan_t *fast, const state_t *state,
                                  const uint32_t *pieces, size_t stride, strike_t *strike)
{
    const psi_point_t *vertices[PSI_DOUBLE_LANES];
    PSI_UNROLL
    for (int i = 0; i < PSI_DOUBLE_LANES; i++)
        vertices[i] = &fast->vertices[pieces[i * stride]];
    lanes_t ends[4];
    GATHER_FOUR(vertices, x, ends);
    lanes_t dx = ends[2] - ends[0], dy = ends[3] - ends[1];
    lanes_t x = ends[0] - state->x, y = ends[1] - state->y;
    lanes_t rise = cross(state->vx, state->vy, dx, dy), inverse = 1 / rise;
    lanes_t share = cross(x, y, state->vx, state->vy) * inverse;
    *strike = (strike_t){.time = cross(x, y, dx, dy) * inverse, .nx = dy, .ny = -dx};
    return (rise > 0) & (psi_smaller(share, 1 - share) * psi_pair_magnitude((psi_pair_t){dx, dy}) >
                         fast->end_zone);
}

/* What the pieces are read from. */
typedef enum {
    HEIGHTS,
    CHORDS,
    VERTICES
} source_t;

/* `crossing` has taken its first steps if the source is HEIGHTS, and is otherwise not used. */
PSI_INLINE psi_mask_t strike_guess(const psi_fast_plan_t *fast, const state_t *state,
                                   const uint32_t *pieces, size_t stride, source_t source,
                                   crossing_t *crossing, strike_t *strike)
{
    if (source == VERTICES)
        return strike_side(fast, state, pieces, stride, strike);
    crossing_t segment;
    if (source == HEIGHTS)
        finish_crossing(crossing, (psi_mask_t){0});
    else
        open_crossing(fast, state, pieces, stride, false, crossing = &segment);
    *strike = strike_at_root(crossing);
    return leaves_at_root(crossing);
}

/* Return the lanes that have found their exit.  A lone ray has the stride 0. */
PSI_INLINE uint32_t find_exits(const psi_fast_plan_t *fast, int vectors, size_t stride,
                               source_t source, const state_t *states, arrival_t *arrivals)
{
    lines_t lines;
    _Alignas(64) crossing_t crossings[VECTORS];
    _Alignas(64) int32_t firsts[PSI_MOST_LANES];
    _Alignas(64) uint32_t pieces[PSI_MOST_LANES] = {0};
    int count = 0;
    do
        describe_lines(fast, &states[count / PSI_DOUBLE_LANES], count, PSI_EXIT_PARTS, &lines);
    while ((count += PSI_DOUBLE_LANES) < vectors * PSI_DOUBLE_LANES);
    guess_pieces(&fast->exits, &lines, stride ? count : 1, firsts, pieces);
    for (int lane = 0; source == VERTICES && stride && lane < count; lane++)
        __builtin_prefetch(&fast->vertices[pieces[lane]]);
    for (int i = 0; source == HEIGHTS && i < vectors; i++)
        open_crossing(fast, &states[i], pieces + (size_t)i * PSI_DOUBLE_LANES, stride, true,
                      &crossings[i]);
    for (int step = 0; source == HEIGHTS && step < NEWTON_STEPS; step++)
        for (int i = 0; i < vectors; i++)
            refine_crossing(&crossings[i]);
    uint32_t found = 0;
    for (int i = 0; i < vectors; i++) {
        int first = i * PSI_DOUBLE_LANES;
        search_t search;
        begin_search(fast->past_bits, &states[i], &search);
        psi_mask_t leaves = strike_guess(fast, &states[i], pieces + first, stride, source,
                                         &crossings[i], &search.first);
        search.first.piece = widened(pieces + first, stride);
        arrive(&search, flown_straight(&states[i], search.first.time), &arrivals[i]);
        psi_mask_t is_single = widened(firsts + first, stride) >= 0;
        found |= psi_mask_bits(arrivals[i].regular & leaves & is_single) << first;
    }
    return found;
}

PSI_INLINE uint32_t find_exits_from(const psi_fast_plan_t *fast, uint32_t active, source_t source,
                                    const state_t *states, arrival_t *arrivals)
{
    return active == 1 ? find_exits(fast, 1, 0, source, states, arrivals)
                       : find_exits(fast, count_vectors(active), 1, source, states, arrivals);
}

PSI_INLINE void copy_state(const state_t *source, int from, state_t *target, int to)
{
    target->x[to] = source->x[from];
    target->y[to] = source->y[from];
    target->vx[to] = source->vx[from];
    target->vy[to] = source->vy[from];
}

PSI_INLINE void copy_arrival(const arrival_t *source, int from, arrival_t *target, int to)
{
    target->regular[to] = source->regular[from];
    target->strike.time[to] = source->strike.time[from];
    target->strike.nx[to] = source->strike.nx[from];
    target->strike.ny[to] = source->strike.ny[from];
    target->strike.piece[to] = source->strike.piece[from];
    copy_state(&source->mirrored, from, &target->mirrored, to);
}

/* They are first packed into as few vectors as will hold them. */
static void search_tree_for(const psi_table_t *table, uint32_t lanes, const state_t *states,
                            arrival_t *arrivals)
{
    enum {
        WIDTH = PSI_DOUBLE_LANES
    };
    _Alignas(64) state_t packed[VECTORS];
    _Alignas(64) arrival_t results[VECTORS];
    int count = 1, first = __builtin_ctz(lanes);
    packed[0] = spread_lane(&states[first / WIDTH], first % WIDTH);
    for (uint32_t rest = lanes & (lanes - 1); rest; rest &= rest - 1, count++) {
        int lane = __builtin_ctz(rest);
        if (count % WIDTH == 0)
            packed[count / WIDTH] = spread_lane(&states[lane / WIDTH], lane % WIDTH);
        else
            copy_state(&states[lane / WIDTH], lane % WIDTH, &packed[count / WIDTH], count % WIDTH);
    }
    PSI_KERNEL_TABLE(psi_search_tree)
    (table, (uint32_t)((UINT64_C(1) << count) - 1), packed, results);
    for (int i = 0; lanes; lanes &= lanes - 1, i++) {
        int lane = __builtin_ctz(lanes);
        copy_arrival(&results[i / WIDTH], i % WIDTH, &arrivals[lane / WIDTH], lane % WIDTH);
    }
}

/* Return the active lanes that are left for the tree. */
static uint32_t search_index(const psi_fast_plan_t *fast, uint32_t active, const state_t *states,
                             arrival_t *arrivals)
{
    if (fast->heights)
        return active & ~find_exits_from(fast, active, HEIGHTS, states, arrivals);
    if (fast->vertices)
        return active & ~find_exits_from(fast, active, VERTICES, states, arrivals);
    return active & ~find_exits_from(fast, active, CHORDS, states, arrivals);
}

void PSI_KERNEL_TABLE(psi_search_exits)(const psi_table_t *table, uint32_t active,
                                        const state_t *states, arrival_t *arrivals)
{
    uint32_t rest = search_index(table->fast, active, states, arrivals);
    if (rest)
        search_tree_for(table, rest, states, arrivals);
}

PSI_INLINE void stay_in_place(const state_t *state, psi_mask_t lanes, arrival_t *arrival)
{
    arrival->regular &= ~lanes;
    arrival->strike.time = psi_masked(arrival->strike.time, ~lanes);
    arrival->mirrored = select_state(lanes, state, &arrival->mirrored);
}

uint32_t PSI_KERNEL_TABLE(psi_search_most_exits)(const psi_table_t *table, uint32_t active,
                                                 const state_t *states, arrival_t *arrivals)
{
    uint32_t rest = search_index(table->fast, active, states, arrivals);
    if (!rest)
        return 0;
    if (8 * __builtin_popcount(rest) > __builtin_popcount(active)) {
        search_tree_for(table, rest, states, arrivals);
        return 0;
    }
    for (int i = 0, vectors = count_vectors(active); i < vectors; i++)
        stay_in_place(&states[i], mask_of(rest >> i * PSI_DOUBLE_LANES), &arrivals[i]);
    return rest;
}
