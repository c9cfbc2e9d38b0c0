/* Making the scaling method's levels accurate, and estimating their errors. */
#ifndef PSI_SPECTRUM_SCALING_CORRECTION_H
#define PSI_SPECTRUM_SCALING_CORRECTION_H

#include "spectrum/scaling/basis.h"

/* Its eigenfunction is psi_basis_combine(basis, coefficients, k, r). */
typedef struct {
    double k, error;
    double uncorrected;
    const psi_basis_t *basis;
    double *coefficients;
} psi_level_t;

/* NaN counts as infinite. */
double psi_worst_error(size_t count, const psi_level_t *levels);

/* One past the last of the ascending levels, from `first` on, that are each within `gap` of the
 * next. */
size_t psi_cluster_end(double gap, size_t count, const psi_level_t *levels, size_t first);

/* Correct ascending levels of one basis, and normalise them.  Neighbours nearer than `cluster_gap`
 * are taken together. */
ps_status_t psi_correct_levels(const psi_quadrature_t *quadrature, double cluster_gap, size_t count,
                               psi_level_t *levels);

#endif
