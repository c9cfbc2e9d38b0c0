/* Sparse LU on diagonal pivots, for matrices that fill in heavily, as those of meshes do.
 *
 * The pattern is made symmetric, so that L and the transpose of U have the same shape.  A run of
 * columns with the same rows is a supernode, and is stored as a dense panel for each, on which
 * vector kernels are several times faster than KLU's scalar ones. */
#ifndef PSI_LINALG_SPARSE_SUPERNODES_H
#define PSI_LINALG_SPARSE_SUPERNODES_H

#include "linalg/solver.h"

enum {
    PSI_PANEL_SLACK = 16 /* a kernel may read this far beyond a column */
};

/* Its columns are the first `width` of its rows.  L's panel is at `offset`, and U's follows. */
typedef struct {
    size_t width, height, offset;
    int *rows;
} psi_supernode_t;

typedef struct psi_supernodes psi_supernodes_t;

typedef struct {
    /* `values` are in the order of the pattern, with complex ones interleaved.  PS_ESINGULAR if
     * the diagonal pivots are not stable. */
    ps_status_t (*factorize)(psi_supernodes_t *factors, const double *values);
    void (*solve)(psi_supernodes_t *factors, psi_split_complex_t x);
} psi_supernodal_methods_t;

struct psi_supernodes {
    size_t size, entries, count, length;
    const int *order; /* the original index of each row and column */
    psi_supernode_t *nodes;
    int *owners;   /* the supernode of each column */
    int *relative; /* room for a supernode's rows, as places among another's */
    int *all_rows;
    size_t *places; /* of each entry of the matrix, in the panels */
    psi_split_complex_t panels, reciprocals, column, multipliers;
    double *headroom; /* how much more may yet be subtracted from each diagonal entry */
};

/* *factors stays NULL if the symmetric pattern would give L more than `most_entries`.  Destroy it
 * even after a failure. */
ps_status_t psi_create_supernodes(psi_supernodes_t **factors, const psi_ordered_pattern_t *pattern,
                                  double most_entries, bool is_complex);
void psi_destroy_supernodes(psi_supernodes_t *factors);

#endif
