/* For tables in which a line meets many walls: each ray goes down from the root by a stack of its
 * own, nearest first, and stops at its first hit. */
#ifndef PSI_BILLIARD_KERNELS_TREE_DEPTH_FIRST_H
#define PSI_BILLIARD_KERNELS_TREE_DEPTH_FIRST_H

#include "billiard/kernels/tree/try_pieces.h"

typedef struct {
    float nearest;
    int32_t number;
} pending_t;

/* The nodes that a ray has yet to visit, with the nearest of each node's children on top. */
typedef struct {
    pending_t entries[PSI_BRANCHES * PSI_DEEPEST_TREE];
    size_t top;
    double pace; /* the tree's units of `nearest` in a unit of time */
} node_stack_t;

/* Each child's place is the number of those that lie further, which takes no guess at a branch. The
 * children that the ray misses land above the new top. */
PSI_INLINE void push_children(node_stack_t *stack, const psi_capsule_node_t *node, unsigned met,
                              const float *nearest)
{
    const verdicts_t numbers = {0, 1, 2, 3, 4, 5, 6, 7};
    verdicts_t bits = *(const verdicts_t *)nearest, is_met = -((int32_t)met >> numbers & 1);
    verdicts_t keys =
        (bits & ~(bits >> 31) & is_met & -PSI_BRANCHES) | numbers | (~is_met & INT32_MIN);
    verdicts_t places = {0};
    PSI_UNROLL
    for (int i = 0; i < PSI_BRANCHES; i++)
        places -= keys[i] > keys;
    PSI_UNROLL
    for (int i = 0; i < PSI_BRANCHES; i++)
        stack->entries[stack->top + (size_t)places[i]] = (pending_t){nearest[i], node->children[i]};
    stack->top += (size_t)__builtin_popcount(met);
}

/* Drop the nodes on top that lie beyond the ray's hit.  Return the lanes that have more to visit.
 */
static uint32_t prune_stacks(const rays_t *rays, node_stack_t *stacks, uint32_t lanes)
{
    uint32_t more = 0;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        node_stack_t *stack = &stacks[lane];
        double reach = rays->time[lane] * stack->pace;
        while (stack->top > 0 && stack->entries[stack->top - 1].nearest > reach)
            stack->top--;
        more |= (uint32_t)(stack->top > 0) << lane;
    }
    return more;
}

/* Pieces that wait to be tried, so that they share vectors, and the lanes that they belong to. */
typedef struct {
    visit_t visits[PSI_MOST_LANES * PSI_BRANCHES + PSI_DOUBLE_LANES];
    size_t count;
    uint32_t lanes;
} candidates_t;

PSI_INLINE void visit_leaf(const rays_t *rays, visit_t visit, candidates_t *candidates)
{
    const psi_fast_plan_t *fast = rays->fast;
    const psi_capsule_node_t *node = &fast->tree.nodes[visit.number];
    float nearest[PSI_BRANCHES];
    for (unsigned bits = test_node(rays, node, visit.lane, nearest); bits; bits &= bits - 1) {
        int32_t piece = node->children[__builtin_ctz(bits)];
        __builtin_prefetch(&fast->chords[piece]);
        if (fast->heights)
            prefetch_item(&fast->heights[piece], sizeof *fast->heights);
        candidates->visits[candidates->count++] = (visit_t){visit.lane, piece};
        candidates->lanes |= UINT32_C(1) << visit.lane;
    }
}

/* Each of the lanes visits the node on top of its stack, so that they wait for memory together. */
static void visit_nearest_nodes(const rays_t *rays, node_stack_t *stacks, uint32_t lanes,
                                candidates_t *candidates)
{
    const psi_capsule_tree_t tree = rays->fast->tree;
    int32_t numbers[PSI_MOST_LANES];
    uint32_t at_leaves = 0;
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        numbers[lane] = stacks[lane].entries[--stacks[lane].top].number;
        at_leaves |= (uint32_t)(numbers[lane] < tree.leaf_count) << lane;
        prefetch_item(&tree.nodes[numbers[lane]], sizeof *tree.nodes);
    }
    for (uint32_t rest = lanes & ~at_leaves; rest; rest &= rest - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(rest);
        const psi_capsule_node_t *node = &tree.nodes[numbers[lane]];
        float nearest[PSI_BRANCHES];
        unsigned met = test_node(rays, node, lane, nearest);
        push_children(&stacks[lane], node, met, nearest);
    }
    for (; at_leaves; at_leaves &= at_leaves - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(at_leaves);
        visit_leaf(rays, (visit_t){lane, numbers[lane]}, candidates);
    }
}

static void search_depth_first(rays_t *rays, uint32_t active)
{
    const psi_capsule_tree_t *tree = &rays->fast->tree;
    node_stack_t stacks[PSI_MOST_LANES];
    for (uint32_t lanes = active; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        const state_t *state = &rays->states[lane / PSI_DOUBLE_LANES];
        stacks[lane].pace =
            tree->scale * (rays->lines.dx[lane] * state->vx[lane % PSI_DOUBLE_LANES] +
                           rays->lines.dy[lane] * state->vy[lane % PSI_DOUBLE_LANES]);
        stacks[lane].entries[0] = (pending_t){-INFINITY, tree->root};
        stacks[lane].top = 1;
    }
    candidates_t candidates;
    for (; active; active = prune_stacks(rays, stacks, candidates.lanes)) {
        candidates.count = candidates.lanes = 0;
        for (; active; active = prune_stacks(rays, stacks, active & ~candidates.lanes))
            visit_nearest_nodes(rays, stacks, active, &candidates);
        try_pieces(rays, candidates.visits, candidates.count);
    }
}

#endif
