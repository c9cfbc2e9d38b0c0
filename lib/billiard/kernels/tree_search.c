/* Straight flight among any number of pieces.  Capsules in single precision rule out most of them,
 * and the rest are tried exactly.
 *
 * Where lines meet few walls, the index of lines gives the nodes to begin with, and all lanes go
 * down the tree together.  Otherwise each goes alone from the root, nearest first. */
#include "billiard/kernels/piece_kernels.h"
#include "billiard/kernels/wall_kernels.h"

enum {
    MOST_VISITS = 32, /* of one lane to nodes and pieces; after that it goes alone */
    MOST_WAITING = PSI_MOST_LANES * (MOST_VISITS + 1) + PSI_DOUBLE_LANES,
    NEWTON_STEPS = 3
};

typedef float branches_t __attribute__((vector_size(4 * PSI_BRANCHES), aligned(4), may_alias));
typedef int32_t verdicts_t __attribute__((vector_size(4 * PSI_BRANCHES)));

/* A ray in the tree's coordinates, with |dx| + |dy| = 1. */
typedef struct {
    float dx, dy, aside, ahead; /* the last two are those of its start: d x p and d.p */
} line_t;

typedef struct {
    double time, nx, ny, piece;
} earliest_t;

typedef struct {
    double x, y, vx, vy, past;
    line_t line;
    earliest_t earliest;
    int visits;
} ray_t;

typedef struct {
    ray_t *ray;
    int32_t number; /* of a node or a piece */
} visit_t;

#define BRANCHES(array) (*(const branches_t *)(array))
#define PICK(verdicts, a, b) \
    ((branches_t)(((verdicts) & (verdicts_t)(a)) | (~(verdicts) & (verdicts_t)(b))))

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

/* The branches through which a ray may leave.  A piece that runs from right to left throughout
 * is crossed only between its ends.  With `nearest`, it gives how far ahead each may begin, and
 * leaves out those that the ray's line meets only behind it. */
PSI_INLINE unsigned test_node(const psi_capsule_tree_t *tree, int32_t number, line_t line,
                              float *nearest)
{
    const psi_capsule_node_t *node = &tree->nodes[number];
    branches_t x0 = BRANCHES(node->x[0]), y0 = BRANCHES(node->y[0]);
    branches_t x1 = BRANCHES(node->x[1]), y1 = BRANCHES(node->y[1]);
    branches_t radius = BRANCHES(node->radius), spread = BRANCHES(node->spread);
    branches_t start = line.dx * y0 - line.dy * x0 - line.aside;
    branches_t end = line.dx * y1 - line.dy * x1 - line.aside, rise = end - start;
    branches_t first = line.dx * x0 + line.dy * y0 - line.ahead;
    branches_t last = line.dx * x1 + line.dy * y1 - line.ahead, width = radius;
    if (number < tree->leaf_count)
        width = PICK(rise > spread, tree->slack + (branches_t){0}, radius);
    verdicts_t meets = (rise > -spread) & ((start < width) | (end < width)) &
                       ((start > -width) | (end > -width)) & ((first > -radius) | (last > -radius));
    if (nearest) {
        branches_t slope = (last - first) / rise, middle = first - start * slope;
        branches_t reach = radius * (1 + (branches_t)((verdicts_t)slope & INT32_MAX));
        branches_t least = PICK(first < last, first, last) - radius;
        *(branches_t *)nearest = PICK(middle - reach > least, middle - reach, least);
        meets &= ~(middle + reach < 0);
    }
    return verdict_bits(&meets);
}

PSI_INLINE void keep_earliest(ray_t *ray, const strike_t *strike, int lane, int32_t piece)
{
    if (strike->time[lane] < ray->earliest.time)
        ray->earliest = (earliest_t){strike->time[lane], strike->nx[lane], strike->ny[lane], piece};
}

static void try_arc(const psi_fast_plan_t *fast, ray_t *ray, int32_t piece)
{
    const psi_fast_wall_t *wall = &fast->arcs[fast->chords[piece].arc];
    state_t state = {psi_broadcast(ray->x), psi_broadcast(ray->y), psi_broadcast(ray->vx),
                     psi_broadcast(ray->vy)};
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
        keep_earliest(ray, &strike, 0, piece);
}

PSI_INLINE void open_crossing(const psi_fast_plan_t *fast, const visit_t *visits, bool is_curved,
                              crossing_t *crossing, lanes_t *past)
{
    const psi_chord_t *chords[PSI_DOUBLE_LANES];
    const psi_height_t *heights[PSI_DOUBLE_LANES];
    const ray_t *rays[PSI_DOUBLE_LANES];
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++) {
        rays[lane] = visits[lane].ray;
        chords[lane] = &fast->chords[visits[lane].number];
        heights[lane] = &fast->heights[chords[lane]->height];
    }
    state_t ray = {GATHER(rays, x), GATHER(rays, y), GATHER(rays, vx), GATHER(rays, vy)};
    *past = GATHER(rays, past);
    enter_frame(chords, &ray, crossing);
    if (is_curved)
        guess_crossing(heights, crossing);
    else
        cross_segment(crossing);
}

/* Up to PSI_MOST_LANES visits, filled up to whole vectors.  Those take their steps in turn, so that
 * the processor overlaps them. */
PSI_INLINE void try_chords(const psi_fast_plan_t *fast, const visit_t *visits, size_t count,
                           size_t vectors)
{
    _Alignas(64) crossing_t crossings[VECTORS];
    _Alignas(64) strike_t strikes[VECTORS];
    lanes_t past[VECTORS];
    bool is_curved = fast->height_count > 1;
    for (size_t i = 0; i < vectors; i++)
        open_crossing(fast, visits + i * PSI_DOUBLE_LANES, is_curved, &crossings[i], &past[i]);
    for (int step = 0; is_curved && step < NEWTON_STEPS; step++)
        for (size_t i = 0; i < vectors; i++)
            refine_crossing(&crossings[i]);
    for (size_t i = 0; i < vectors; i++) {
        if (is_curved)
            evaluate_height(&crossings[i]);
        strikes[i] = strike_piece(&crossings[i], past[i]);
    }
    for (size_t i = 0; i < count; i++)
        keep_earliest(visits[i].ray, &strikes[i / PSI_DOUBLE_LANES], i % PSI_DOUBLE_LANES,
                      visits[i].number);
}

/* The list needs room for a vector more. */
static void try_pieces(const psi_fast_plan_t *fast, visit_t *visits, size_t count)
{
    if (fast->arc_count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (fast->chords[visits[i].number].arc == PSI_NONE)
                visits[kept++] = visits[i];
            else
                try_arc(fast, visits[i].ray, visits[i].number);
        }
        count = kept;
    }
    if (count == 0)
        return;
    for (size_t i = 0; i < PSI_DOUBLE_LANES - 1; i++)
        visits[count + i] = visits[0];
    if (count <= PSI_DOUBLE_LANES) {
        try_chords(fast, visits, count, 1);
        return;
    }
    for (size_t first = 0; first < count; first += PSI_MOST_LANES) {
        size_t part = psi_min_size(count - first, PSI_MOST_LANES);
        try_chords(fast, visits + first, part, (part + PSI_DOUBLE_LANES - 1) / PSI_DOUBLE_LANES);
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

static void search_depth_first(const psi_fast_plan_t *fast, ray_t *ray)
{
    const psi_capsule_tree_t *tree = &fast->tree;
    double pace = (ray->line.dx * ray->vx + ray->line.dy * ray->vy) * tree->scale;
    pending_t stack[PSI_BRANCHES * PSI_DEEPEST_TREE];
    stack[0] = (pending_t){-INFINITY, tree->root};
    ray->earliest.time = INFINITY;
    for (size_t top = 1; top > 0;) {
        pending_t entry = stack[--top];
        if (entry.nearest > ray->earliest.time * pace)
            continue;
        float nearest[PSI_BRANCHES];
        visit_t pieces[PSI_BRANCHES + PSI_DOUBLE_LANES];
        size_t count = 0, base = top;
        for (unsigned bits = test_node(tree, entry.number, ray->line, nearest); bits;
             bits &= bits - 1) {
            int branch = __builtin_ctz(bits);
            int32_t child = tree->nodes[entry.number].children[branch];
            if (entry.number < tree->leaf_count)
                pieces[count++] = (visit_t){ray, child};
            else
                push_in_order(stack, base, top++, (pending_t){nearest[branch], child});
        }
        if (count > 0)
            try_pieces(fast, pieces, count);
    }
}

/* There is nearly always one entry or none, so the first is added without a branch. */
PSI_INLINE size_t enqueue(visit_t *items, size_t count, ray_t *ray, const int32_t *numbers,
                          uint64_t bits, uint64_t last_bit)
{
    items[count] = (visit_t){ray, numbers[__builtin_ctzll(bits | last_bit)]};
    count += bits != 0;
    ray->visits += bits != 0;
    for (; (bits &= bits - 1) && ray->visits <= MOST_VISITS; ray->visits++)
        items[count++] = (visit_t){ray, numbers[__builtin_ctzll(bits)]};
    return count;
}

static void search_breadth_first(const psi_fast_plan_t *fast, uint32_t active, ray_t *rays)
{
    const psi_capsule_tree_t *tree = &fast->tree;
    visit_t nodes[MOST_WAITING], pieces[MOST_WAITING];
    size_t node_count = 0, piece_count = 0;
    for (uint32_t lanes = active; lanes; lanes &= lanes - 1) {
        ray_t *ray = &rays[__builtin_ctz(lanes)];
        uint64_t bits = psi_look_up_line(&fast->lines, ray->line.dx, ray->line.dy, ray->line.aside);
        node_count = enqueue(nodes, node_count, ray, fast->lines.nodes, bits, UINT64_C(1) << 63);
    }
    for (size_t i = 0; i < node_count; i++) {
        visit_t visit = nodes[i];
        if (visit.ray->visits > MOST_VISITS)
            continue;
        const int32_t *children = tree->nodes[visit.number].children;
        unsigned bits = test_node(tree, visit.number, visit.ray->line, NULL);
        if (visit.number < tree->leaf_count)
            piece_count =
                enqueue(pieces, piece_count, visit.ray, children, bits, 1 << (PSI_BRANCHES - 1));
        else
            node_count =
                enqueue(nodes, node_count, visit.ray, children, bits, 1 << (PSI_BRANCHES - 1));
    }
    try_pieces(fast, pieces, piece_count);
}

PSI_INLINE void aim_rays(const psi_capsule_tree_t *tree, const state_t *state, lanes_t past,
                         ray_t *rays)
{
    lanes_t x = (state->x - tree->center.x) * tree->scale;
    lanes_t y = (state->y - tree->center.y) * tree->scale;
    lanes_t inverse = 1 / (psi_absolute(state->vx) + psi_absolute(state->vy));
    lanes_t dx = state->vx * inverse, dy = state->vy * inverse;
    lanes_t aside = cross(dx, dy, x, y), ahead = dot(dx, dy, x, y);
    PSI_UNROLL
    for (int i = 0; i < PSI_DOUBLE_LANES; i++) {
        ray_t *ray = &rays[i];
        ray->x = state->x[i];
        ray->y = state->y[i];
        ray->vx = state->vx[i];
        ray->vy = state->vy[i];
        ray->past = past[i];
        ray->line = (line_t){(float)dx[i], (float)dy[i], (float)aside[i], (float)ahead[i]};
        ray->earliest = (earliest_t){INFINITY, NAN, 0, 0};
        ray->visits = 0;
    }
}

void PSI_KERNEL_TABLE(psi_search_tree)(const psi_table_t *table, uint32_t active,
                                       const state_t *states, arrival_t *arrivals)
{
    const psi_fast_plan_t *fast = table->fast;
    int vectors = count_vectors(active);
    _Alignas(64) search_t searches[VECTORS];
    ray_t rays[PSI_MOST_LANES];
    for (int i = 0; i < vectors; i++) {
        begin_search(fast->past_bits, &states[i], &searches[i]);
        aim_rays(&fast->tree, &states[i], searches[i].past, rays + i * PSI_DOUBLE_LANES);
    }
    if (fast->lines.cells)
        search_breadth_first(fast, active, rays);
    for (uint32_t lanes = active; lanes; lanes &= lanes - 1) {
        ray_t *ray = &rays[__builtin_ctz(lanes)];
        if (!fast->lines.cells || ray->visits > MOST_VISITS)
            search_depth_first(fast, ray);
    }
    for (int i = 0; i < vectors; i++) {
        const earliest_t *found[PSI_DOUBLE_LANES];
        for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++)
            found[lane] = &rays[i * PSI_DOUBLE_LANES + lane].earliest;
        searches[i].first = (strike_t){GATHER(found, time), GATHER(found, nx), GATHER(found, ny),
                                       GATHER(found, piece)};
        arrive(&searches[i], flown_straight(&states[i], searches[i].first.time), &arrivals[i]);
    }
}
