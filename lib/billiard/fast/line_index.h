/* A table over all directed lines, by direction and offset, of the nodes of a capsule tree through
 * which each may leave.  It saves the upper levels of the tree.
 *
 * A direction (dx, dy) has |dx| + |dy| = 1, which needs no angle, and a line's offset is d x p. */
#ifndef PSI_BILLIARD_FAST_LINE_INDEX_H
#define PSI_BILLIARD_FAST_LINE_INDEX_H

#include "billiard/fast/capsule_tree.h"
#include "billiard/number.h"

enum {
    PSI_INDEXED_NODES = 64,
    PSI_LINE_DIRECTIONS = 128,
    PSI_LINE_OFFSETS = 64
};

typedef struct {
    uint64_t *cells; /* to be freed; a bit for each of the nodes */
    int32_t nodes[PSI_INDEXED_NODES];
    psi_point_t reach; /* half the sides of the table's bounds, in the tree's coordinates */
} psi_line_index_t;

ps_status_t psi_line_index_build(psi_line_index_t *index, const psi_capsule_tree_t *tree,
                                 psi_box_t bounds);

/* The rows go by dx, first for the directions that point up and then for the others.  This gives
 * the row within its half, before it is clamped and rounded down. */
static inline psi_number_t psi_line_row(psi_number_t dx)
{
    return (dx + 1) * (PSI_LINE_DIRECTIONS / 4.0);
}

/* The same for the columns, which share out the offsets of the lines that meet the bounds. */
static inline psi_number_t psi_line_column(const psi_line_index_t *index, psi_pair_t direction,
                                           psi_number_t offset)
{
    psi_number_t widest = psi_number_size(direction.x) * index->reach.y +
                          psi_number_size(direction.y) * index->reach.x;
    return (offset / widest + 1) * (PSI_LINE_OFFSETS / 2.0);
}

/* The directions at the two edges of a row, when each side of a cell is cut into `parts`. */
void psi_line_row_edges(int row, int parts, psi_point_t directions[2]);

/* The first and the last column of the lines, with directions between two, that meet a capsule. */
void psi_line_columns(const psi_line_index_t *index, const psi_point_t directions[2],
                      const psi_capsule_t *capsule, int parts, int columns[2]);

#endif
