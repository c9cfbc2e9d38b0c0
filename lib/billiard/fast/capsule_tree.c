/* A leaf holds consecutive pieces of one loop.  The leaves are then halved by position, three
 * times for each node. */
#include "billiard/fast/capsule_tree.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

/* Several times what single precision loses in a ray's distance from a point. */
static const double single_rounding = 0x1p-20;

typedef struct {
    psi_capsule_t capsule;
    int32_t node;
} member_t;

typedef struct {
    const psi_capsule_t *first;
    size_t count, stride; /* in bytes */
} group_t;

static const psi_capsule_t *member_of(group_t group, size_t i)
{
    return (const psi_capsule_t *)(const void *)((const char *)group.first + i * group.stride);
}

/* The principal axis of the ends, turned the way that the first member runs.  The mean of the
 * squares of complex numbers points along twice its angle. */
static psi_point_t principal_axis(group_t group, psi_point_t mean, double scale)
{
    psi_point_t sum = {0, 0};
    for (size_t i = 0; i < 2 * group.count; i++) {
        psi_point_t d = psi_scale(scale, psi_subtract(member_of(group, i / 2)->ends[i % 2], mean));
        sum = psi_add(sum, psi_multiply(d, d));
    }
    double norm = psi_norm(sum);
    if (!(norm > 0))
        return (psi_point_t){1, 0};
    psi_point_t axis = psi_unit(sum.x > 0 ? (psi_point_t){norm + sum.x, sum.y}
                                          : (psi_point_t){sum.y, norm - sum.x});
    psi_point_t chord = psi_subtract(group.first->ends[1], group.first->ends[0]);
    return psi_scale(copysign(1, psi_dot(axis, chord)), axis);
}

/* The tangent of the sum of two angles, while that is well short of a right angle. */
static double slope_from(psi_point_t axis, const psi_capsule_t *member)
{
    psi_point_t chord = psi_subtract(member->ends[1], member->ends[0]);
    double run = psi_dot(axis, chord), rise = fabs(psi_cross(axis, chord));
    if (!(rise < 2 * run && member->slope * rise < run / 2))
        return INFINITY;
    return (rise + member->slope * run) / (run - member->slope * rise);
}

static psi_capsule_t enclose(group_t group, double scale)
{
    psi_point_t origin = group.first->ends[0], shift = {0, 0};
    for (size_t i = 0; i < 2 * group.count; i++)
        shift = psi_add(shift, psi_subtract(member_of(group, i / 2)->ends[i % 2], origin));
    psi_point_t mean = psi_along(origin, 0.5 / (double)group.count, shift);
    psi_point_t axis = principal_axis(group, mean, scale);
    psi_box_t box = PSI_EMPTY_BOX; /* along the axis and across it */
    double slope = 0;
    for (size_t i = 0; i < 2 * group.count; i++) {
        const psi_capsule_t *member = member_of(group, i / 2);
        psi_point_t d = psi_subtract(member->ends[i % 2], mean);
        psi_point_t place = {psi_dot(axis, d), psi_cross(axis, d)}, reach = {0, member->radius};
        box = psi_box_union(box, (psi_box_t){psi_subtract(place, reach), psi_add(place, reach)});
        slope = i % 2 ? psi_max(slope, slope_from(axis, member)) : slope;
    }
    psi_point_t middle = psi_along(mean, (box.low.y + box.high.y) / 2, psi_left(axis));
    return (psi_capsule_t){
        {psi_along(middle, box.low.x, axis), psi_along(middle, box.high.x, axis)},
        (box.high.y - box.low.y) / 2,
        slope,
        false};
}

static int32_t add_node(psi_capsule_tree_t *tree)
{
    psi_capsule_node_t *node = &tree->nodes[tree->count];
    for (int branch = 0; branch < PSI_BRANCHES; branch++)
        node->x[branch] = NAN;
    return tree->count++;
}

static void set_branch(const psi_capsule_tree_t *tree, int32_t number, size_t branch,
                       const psi_capsule_t *capsule, int32_t child)
{
    psi_capsule_node_t *node = &tree->nodes[number];
    psi_point_t middle =
        psi_subtract(psi_midpoint(capsule->ends[0], capsule->ends[1]), tree->center);
    psi_point_t half = psi_scale(tree->scale / 2, psi_subtract(capsule->ends[1], capsule->ends[0]));
    node->x[branch] = (float)(middle.x * tree->scale);
    node->y[branch] = (float)(middle.y * tree->scale);
    node->half_x[branch] = (float)half.x;
    node->half_y[branch] = (float)half.y;
    node->radius[branch] = (float)(capsule->radius * tree->scale) + tree->slack;
    node->least_rise[branch] =
        capsule->slope < 1e6 ? -(float)(capsule->slope * psi_norm(half)) - tree->slack : -INFINITY;
    node->children[branch] = child;
}

static size_t leaf_size(size_t count, const psi_capsule_t *pieces)
{
    size_t size = 1;
    while (size < psi_min_size(count, PSI_BRANCHES) && !pieces[size - 1].ends_loop)
        size++;
    return size;
}

static double key_of(const member_t *member, psi_point_t axis)
{
    return psi_dot(axis, psi_add(member->capsule.ends[0], member->capsule.ends[1]));
}

/* Hoare's selection, along the longer side of the box of the middles. */
static void split(member_t *members, size_t count, size_t rank)
{
    psi_box_t box = PSI_EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        box = psi_box_with(box, psi_add(members[i].capsule.ends[0], members[i].capsule.ends[1]));
    bool wide = box.high.x - box.low.x > box.high.y - box.low.y;
    psi_point_t axis = {wide, !wide};
    uint64_t seed = count;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        seed = seed * UINT64_C(6364136223846793005) + 1;
        double pivot = key_of(&members[low + (ptrdiff_t)(seed >> 33) % (high - low + 1)], axis);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (key_of(&members[i], axis) < pivot)
                i++;
            while (key_of(&members[j], axis) > pivot)
                j--;
            if (i <= j) {
                member_t swapped = members[i];
                members[i++] = members[j];
                members[j--] = swapped;
            }
        }
        low = j < (ptrdiff_t)rank ? i : low;
        high = (ptrdiff_t)rank < i ? j : high;
    }
}

/* Order the members into parts of `size`, of which only the last may be smaller. */
static void divide(member_t *members, size_t count, size_t size)
{
    if (count <= size)
        return;
    size_t rank = (count + size - 1) / size / 2 * size;
    split(members, count, rank);
    divide(members, rank, size);
    divide(members + rank, count - rank, size);
}

static ps_status_t join(psi_capsule_tree_t *tree, member_t *members, size_t count, int32_t *number)
{
    if (count == 1) {
        *number = members->node;
        return PS_OK;
    }
    PSI_TRY(psi_poll_round((size_t)tree->count));
    size_t size = 1;
    while (size * PSI_BRANCHES < count)
        size *= PSI_BRANCHES;
    divide(members, count, size);
    *number = add_node(tree);
    for (size_t first = 0; first < count; first += size) {
        group_t group = {&members[first].capsule, psi_min_size(size, count - first),
                         sizeof *members};
        psi_capsule_t capsule = enclose(group, tree->scale);
        int32_t child;
        PSI_TRY(join(tree, members + first, group.count, &child));
        set_branch(tree, *number, first / size, &capsule, child);
    }
    return PS_OK;
}

static ps_status_t add_leaves(psi_capsule_tree_t *tree, size_t count, const psi_capsule_t *pieces,
                              member_t *members)
{
    for (size_t first = 0; first < count;) {
        PSI_TRY(psi_poll_round((size_t)tree->count));
        group_t group = {pieces + first, leaf_size(count - first, pieces + first), sizeof *pieces};
        int32_t leaf = add_node(tree);
        members[leaf] = (member_t){enclose(group, tree->scale), leaf};
        for (size_t branch = 0; branch < group.count; branch++, first++)
            set_branch(tree, leaf, branch, &pieces[first], (int32_t)first);
    }
    tree->leaf_count = tree->count;
    return PS_OK;
}

/* Each level has at most one node that is not full. */
ps_status_t psi_capsule_tree_build(psi_capsule_tree_t *tree, size_t count,
                                   const psi_capsule_t *pieces, psi_box_t bounds, double margin)
{
    double scale = 1 / psi_box_size(bounds);
    *tree = (psi_capsule_tree_t){.center = psi_midpoint(bounds.low, bounds.high),
                                 .scale = scale,
                                 .slack = (float)(single_rounding + margin * scale)};
    size_t leaves = 0;
    for (size_t first = 0; first < count; first += leaf_size(count - first, pieces + first))
        leaves++;
    void *block;
    PSI_TRY(psi_allocate_aligned(&block, leaves + leaves / (PSI_BRANCHES - 1) + PSI_DEEPEST_TREE,
                                 sizeof *tree->nodes));
    tree->nodes = block;
    member_t *members = psi_allocate(leaves, sizeof *members);
    if (!members)
        return PS_ENOMEM;
    ps_status_t status = add_leaves(tree, count, pieces, members);
    if (status == PS_OK)
        status = join(tree, members, leaves, &tree->root);
    free(members);
    return status;
}
