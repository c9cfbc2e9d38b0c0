#include "geometry/box_tree.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

enum {
    POLLED_LEAVES = 1024
};

static double position(const psi_node_t *leaf, bool by_x)
{
    return by_x ? leaf->box.low.x + leaf->box.high.x : leaf->box.low.y + leaf->box.high.y;
}

/* Put the lower half first: Hoare's FIND, with pivots from a fixed pseudo-random sequence so that
 * no regular layout makes it quadratic. */
static void halve(psi_node_t *leaves, size_t count, bool by_x)
{
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)(count / 2);
    for (uint64_t state = count; low < high;) {
        state = state * UINT64_C(6364136223846793005) + 1;
        double pivot = position(&leaves[low + (ptrdiff_t)(state >> 33) % (high - low + 1)], by_x);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (position(&leaves[i], by_x) < pivot)
                i++;
            while (position(&leaves[j], by_x) > pivot)
                j--;
            if (i <= j) {
                psi_node_t swapped = leaves[i];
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

static ps_status_t add_subtree(psi_box_tree_t *index, psi_node_t *leaves, size_t count)
{
    if (count >= POLLED_LEAVES)
        PSI_TRY(psi_poll());
    psi_node_t *node = &index->nodes[index->count++];
    *node = leaves[0];
    if (count > 1) {
        psi_box_t centers = PSI_EMPTY_BOX;
        for (size_t i = 0; i < count; i++) {
            node->box = psi_box_union(node->box, leaves[i].box);
            centers = psi_box_with(centers, psi_add(leaves[i].box.low, leaves[i].box.high));
        }
        node->item = -1;
        halve(leaves, count, centers.high.x - centers.low.x > centers.high.y - centers.low.y);
        PSI_TRY(add_subtree(index, leaves, count / 2));
        PSI_TRY(add_subtree(index, leaves + count / 2, count - count / 2));
    }
    node->after = (uint32_t)index->count;
    return PS_OK;
}

ps_status_t psi_box_tree_build(psi_box_tree_t *index, size_t count, psi_box_fn box,
                               const void *context)
{
    *index = (psi_box_tree_t){0};
    psi_node_t *leaves = psi_allocate(count, sizeof *leaves);
    if (!leaves)
        return PS_ENOMEM;
    size_t used = 0;
    for (size_t item = 0; item < count; item++) {
        leaves[used] = (psi_node_t){.box = box(context, item), .item = (int32_t)item};
        used += psi_boxes_meet(leaves[used].box, leaves[used].box);
    }
    ps_status_t status = PS_OK;
    if (used > 0) {
        index->nodes = psi_allocate(2 * used - 1, sizeof *index->nodes);
        status = index->nodes ? add_subtree(index, leaves, used) : PS_ENOMEM;
    }
    free(leaves);
    return status;
}

psi_search_t psi_search_along(psi_point_t from, psi_point_t to, double width)
{
    psi_point_t chord = psi_subtract(to, from);
    return (psi_search_t){.box = psi_box_grown(psi_box_with((psi_box_t){from, from}, to), width),
                          .normal = psi_left(chord),
                          .through = from,
                          .width = width * psi_norm(chord)};
}
