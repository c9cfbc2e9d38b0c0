/* Sparse LU, which needs SuiteSparse KLU. */
#ifndef PSI_LINALG_SPARSE_SPARSE_LU_H
#define PSI_LINALG_SPARSE_SPARSE_LU_H

#include "linalg/solver.h"

/* PS_ENOTSUP, naming the package, if this build has no sparse solver. */
ps_status_t psi_require_sparse_solver(void);

ps_status_t psi_create_sparse_solver(psi_linear_solver_t **solver, const psi_pencil_t *pencil,
                                     bool is_complex);

/* Order the pattern as a solver would, but allocate no factors. */
ps_status_t psi_predict_fill(const psi_pencil_t *pencil, psi_fill_t *fill);

#endif
