/* The rim of a shape, sampled finely enough to show its corners and its curvature.
 *
 * All of lib/spectrum below its entry points measures from the middle of the shape's bounds, in
 * units of their longer side. */
#ifndef PSI_SPECTRUM_DOMAIN_RIM_H
#define PSI_SPECTRUM_DOMAIN_RIM_H

#include "core/status.h"
#include "geometry/vec2.h"

#include <physsim/shape.h>

/* How every refusal of a shape ends. */
#define PSI_USE_THE_GRID "; use a membrane's grid modes instead (ps_membrane_get_modes)"

enum {
    PSI_RIM_TERMS = 8
};

typedef struct {
    psi_point_t point, normal; /* the normal points out of the shape */
} psi_rim_point_t;

/* Where two pieces meet, each has a sample, at the same arc length. */
typedef struct {
    psi_rim_point_t at;
    double length, curvature;
    double turn;   /* of the normal, to the left, on the way to the next sample */
    bool is_joint; /* the normal or the curvature jumps there */
    psi_rim_point_t terms[PSI_RIM_TERMS]; /* of the polynomials that follow the rim that far */
} psi_sample_t;

typedef struct {
    ps_shape_t *shape;
    psi_point_t origin; /* these two are in the shape's units */
    double unit;
    double area, perimeter;
    double rounding; /* the distance that counts as zero */
    psi_point_t centroid;
    psi_sample_t *samples; /* the last is the first again, a perimeter on */
    size_t count, capacity;
    double shares[PSI_RIM_TERMS]; /* of the way between samples, where the polynomials are exact */
} psi_rim_t;

/* It refuses all but one closed loop with no re-entrant corner.  Release the rim whether or not
 * this succeeds. */
ps_status_t psi_rim_create(psi_rim_t *rim, const ps_shape_t *shape);
void psi_rim_release(psi_rim_t *rim);

/* The arc length may be in any lap. */
psi_rim_point_t psi_rim_locate(const psi_rim_t *rim, double length);

static inline psi_point_t psi_rim_to_shape(const psi_rim_t *rim, psi_point_t point)
{
    return psi_along(rim->origin, rim->unit, point);
}

static inline psi_point_t psi_rim_from_shape(const psi_rim_t *rim, psi_point_t point)
{
    return psi_scale(1 / rim->unit, psi_subtract(point, rim->origin));
}

#endif
