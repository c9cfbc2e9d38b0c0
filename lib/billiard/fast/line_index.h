/* A table over all directed lines, by direction and offset, of the nodes of a capsule tree through
 * which each may leave.  It saves the upper levels of the tree.
 *
 * A direction (dx, dy) has |dx| + |dy| = 1, which needs no angle, and a line's offset is d x p. */
#ifndef PSI_BILLIARD_FAST_LINE_INDEX_H
#define PSI_BILLIARD_FAST_LINE_INDEX_H

#include "billiard/fast/capsule_tree.h"

enum {
    PSI_INDEXED_NODES = 64,
    PSI_LINE_DIRECTIONS = 128,
    PSI_LINE_OFFSETS = 64
};

typedef struct {
    uint64_t *cells; /* to be freed; a bit for each of the nodes */
    int32_t nodes[PSI_INDEXED_NODES];
    float scales[PSI_LINE_DIRECTIONS]; /* from an offset to its column, less the middle one */
} psi_line_index_t;

ps_status_t psi_line_index_build(psi_line_index_t *index, const psi_capsule_tree_t *tree);

/* Written so that NaN gives 0. */
static inline int psi_bin_of(float place, float last)
{
    place = place > 0 ? place : 0;
    return (int)(place < last ? place : last);
}

/* The rows go by dx, first for the directions that point up and then for the others. */
static inline uint64_t psi_look_up_line(const psi_line_index_t *index, float dx, float dy,
                                        float offset)
{
    const int half = PSI_LINE_DIRECTIONS / 2;
    int row = psi_bin_of((dx + 1) * (0.5F * (float)half), (float)half - 1) + half * (dy < 0);
    int column =
        psi_bin_of(offset * index->scales[row] + 0.5F * PSI_LINE_OFFSETS, PSI_LINE_OFFSETS - 1);
    return index->cells[row * PSI_LINE_OFFSETS + column];
}

#endif
