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

/* The rows go by dx, first for the directions that point up and then for the others.  The offset
 * must be from -2 to 2. */
static inline uint64_t *psi_line_cell(const psi_line_index_t *index, int row, float offset)
{
    int column = (int)(offset * index->scales[row] + 0.5F * PSI_LINE_OFFSETS);
    column = column > 0 ? column : 0;
    column = column < PSI_LINE_OFFSETS ? column : PSI_LINE_OFFSETS - 1;
    return &index->cells[row * PSI_LINE_OFFSETS + column];
}

#endif
