#include "geometry/box_tree.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

enum {
    POLLED_LEAVES = 1024
};

/* Leaves are split by one coordinate of the middle of their boxes, or of one end of their hulls. */
typedef struct {
    const psi_hull_t *hulls; /* of the items, or NULL */
    int end;
    bool by_x;
} split_t;

static psi_point_t doubled_center(psi_box_t box)
{
    return psi_add(box.low, box.high);
}

static double position(const psi_box_node_t *leaf, split_t split)
{
    psi_box_t box = split.hulls ? split.hulls[leaf->item].ends[split.end] : leaf->box;
    return split.by_x ? box.low.x + box.high.x : box.low.y + box.high.y;
}

/* The coordinate that is spread the widest. */
static split_t choose_split(const psi_box_node_t *leaves, size_t count, const psi_hull_t *hulls)
{
    split_t split = {hulls, 0, false};
    double widest = 0;
    for (int end = 0; end < (hulls ? 2 : 1); end++) {
        psi_box_t centers = PSI_EMPTY_BOX;
        for (size_t i = 0; i < count; i++)
            centers = psi_box_with(
                centers, doubled_center(hulls ? hulls[leaves[i].item].ends[end] : leaves[i].box));
        if (psi_box_size(centers) > widest)
            split = (split_t){hulls, end,
                              centers.high.x - centers.low.x > centers.high.y - centers.low.y};
        widest = psi_max(widest, psi_box_size(centers));
    }
    return split;
}

/* Put the lower half first: Hoare's FIND, with pivots from a fixed pseudo-random sequence so that
 * no regular layout makes it quadratic. */
static void halve(psi_box_node_t *leaves, size_t count, split_t split)
{
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)(count / 2);
    for (uint64_t state = count; low < high;) {
        state = state * UINT64_C(6364136223846793005) + 1;
        double pivot = position(&leaves[low + (ptrdiff_t)(state >> 33) % (high - low + 1)], split);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (position(&leaves[i], split) < pivot)
                i++;
            while (position(&leaves[j], split) > pivot)
                j--;
            if (i <= j) {
                psi_box_node_t swapped = leaves[i];
                leaves[i++] = leaves[j];
                leaves[j--] = swapped;
            }
        }
        if (j < middle)
            low = i;
        if (middle < i)
            high = j;
    }
}

static ps_status_t add_subtree(psi_box_tree_t *index, psi_box_node_t *leaves, size_t count,
                               const psi_hull_t *hulls)
{
    if (count >= POLLED_LEAVES)
        PSI_TRY(psi_poll());
    size_t own = index->count++;
    psi_box_node_t *node = &index->nodes[own];
    *node = leaves[0];
    if (hulls)
        index->hulls[own] = hulls[node->item];
    if (count > 1) {
        halve(leaves, count, choose_split(leaves, count, hulls));
        PSI_TRY(add_subtree(index, leaves, count / 2, hulls));
        size_t second = index->count;
        PSI_TRY(add_subtree(index, leaves + count / 2, count - count / 2, hulls));
        node->box = psi_box_union(node[1].box, index->nodes[second].box);
        node->item = -1;
        for (int end = 0; hulls && end < 2; end++)
            index->hulls[own].ends[end] =
                psi_box_union(index->hulls[own + 1].ends[end], index->hulls[second].ends[end]);
    }
    node->after = (uint32_t)index->count;
    return PS_OK;
}

static ps_status_t build(psi_box_tree_t *index, size_t count, psi_box_fn box, const void *context,
                         const psi_hull_t *hulls)
{
    psi_box_node_t *leaves = psi_allocate(count, sizeof *leaves);
    if (!leaves)
        return PS_ENOMEM;
    size_t used = 0;
    for (size_t item = 0; item < count; item++) {
        leaves[used] = (psi_box_node_t){.box = box(context, item), .item = (int32_t)item};
        used += psi_boxes_meet(leaves[used].box, leaves[used].box);
    }
    ps_status_t status = PS_OK;
    if (used > 0) {
        index->nodes = psi_allocate(2 * used - 1, sizeof *index->nodes);
        if (hulls && index->nodes)
            index->hulls = psi_allocate(2 * used - 1, sizeof *index->hulls);
        bool ready = index->nodes && (index->hulls || !hulls);
        status = ready ? add_subtree(index, leaves, used, hulls) : PS_ENOMEM;
    }
    free(leaves);
    return status;
}

ps_status_t psi_box_tree_build(psi_box_tree_t *index, size_t count, psi_box_fn box,
                               const void *context)
{
    *index = (psi_box_tree_t){0};
    return build(index, count, box, context, NULL);
}

static psi_box_t box_of_hull(const void *hulls, size_t item)
{
    const psi_box_t *ends = ((const psi_hull_t *)hulls)[item].ends;
    return psi_box_union(ends[0], ends[1]);
}

/* Items that lie alike must have their ends in the same order. */
static psi_hull_t in_order(psi_hull_t hull)
{
    psi_point_t along = psi_subtract(hull.ends[1].low, hull.ends[0].low);
    bool forwards = (fabs(along.x) > fabs(along.y) ? along.x : along.y) >= 0;
    return (psi_hull_t){{hull.ends[!forwards], hull.ends[forwards]}};
}

static double area(psi_box_t box)
{
    return psi_boxes_meet(box, box) ? (box.high.x - box.low.x) * (box.high.y - box.low.y) : 0;
}

ps_status_t psi_hull_tree_build(psi_box_tree_t *index, size_t count, psi_hull_fn hull,
                                const void *context)
{
    *index = (psi_box_tree_t){0};
    psi_hull_t *hulls = psi_allocate(count, sizeof *hulls);
    if (!hulls)
        return PS_ENOMEM;
    psi_box_t whole = PSI_EMPTY_BOX;
    double covered = 0;
    for (size_t item = 0; item < count; item++) {
        hulls[item] = in_order(hull(context, item));
        whole = psi_box_union(whole, box_of_hull(hulls, item));
        covered += area(box_of_hull(hulls, item));
    }
    ps_status_t status =
        build(index, count, box_of_hull, hulls, covered > 4 * area(whole) ? hulls : NULL);
    free(hulls);
    return status;
}

void psi_box_tree_release(psi_box_tree_t *index)
{
    free(index->nodes);
    free(index->hulls);
    *index = (psi_box_tree_t){0};
}

/* Narrow a range of t to where (1 - t) first + t second >= 0. */
static void clip(double first, double second, double range[2])
{
    if (first < 0)
        range[0] = psi_max(range[0], second < 0 ? INFINITY : first / (first - second));
    else if (second < 0)
        range[1] = psi_min(range[1], first / (first - second));
}

/* The hull is swept by the boxes (1 - t) ends[0] + t ends[1]. */
bool psi_search_meets_hull(const psi_search_t *search, const psi_hull_t *hull)
{
    double room[2][6], range[2] = {0, 1};
    for (int end = 0; end < 2; end++) {
        psi_box_t box = hull->ends[end];
        psi_point_t low = psi_subtract(box.low, search->through), normal = search->normal;
        psi_point_t high = psi_subtract(box.high, search->through);
        double middle = psi_dot(normal, psi_add(low, high));
        double spread = fabs(normal.x) * (high.x - low.x) + fabs(normal.y) * (high.y - low.y);
        room[end][0] = spread + 2 * search->width - middle;
        room[end][1] = spread + 2 * search->width + middle;
        room[end][2] = search->box.high.x - box.low.x;
        room[end][3] = search->box.high.y - box.low.y;
        room[end][4] = box.high.x - search->box.low.x;
        room[end][5] = box.high.y - search->box.low.y;
    }
    for (int side = 0; side < 6; side++)
        clip(room[0][side], room[1][side], range);
    return range[0] <= range[1];
}

psi_search_t psi_search_along(psi_point_t from, psi_point_t to, double width)
{
    psi_point_t chord = psi_subtract(to, from);
    return (psi_search_t){.box = psi_box_grown(psi_box_with((psi_box_t){from, from}, to), width),
                          .normal = psi_left(chord),
                          .through = from,
                          .width = width * psi_norm(chord)};
}
