/* Dirichlet eigenvalues of the Laplacian on a shape, without a grid.  See physsim-spectrum(7).
 *
 * A level is a wavenumber k at which -Laplacian u = k^2 u has a solution that is zero on the
 * boundary.  Levels are found by the scaling method of Vergini and Saraceno. */
#ifndef PHYSSIM_SPECTRUM_H
#define PHYSSIM_SPECTRUM_H

#include <physsim/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ps_spectrum ps_spectrum_t;

/* The symmetry of an eigenfunction under a reflection. */
typedef enum ps_parity {
    PS_PARITY_EVEN = 0,
    PS_PARITY_ODD = 1
} ps_parity_t;

/* The shape must be star-shaped, with no holes and no re-entrant corners.  Any other gives
 * PS_EINVAL; use ps_membrane_get_modes for it. */
PS_API ps_status_t ps_spectrum_create(ps_spectrum_t **spectrum, const ps_shape_t *shape);
PS_API ps_status_t ps_spectrum_destroy(ps_spectrum_t *spectrum);

/* Restrict searches to the eigenfunctions with this parity under reflection in the line through the
 * shape's centroid, at `angle` radians to the x axis.  A second mirror must meet the first at pi /
 * n, for an integer n from 2 to 64; if n is odd, their parities must agree.  The levels found so
 * far are discarded. */
PS_API ps_status_t ps_spectrum_add_mirror(ps_spectrum_t *spectrum, double angle,
                                          ps_parity_t parity);

/* One thread is the default, and 0 means all usable cores.  The results do not depend on it. */
PS_API ps_status_t ps_spectrum_set_threads(ps_spectrum_t *spectrum, size_t threads);
PS_API size_t ps_spectrum_threads(const ps_spectrum_t *spectrum);
PS_API ps_status_t ps_spectrum_set_progress(ps_spectrum_t *spectrum, ps_progress_fn progress,
                                            void *user);

/* Find the lowest `count` levels, or all those with low <= k <= high, in place of any found before.
 * PS_ECONVERGE means that they are not accurate enough, or that their number disagrees with Weyl's
 * law.  A failed or stopped search discards its work and keeps the earlier levels. */
PS_API ps_status_t ps_spectrum_find_lowest(ps_spectrum_t *spectrum, size_t count);
PS_API ps_status_t ps_spectrum_find_between(ps_spectrum_t *spectrum, double low, double high);

/* The number of levels found. */
PS_API size_t ps_spectrum_level_count(const ps_spectrum_t *spectrum);

/* Their wavenumbers, ascending and repeated by multiplicity, and estimates of their absolute
 * errors.  `errors` may be NULL. */
PS_API ps_status_t ps_spectrum_get_levels(const ps_spectrum_t *spectrum, size_t capacity,
                                          double *wavenumbers, double *errors);

/* The eigenfunction of level `index` at `count` rows of (x, y), and 0 outside the shape.  The
 * integral of its square over the whole shape is 1. */
PS_API ps_status_t ps_spectrum_get_eigenfunction(ps_spectrum_t *spectrum, size_t index,
                                                 size_t count, const double *points,
                                                 double *values);

/* Weyl's law, with its terms for the perimeter, curvature and corners: the mean number of levels of
 * the symmetry class below each of `count` wavenumbers.  Applied to the levels, it unfolds them to
 * a mean spacing of 1. */
PS_API ps_status_t ps_spectrum_get_weyl_counts(const ps_spectrum_t *spectrum, size_t count,
                                               const double *wavenumbers, double *counts);

/* The latest search's check against Weyl's law: the smoothed number of levels found minus the
 * number expected, and the largest magnitude of that excess which the check allows. */
PS_API ps_status_t ps_spectrum_get_weyl_excess(const ps_spectrum_t *spectrum, double *excess,
                                               double *allowed);

#ifdef __cplusplus
}
#endif

#endif
