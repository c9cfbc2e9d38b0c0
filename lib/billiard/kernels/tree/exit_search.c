/* Straight flight along lines that leave the shape only once: see exit_index.h.  Each lane tries
 * one piece, and those that do not find their exit there go to the search of the tree. */
#define PSI_IN_LANES

#include "billiard/kernels/tree/line_kernels.h"
#include "billiard/kernels/tree/piece_kernels.h"

PSI_INLINE unsigned negative_bits(psi_floats_t values)
{
#if PSI_VECTOR_BYTES == 64
    return _mm512_movepi32_mask((__m512i)values);
#elif PSI_VECTOR_BYTES == 32
    return (unsigned)_mm256_movemask_ps(values);
#else
    unsigned bits = 0;
    for (int i = 0; i < PSI_FLOAT_LANES; i++)
        bits |= (unsigned)(signbit(values[i]) != 0) << i;
    return bits;
#endif
}

/* The last of the vertices after `start` that are, without a gap, to the right of a lane's line. */
PSI_INLINE uint32_t last_on_right(const lines_t *lines, int lane, psi_vertex_level_t level,
                                  uint32_t start)
{
    unsigned on_right = 0;
    PSI_UNROLL
    for (int i = 0; i < PSI_VERTICES_AT_ONCE; i += PSI_FLOAT_LANES) {
        psi_floats_t x = *(const psi_floats_t *)(level.x + start + 1 + i);
        psi_floats_t y = *(const psi_floats_t *)(level.y + start + 1 + i);
        on_right |= negative_bits((lines->dx[lane] * y + lines->aside[lane]) - lines->dy[lane] * x)
                    << i;
    }
    return start + (uint32_t)__builtin_ctz(~on_right);
}

/* Move a piece on to the last vertex of a level that is to the right of the line, if that is later.
 */
PSI_INLINE uint32_t skip_ahead(const psi_exit_index_t *index, const lines_t *lines, int lane,
                               int level, uint32_t piece)
{
    int shift = PSI_LEVEL_BITS * level;
    uint32_t vertex = last_on_right(lines, lane, index->levels[level], piece >> shift) << shift;
    return level == 0 || vertex > piece ? vertex : piece;
}

PSI_INLINE float side_of(const lines_t *lines, int lane, psi_vertex_level_t level, uint32_t vertex)
{
    return (lines->dx[lane] * level.y[vertex] + lines->aside[lane]) -
           lines->dy[lane] * level.x[vertex];
}

/* Linear interpolation between two vertices of level 1, in place of a search of level 0. */
PSI_INLINE uint32_t interpolate(const psi_exit_index_t *index, const lines_t *lines, int lane,
                                uint32_t piece)
{
    uint32_t vertex = piece >> PSI_LEVEL_BITS;
    float before = side_of(lines, lane, index->levels[1], vertex);
    float share = before / (before - side_of(lines, lane, index->levels[1], vertex + 1));
    share = share > 0 && share < 1 ? share : 0;
    return (vertex << PSI_LEVEL_BITS) + (uint32_t)(int)(share * PSI_VERTICES_AT_ONCE);
}

/* Level by level, so that the lanes wait for memory together. */
PSI_INLINE void guess_pieces(const psi_exit_index_t *index, const lines_t *lines, int count,
                             int32_t *firsts, uint32_t *pieces)
{
    int top = index->level_count - 1;
    for (int lane = 0; lane < count; lane++) {
        firsts[lane] = index->cells[lines->cells[lane]];
        pieces[lane] = (uint32_t)firsts[lane] & INT32_MAX;
        pieces[lane] = top == 0 ? skip_ahead(index, lines, lane, 0, pieces[lane])
                                : skip_ahead(index, lines, lane, top, pieces[lane]);
    }
    for (int level = top - 1; level > 0; level--)
        for (int lane = 0; lane < count; lane++)
            pieces[lane] = skip_ahead(index, lines, lane, level, pieces[lane]);
    for (int lane = 0; top > 0 && lane < count; lane++)
        pieces[lane] = index->is_even ? interpolate(index, lines, lane, pieces[lane])
                                      : skip_ahead(index, lines, lane, 0, pieces[lane]);
    uint32_t length = (uint32_t)index->piece_count, first = (uint32_t)index->first_piece;
    for (int lane = 0; lane < count; lane++) {
        uint32_t piece = pieces[lane] >= length ? pieces[lane] - length : pieces[lane];
        pieces[lane] = first + (piece < length ? piece : 0);
    }
}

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

/* Return the lanes that have found their exit.  A lone ray has the stride 0. */
PSI_INLINE uint32_t find_exits(const psi_fast_plan_t *fast, int vectors, size_t stride,
                               bool is_curved, const state_t *states, arrival_t *arrivals)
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
    for (int lane = 0; fast->exits.level_count > 2 && stride && lane < count; lane++)
        __builtin_prefetch(&fast->chords[pieces[lane]]);
    for (int i = 0; is_curved && i < vectors; i++)
        open_crossing(fast, &states[i], pieces + (size_t)i * PSI_DOUBLE_LANES, stride, true,
                      &crossings[i]);
    for (int step = 0; is_curved && step < NEWTON_STEPS; step++)
        for (int i = 0; i < vectors; i++)
            refine_crossing(&crossings[i]);
    uint32_t found = 0;
    for (int i = 0; i < vectors; i++) {
        int first = i * PSI_DOUBLE_LANES;
        crossing_t segment, *crossing = is_curved ? &crossings[i] : &segment;
        if (is_curved)
            finish_crossing(crossing, (psi_mask_t){0});
        else
            open_crossing(fast, &states[i], pieces + first, stride, false, crossing);
        search_t search;
        begin_search(fast->past_bits, &states[i], &search);
        search.first = strike_at_root(crossing);
        search.first.piece = widened(pieces + first, stride);
        arrive(&search, flown_straight(&states[i], search.first.time), &arrivals[i]);
        psi_mask_t is_single = widened(firsts + first, stride) >= 0;
        found |= psi_mask_bits(arrivals[i].regular & leaves_at_root(crossing) & is_single) << first;
    }
    return found;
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
    bool is_curved = fast->heights != NULL;
    int vectors = count_vectors(active);
    uint32_t found;
    if (active == 1)
        found = is_curved ? find_exits(fast, 1, 0, true, states, arrivals)
                          : find_exits(fast, 1, 0, false, states, arrivals);
    else
        found = is_curved ? find_exits(fast, vectors, 1, true, states, arrivals)
                          : find_exits(fast, vectors, 1, false, states, arrivals);
    return active & ~found;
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
