/* Straight flight among any number of pieces.  Capsules in single precision rule out most of them,
 * and the rest are tried exactly.
 *
 * Where lines meet few walls, the index of lines gives the nodes to begin with, and all lanes go
 * down the tree together.  Otherwise each goes alone from the root, nearest first. */
#define PSI_IN_LANES

#include "billiard/kernels/piece_kernels.h"
#include "billiard/kernels/wall_kernels.h"

enum {
    VISITS_AT_ONCE = 64,
    NEWTON_STEPS = 3,
    MOST_CACHED_NODES = 512 /* a larger tree, with its pieces, outgrows the second cache */
};

typedef float branches_t __attribute__((vector_size(4 * PSI_BRANCHES), aligned(4), may_alias));
typedef int32_t verdicts_t __attribute__((vector_size(4 * PSI_BRANCHES), aligned(4), may_alias));

typedef float narrow_t __attribute__((vector_size(4 * PSI_DOUBLE_LANES), aligned(4), may_alias));
typedef int32_t cells_t __attribute__((vector_size(4 * PSI_DOUBLE_LANES), aligned(4), may_alias));

/* The rays of all lanes, and the earliest hit of each so far. */
typedef struct {
    _Alignas(64) double time[PSI_MOST_LANES];
    double nx[PSI_MOST_LANES], ny[PSI_MOST_LANES], piece[PSI_MOST_LANES];
    /* In the tree's coordinates: the direction d, with |dx| + |dy| = 1, and minus d x p and d.p of
     * the start. */
    float dx[PSI_MOST_LANES], dy[PSI_MOST_LANES], aside[PSI_MOST_LANES], ahead[PSI_MOST_LANES];
    int32_t cells[PSI_MOST_LANES]; /* in the index of lines */
    const state_t *states;
    const psi_fast_plan_t *fast;
} rays_t;

typedef struct {
    uint32_t lane;
    int32_t number; /* of a node or a piece */
} visit_t;

#define BRANCHES(array) (*(const branches_t *)(array))
#define SIZE(a) ((branches_t)((verdicts_t)(a)&INT32_MAX))

/* Vectors of this width go by address, since the baseline has no registers for them. */
PSI_INLINE void add_product(branches_t *sum, float factor, const float *values)
{
#ifdef PSI_X86
    *sum = _mm256_fmadd_ps(factor - (branches_t){0}, BRANCHES(values), *sum);
#else
    for (int i = 0; i < PSI_BRANCHES; i++)
        (*sum)[i] = fmaf(factor, values[i], (*sum)[i]);
#endif
}

PSI_INLINE unsigned verdict_bits(const verdicts_t *verdicts)
{
#ifdef PSI_X86
    return (unsigned)_mm256_movemask_ps((__m256)*verdicts);
#else
    unsigned bits = 0;
    for (int i = 0; i < PSI_BRANCHES; i++)
        bits |= (unsigned)((*verdicts)[i] & 1) << i;
    return bits;
#endif
}

/* The branches through which a ray may leave.  With `nearest`, it gives how far ahead the ray may
 * enter each, and leaves out those that its line meets only behind it. */
PSI_INLINE unsigned test_node(const rays_t *rays, const psi_capsule_node_t *node, uint32_t lane,
                              float *nearest)
{
    float dx = rays->dx[lane], dy = rays->dy[lane];
    branches_t aside = rays->aside[lane] - (branches_t){0},
               ahead = rays->ahead[lane] - (branches_t){0};
    branches_t rise = dx * BRANCHES(node->half_y), run = dx * BRANCHES(node->half_x);
    add_product(&aside, dx, node->y);
    add_product(&aside, -dy, node->x);
    add_product(&ahead, dx, node->x);
    add_product(&ahead, dy, node->y);
    add_product(&rise, -dy, node->half_x);
    add_product(&run, dy, node->half_y);
    branches_t radius = BRANCHES(node->radius), least = ahead - (SIZE(run) + radius);
    verdicts_t meets = (rise > BRANCHES(node->least_rise)) & (SIZE(aside) < SIZE(rise) + radius) &
                       (-ahead < SIZE(run) + radius);
    if (nearest) {
        branches_t slope = run / rise, middle = ahead - aside * slope;
        branches_t reach = radius * (1 + SIZE(slope));
        verdicts_t is_later = middle - reach > least;
        *(verdicts_t *)nearest =
            (is_later & (verdicts_t)(middle - reach)) | (~is_later & (verdicts_t)least);
        meets &= ~(middle + reach < 0);
    }
    return verdict_bits(&meets);
}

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
        heights[i] = &fast->heights[is_curved ? chords[i]->height : 0];
    }
    state_t ray = {GATHER(views, x[0]), GATHER(views, y[0]), GATHER(views, vx[0]),
                   GATHER(views, vy)};
    search_t search;
    begin_search(fast->past_bits, &ray, &search);
    *past = search.past;
    enter_frame(chords, &ray, crossing);
    if (is_curved)
        guess_crossing(heights, crossing);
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
            evaluate_height(crossing);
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
    bool is_curved = rays->fast->height_count > 1;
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

typedef struct {
    float nearest;
    int32_t number;
} pending_t;

/* Keep the stack's entries from `base` on in order, with the nearest on top. */
PSI_INLINE void push_in_order(pending_t *stack, size_t base, size_t top, pending_t entry)
{
    for (; top > base && stack[top - 1].nearest < entry.nearest; top--)
        stack[top] = stack[top - 1];
    stack[top] = entry;
}

static void search_depth_first(rays_t *rays, uint32_t lane)
{
    const psi_capsule_tree_t *tree = &rays->fast->tree;
    const state_t *state = &rays->states[lane / PSI_DOUBLE_LANES];
    double pace = tree->scale * (rays->dx[lane] * state->vx[lane % PSI_DOUBLE_LANES] +
                                 rays->dy[lane] * state->vy[lane % PSI_DOUBLE_LANES]);
    pending_t stack[PSI_BRANCHES * PSI_DEEPEST_TREE];
    stack[0] = (pending_t){-INFINITY, tree->root};
    for (size_t top = 1; top > 0;) {
        pending_t entry = stack[--top];
        if (entry.nearest > rays->time[lane] * pace)
            continue;
        float nearest[PSI_BRANCHES];
        visit_t pieces[PSI_BRANCHES + PSI_DOUBLE_LANES];
        size_t count = 0, base = top;
        for (unsigned bits = test_node(rays, &tree->nodes[entry.number], lane, nearest); bits;
             bits &= bits - 1) {
            int branch = __builtin_ctz(bits);
            int32_t child = tree->nodes[entry.number].children[branch];
            if (entry.number < tree->leaf_count)
                pieces[count++] = (visit_t){lane, child};
            else
                push_in_order(stack, base, top++, (pending_t){nearest[branch], child});
        }
        if (count > 0)
            try_pieces(rays, pieces, count);
    }
}

/* Visits that have been tested, with a bit for each child to go on to. */
typedef struct {
    const visit_t *visits;
    const int32_t *children[VISITS_AT_ONCE];
    uint64_t bits[VISITS_AT_ONCE];
} tested_t;

/* List the children of the chosen visits, which all have some.  Taking one from each in rounds
 * spares the processor a guess at the number of each. */
PSI_INLINE size_t list_children(tested_t *tested, uint64_t chosen, visit_t *list)
{
    size_t count = 0;
    while (chosen) {
        uint64_t again = 0;
        for (; chosen; chosen &= chosen - 1) {
            int i = __builtin_ctzll(chosen);
            uint64_t bits = tested->bits[i], rest = bits & (bits - 1);
            list[count++] =
                (visit_t){tested->visits[i].lane, tested->children[i][__builtin_ctzll(bits)]};
            tested->bits[i] = rest;
            again |= (uint64_t)(rest != 0) << i;
        }
        chosen = again;
    }
    return count;
}

/* Ask for all of the memory at once, rather than wait for each part in turn. */
PSI_INLINE void prefetch(const void *items, size_t size, const visit_t *visits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t offset = 0; offset < size; offset += 64)
            __builtin_prefetch((const char *)items + (size_t)visits[i].number * size + offset);
}

static void descend(rays_t *rays, const visit_t *visits, size_t count)
{
    const psi_capsule_tree_t tree = rays->fast->tree;
    bool is_large = tree.count > MOST_CACHED_NODES;
    visit_t below[VISITS_AT_ONCE * PSI_BRANCHES + PSI_DOUBLE_LANES];
    tested_t tested;
    for (size_t first = 0; first < count; first += VISITS_AT_ONCE) {
        size_t part = psi_min_size(count - first, VISITS_AT_ONCE);
        uint64_t met = 0, leaves = 0;
        tested.visits = visits + first;
        prefetch(tree.nodes, sizeof *tree.nodes, visits + first, is_large ? part : 0);
        for (size_t i = part; i-- > 0;) {
            visit_t visit = visits[first + i];
            const psi_capsule_node_t *node = &tree.nodes[visit.number];
            unsigned bits = test_node(rays, node, visit.lane, NULL);
            tested.children[i] = node->children;
            tested.bits[i] = bits;
            met = 2 * met + (bits != 0);
            leaves = 2 * leaves + (visit.number < tree.leaf_count);
        }
        size_t pieces = list_children(&tested, met & leaves, below);
        prefetch(rays->fast->chords, sizeof *rays->fast->chords, below, is_large ? pieces : 0);
        if (pieces > 0)
            try_pieces(rays, below, pieces);
        if (met & ~leaves)
            descend(rays, below, list_children(&tested, met & ~leaves, below));
    }
}

static void search_breadth_first(rays_t *rays, uint32_t active)
{
    const psi_line_index_t *index = &rays->fast->lines;
    visit_t starts[PSI_MOST_LANES], nodes[PSI_MOST_LANES * PSI_INDEXED_NODES];
    tested_t tested;
    tested.visits = starts;
    uint64_t met = 0;
    for (; active; active &= active - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(active);
        starts[lane].lane = lane;
        tested.children[lane] = index->nodes;
        tested.bits[lane] = index->cells[rays->cells[lane]];
        met |= (uint64_t)(tested.bits[lane] != 0) << lane;
    }
    descend(rays, nodes, list_children(&tested, met, nodes));
}

/* From 0 to `last`, even if it is NaN. */
PSI_INLINE lanes_t clamped(lanes_t value, double last)
{
    return smaller(psi_masked(value, value > 0), psi_broadcast(last));
}

PSI_INLINE void aim_rays(rays_t *rays, int first, const state_t *state)
{
    const psi_capsule_tree_t *tree = &rays->fast->tree;
    const double half = PSI_LINE_DIRECTIONS / 2.0;
    lanes_t x = (state->x - tree->center.x) * tree->scale;
    lanes_t y = (state->y - tree->center.y) * tree->scale;
    lanes_t inverse = 1 / (psi_absolute(state->vx) + psi_absolute(state->vy));
    lanes_t dx = state->vx * inverse, dy = state->vy * inverse;
    lanes_t aside = cross(dx, dy, x, y);
    lanes_t row = clamped(psi_line_row(dx), half - 1) + psi_masked(psi_broadcast(half), dy < 0);
    lanes_t column = clamped(psi_line_column(&rays->fast->lines, (psi_pair_t){dx, dy}, aside),
                             PSI_LINE_OFFSETS - 1);
    *(narrow_t *)&rays->dx[first] = __builtin_convertvector(dx, narrow_t);
    *(narrow_t *)&rays->dy[first] = __builtin_convertvector(dy, narrow_t);
    *(narrow_t *)&rays->aside[first] = __builtin_convertvector(-aside, narrow_t);
    *(narrow_t *)&rays->ahead[first] = __builtin_convertvector(-dot(dx, dy, x, y), narrow_t);
    *(cells_t *)&rays->cells[first] = __builtin_convertvector(row, cells_t) * PSI_LINE_OFFSETS +
                                      __builtin_convertvector(column, cells_t);
    psi_store(&rays->time[first], psi_broadcast(INFINITY));
    psi_store(&rays->nx[first], psi_broadcast(NAN));
    psi_store(&rays->ny[first], psi_broadcast(0));
    psi_store(&rays->piece[first], psi_broadcast(0));
}

/* A lone ray's hit was stored just now, and is quicker to read at the width of the store. */
PSI_INLINE lanes_t read_hits(const double *values, uint32_t active)
{
    return active == 1 ? psi_broadcast(*values) : psi_load(values);
}

void PSI_KERNEL_TABLE(psi_search_tree)(const psi_table_t *table, uint32_t active,
                                       const state_t *states, arrival_t *arrivals)
{
    int vectors = count_vectors(active);
    rays_t rays;
    rays.states = states;
    rays.fast = table->fast;
    for (int i = 0; i < vectors; i++)
        aim_rays(&rays, i * PSI_DOUBLE_LANES, &states[i]);
    if (table->fast->lines.cells)
        search_breadth_first(&rays, active);
    else
        for (uint32_t lanes = active; lanes; lanes &= lanes - 1)
            search_depth_first(&rays, (uint32_t)__builtin_ctz(lanes));
    for (int i = 0; i < vectors; i++) {
        int first = i * PSI_DOUBLE_LANES;
        search_t search;
        begin_search(table->fast->past_bits, &states[i], &search);
        search.first =
            (strike_t){read_hits(&rays.time[first], active), read_hits(&rays.nx[first], active),
                       read_hits(&rays.ny[first], active), read_hits(&rays.piece[first], active)};
        arrive(&search, flown_straight(&states[i], search.first.time), &arrivals[i]);
    }
}
