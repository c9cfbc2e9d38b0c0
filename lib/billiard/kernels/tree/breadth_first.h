/* For tables in which a line meets few walls: the index of lines gives the nodes to begin with, and
 * all lanes go down the tree together. */
#ifndef PSI_BILLIARD_KERNELS_TREE_BREADTH_FIRST_H
#define PSI_BILLIARD_KERNELS_TREE_BREADTH_FIRST_H

#include "billiard/kernels/tree/try_pieces.h"

enum {
    MOST_CACHED_NODES = 512 /* a larger tree, with its pieces, outgrows the second cache */
};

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
        prefetch_item((const char *)items + (size_t)visits[i].number * size, size);
}

/* Pieces that wait to be tried, so that they share vectors. */
typedef struct {
    visit_t visits[VISITS_AT_ONCE * (PSI_BRANCHES + 1) + PSI_DOUBLE_LANES];
    size_t count;
} queue_t;

PSI_INLINE void try_queue(rays_t *rays, queue_t *queue)
{
    bool is_large = rays->fast->tree.count > MOST_CACHED_NODES;
    prefetch(rays->fast->chords, sizeof *rays->fast->chords, queue->visits,
             is_large ? queue->count : 0);
    try_pieces(rays, queue->visits, queue->count);
    queue->count = 0;
}

static void descend(rays_t *rays, const visit_t *visits, size_t count, queue_t *queue)
{
    const psi_capsule_tree_t tree = rays->fast->tree;
    bool is_large = tree.count > MOST_CACHED_NODES;
    visit_t below[VISITS_AT_ONCE * PSI_BRANCHES];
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
        queue->count += list_children(&tested, met & leaves, queue->visits + queue->count);
        if (queue->count > VISITS_AT_ONCE)
            try_queue(rays, queue);
        if (met & ~leaves)
            descend(rays, below, list_children(&tested, met & ~leaves, below), queue);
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
        tested.bits[lane] = index->cells[rays->lines.cells[lane]];
        met |= (uint64_t)(tested.bits[lane] != 0) << lane;
    }
    queue_t queue;
    queue.count = 0;
    descend(rays, nodes, list_children(&tested, met, nodes), &queue);
    try_queue(rays, &queue);
}

#endif
