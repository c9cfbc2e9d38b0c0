/* Sparse LU that chooses its pivots as it goes, for matrices whose diagonal will not serve.  It
 * does what klu_factor() does, but polls, since pivoting can cause any amount of fill. */
#ifndef PSI_LINALG_PIVOTING_H
#define PSI_LINALG_PIVOTING_H

#include "linalg/solver.h"

typedef struct psi_pivoting psi_pivoting_t;

ps_status_t psi_create_pivoting(psi_pivoting_t **factors, const psi_ordered_pattern_t *pattern,
                                bool is_complex);
void psi_destroy_pivoting(psi_pivoting_t *factors);

/* `values` are in the order of the pattern, with complex ones interleaved. */
ps_status_t psi_factorize_pivoting(psi_pivoting_t *factors, const double *values);
void psi_solve_pivoting(psi_pivoting_t *factors, psi_planes_t x);

#endif
