/* Each loop has a subtree of consecutive pieces, which is Ballard's strip tree.  The loops are then
 * halved by position, three times for each node. */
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
        .slope = slope};
}

psi_capsule_t psi_capsule_around(size_t count, const psi_capsule_t *capsules, double scale)
{
    return enclose((group_t){capsules, count, sizeof *capsules}, scale);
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

size_t psi_loop_length(size_t count, const psi_capsule_t *pieces)
{
    size_t length = 1;
    while (length < count && !pieces[length - 1].ends_loop)
        length++;
    return length;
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

/* How the members under a node are shared among its branches. */
typedef struct {
    bool by_position; /* or else in their order */
    size_t apart;     /* the first so many have a branch to themselves */
} sharing_t;

static ps_status_t join(psi_capsule_tree_t *tree, member_t *members, size_t count,
                        sharing_t sharing, member_t *joined)
{
    if (count == 1) {
        *joined = *members;
        return PS_OK;
    }
    PSI_TRY(psi_poll_round((size_t)tree->count));
    member_t whole = {enclose((group_t){&members->capsule, count, sizeof *members}, tree->scale),
                      add_node(tree)};
    size_t size = 1, apart = sharing.apart;
    while (size * (PSI_BRANCHES - (apart > 0)) < count - apart)
        size *= PSI_BRANCHES;
    if (sharing.by_position)
        divide(members + apart, count - apart, size);
    for (size_t first = 0, branch = 0, part; first < count; first += part, branch++) {
        part = first < apart ? apart : psi_min_size(size, count - first);
        member_t child;
        PSI_TRY(join(tree, members + first, part, (sharing_t){sharing.by_position, 0}, &child));
        set_branch(tree, whole.node, branch, &child.capsule, child.node);
    }
    *joined = whole;
    return PS_OK;
}

static size_t count_groups(size_t count)
{
    return (count + PSI_BRANCHES - 1) / PSI_BRANCHES;
}

/* Of the nodes above so many members.  Each level has at most one that is not full. */
static size_t count_nodes(size_t members)
{
    return members > 1 ? count_groups(members) + count_nodes(count_groups(members)) : 0;
}

static ps_status_t add_leaves(psi_capsule_tree_t *tree, size_t count, const psi_capsule_t *pieces,
                              member_t *members)
{
    for (size_t first = 0; first < count;) {
        PSI_TRY(psi_poll_round((size_t)tree->count));
        size_t size = psi_loop_length(psi_min_size(count - first, PSI_BRANCHES), pieces + first);
        int32_t leaf = add_node(tree);
        members[leaf] = (member_t){psi_capsule_around(size, pieces + first, tree->scale), leaf};
        members[leaf].capsule.ends_loop = pieces[first + size - 1].ends_loop;
        for (size_t branch = 0; branch < size; branch++, first++)
            set_branch(tree, leaf, branch, &pieces[first], (int32_t)first);
    }
    tree->leaf_count = tree->count;
    return PS_OK;
}

/* Replace the leaves by the loops. */
static ps_status_t join_leaves(psi_capsule_tree_t *tree, member_t *members, size_t *loops)
{
    *loops = 0;
    for (size_t first = 0, end = 1; end <= (size_t)tree->leaf_count; end++) {
        if (end < (size_t)tree->leaf_count && !members[end - 1].capsule.ends_loop)
            continue;
        PSI_TRY(join(tree, members + first, end - first, (sharing_t){0}, &members[(*loops)++]));
        first = end;
    }
    return PS_OK;
}

/* A loop that spans the table, as its rim does, would make every node above it as large. */
static ps_status_t join_loops(psi_capsule_tree_t *tree, member_t *loops, size_t count)
{
    size_t large = 0;
    for (size_t i = 0; i < count; i++) {
        member_t loop = loops[i];
        if (loop.capsule.radius * tree->scale > 1.0 / 8) {
            loops[i] = loops[large];
            loops[large++] = loop;
        }
    }
    member_t root;
    PSI_TRY(join(tree, loops, count, (sharing_t){true, large < count ? large : 0}, &root));
    tree->root = root.node;
    return PS_OK;
}

static ps_status_t add_nodes(psi_capsule_tree_t *tree, size_t count, const psi_capsule_t *pieces,
                             member_t *members)
{
    size_t loops;
    PSI_TRY(add_leaves(tree, count, pieces, members));
    PSI_TRY(join_leaves(tree, members, &loops));
    return join_loops(tree, members, loops);
}

ps_status_t psi_capsule_tree_build(psi_capsule_tree_t *tree, size_t count,
                                   const psi_capsule_t *pieces, psi_box_t bounds, double margin)
{
    double scale = 1 / psi_box_size(bounds);
    *tree = (psi_capsule_tree_t){.center = psi_midpoint(bounds.low, bounds.high),
                                 .scale = scale,
                                 .slack = (float)(single_rounding + margin * scale)};
    size_t loops = 0, leaves = 0, nodes = 0;
    for (size_t first = 0, length; first < count; first += length, loops++) {
        length = psi_loop_length(count - first, pieces + first);
        leaves += count_groups(length);
        nodes += count_nodes(count_groups(length));
    }
    nodes += leaves + 2 * count_nodes(loops) + 1; /* the large loops are joined apart */
    void *block;
    PSI_TRY(psi_allocate_aligned(&block, nodes, sizeof *tree->nodes));
    tree->nodes = block;
    member_t *members = psi_allocate(leaves, sizeof *members);
    ps_status_t status = members ? add_nodes(tree, count, pieces, members) : PS_ENOMEM;
    free(members);
    return status;
}
