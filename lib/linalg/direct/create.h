/* Choosing an LU factorisation, and laying out its matrix. */
#ifndef PSI_LINALG_DIRECT_CREATE_H
#define PSI_LINALG_DIRECT_CREATE_H

#include "linalg/solver.h"

ps_status_t psi_create_direct_solver(psi_linear_solver_t **solver, psi_layout_t layout,
                                     const psi_pencil_t *pencil, bool is_complex);

#endif
