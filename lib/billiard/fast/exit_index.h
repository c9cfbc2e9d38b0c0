/* A table over all directed lines, like that of line_index.h, of those that leave the shape at
 * most once.  That is nearly all of them if it is nearly convex.  Any crossing that is found for
 * such a line is its exit, so the search may guess the piece and need rule out no other.
 *
 * The guess is a search through the vertices of the longest loop, for the last that lies to the
 * right of the line. */
#ifndef PSI_BILLIARD_FAST_EXIT_INDEX_H
#define PSI_BILLIARD_FAST_EXIT_INDEX_H

#include "billiard/fast/line_index.h"

enum {
    PSI_EXIT_PARTS = 2, /* into which it cuts each side of a cell of the index of lines */
    PSI_LEVEL_BITS = 4,
    PSI_VERTICES_AT_ONCE = 1 << PSI_LEVEL_BITS,
    PSI_MOST_LEVELS = 6 /* enough for 2^24 pieces */
};

/* Level k holds every 16^k-th vertex, in the tree's coordinates.  It runs on round the loop,
 * further than a search can go. */
typedef struct {
    float *x, *y;
} psi_vertex_level_t;

typedef struct {
    /* The first piece of the loop through which the cell's lines may leave, or INT32_MIN if they
     * may leave more than once. */
    int32_t *cells;
    int32_t first_piece, piece_count; /* of the loop */
    int level_count;
    bool is_even; /* level 0 lies evenly between the vertices of level 1, as on a sampled curve */
    psi_vertex_level_t levels[PSI_MOST_LEVELS];
} psi_exit_index_t;

/* It is left without cells if it would serve few lines. */
ps_status_t psi_exit_index_build(psi_exit_index_t *index, const psi_line_index_t *lines,
                                 const psi_capsule_tree_t *tree, size_t count,
                                 const psi_capsule_t *pieces);

void psi_exit_index_release(psi_exit_index_t *index);

#endif
