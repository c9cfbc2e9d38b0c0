/* The small, dense eigenproblem H q = lambda G q of a Rayleigh-Ritz step. */
#ifndef PSI_LINALG_EIGEN_RAYLEIGH_RITZ_H
#define PSI_LINALG_EIGEN_RAYLEIGH_RITZ_H

#include "core/status.h"

typedef struct {
    size_t count;
    double *gram, *projection; /* G and H: only the upper triangles are read, and both are lost */
    double *vectors;           /* each row is a q, with q G q = 1 */
    double *values;            /* ascending */
    double independence;       /* the least eigenvalue of G, once its diagonal is scaled to 1 */
    double *spare;             /* two rows */
} psi_ritz_t;

ps_status_t psi_ritz_create(psi_ritz_t *ritz, size_t count);
void psi_ritz_release(psi_ritz_t *ritz);
ps_status_t psi_ritz_solve(psi_ritz_t *ritz);

#endif
