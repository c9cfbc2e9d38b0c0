/* The dense eigenproblem H q = lambda G q of a Rayleigh-Ritz step. */
#ifndef PSI_LINALG_EIGEN_RAYLEIGH_RITZ_H
#define PSI_LINALG_EIGEN_RAYLEIGH_RITZ_H

#include "linalg/eigen/cholesky.h"
#include "linalg/eigen/symmetric_qr.h"

/* What becomes of the directions in which G vanishes to rounding. */
typedef enum {
    PSI_KEEP_DEPENDENT,
    PSI_DROP_DEPENDENT
} psi_dependence_t;

typedef struct {
    size_t count;
    double *gram, *projection; /* G and H: only the upper triangles are read, and both are lost */
    double *vectors;           /* each row is a q, with q G q = 1 */
    psi_orthonormal_basis_t basis;
    psi_symmetric_qr_t qr; /* it has the eigenvalues, and their count */
} psi_ritz_t;

/* G and H start as zero.  Release it whether or not this succeeds. */
ps_status_t psi_ritz_create(psi_ritz_t *ritz, size_t count);
void psi_ritz_release(psi_ritz_t *ritz);

ps_status_t psi_ritz_find_values(psi_ritz_t *ritz, psi_dependence_t dependence);

/* Those of `count` eigenvalues, from number `first` on. */
ps_status_t psi_ritz_find_vectors(psi_ritz_t *ritz, size_t first, size_t count);

static inline double psi_ritz_value(const psi_ritz_t *ritz, size_t index)
{
    return ritz->qr.eigenvalues[index].value;
}

#endif
