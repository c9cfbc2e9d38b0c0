/* Sampling a callback along a curve, and closing in on one of its roots. */
#ifndef PSI_SHAPE_RAYCAST_IMPLICIT_REFINE_H
#define PSI_SHAPE_RAYCAST_IMPLICIT_REFINE_H

#include "shape/implicit/level_set.h"
#include "shape/raycast/landing.h"

typedef struct {
    const psi_level_set_t *level_set;
    const psi_curve_t *curve;
    double exactness; /* a sample this near the wall is on it */
    unsigned samples;
} psi_sampler_t;

typedef struct {
    double u, value, slope; /* g(u) = f(curve(u)), and g' */
    psi_point_t point, gradient;
    double steepness; /* |grad f|, or a lower bound if there is no gradient */
    bool has_gradient;
    bool behind; /* g < 0, or g is zero to rounding and falling */
} psi_sample_t;

/* A scan without a gradient callback gets only the slope, which takes one more call, not eight. */
ps_status_t psi_sampler_sample(psi_sampler_t *sampler, double u, psi_sample_t *sample);
ps_status_t psi_sampler_add_gradient(const psi_sampler_t *sampler, psi_sample_t *sample);

/* A sample from what is known at a point. */
psi_sample_t psi_sampler_describe(const psi_sampler_t *sampler, double u, psi_point_t point,
                                  double value, psi_point_t gradient);

/* The root next to `near` of the cubic through the values and slopes of two samples.  It may be
 * anywhere, or NaN. */
double psi_predict_root(const psi_sample_t *near, const psi_sample_t *far);

/* The root between a sample in front of the wall and a later one behind it, with its gradient. */
ps_status_t psi_sampler_refine(psi_sampler_t *sampler, psi_sample_t front, psi_sample_t back,
                               psi_sample_t *root);

/* Improve the end of a short flight that never gets far from the wall. */
ps_status_t psi_sampler_refine_graze(psi_sampler_t *sampler, const psi_sample_t *start,
                                     psi_sample_t *root);

#endif
