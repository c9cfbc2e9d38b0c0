/* Arc length along the boundary, from tables, for measurements that need it at every collision. */
#ifndef PSI_BILLIARD_MEASURE_RULERS_H
#define PSI_BILLIARD_MEASURE_RULERS_H

#include "billiard/measure/flights.h"
#include "billiard/number.h"
#include "shape/query/boundary.h"
#include "simd/dispatch.h"

enum {
    PSI_MOST_RULERS = 16,
    PSI_RULER_TERMS = 8
};

/* A polynomial on the interval from -1 to 1, by ascending power. */
typedef struct {
    double items[PSI_RULER_TERMS];
} psi_ruler_terms_t;

static inline psi_number_t psi_ruler_polynomial(const psi_number_t *p, psi_number_t t)
{
    psi_number_t square = t * t;
    return (p[0] + p[1] * t + (p[2] + p[3] * t) * square) +
           (p[4] + p[5] * t + (p[6] + p[7] * t) * square) * (square * square);
}

/* The length of the ellipse with semi-axes 1 and `ratio` from (1, 0) to (cos t, ratio sin t), as
 * polynomials in sin t / (cos t + sin t) on equal intervals from 0 to 1. */
typedef struct {
    double ratio, quarter;
    int intervals;
    psi_ruler_terms_t *terms;
} psi_ruler_t;

/* How to measure along one piece.  A point has the coordinates x, times `stretch`, and y in the
 * gauge's frame.  An arc reads its ruler there.  Any other piece has no intervals, and one
 * polynomial in x.  The kernels load the fields four at a time. */
typedef struct {
    psi_point_t origin, axis;
    double stretch, intervals, quarter, start; /* the ruler's reading at the piece's start */
    double radius, whole;  /* along the axis, negative if it runs clockwise; the ellipse's length */
    double offset, length; /* of the piece; the offset is NaN if the gauge does not serve */
    const psi_ruler_terms_t *terms;
} psi_gauge_t;

typedef struct psi_rulers psi_rulers_t;

typedef struct {
    /* Return the lanes whose gauges do not serve. */
    uint32_t (*measure)(const psi_rulers_t *rulers, const psi_flights_t *flights,
                        psi_lane_points_t *places);
} psi_birkhoff_kernels_t;

PSI_DECLARE_KERNELS(psi_birkhoff_kernels_t, psi_birkhoff_kernels);

struct psi_rulers {
    const ps_shape_t *shape;
    const psi_birkhoff_kernels_t *kernels;
    double last;                    /* the greatest arc length below the perimeter */
    psi_gauge_t *gauges;            /* for each piece */
    psi_ruler_terms_t *polynomials; /* likewise */
    size_t count;
    psi_ruler_t items[PSI_MOST_RULERS];
};

/* They start zeroed, and are zeroed again by a failure. */
ps_status_t psi_rulers_create(psi_rulers_t *rulers, const ps_shape_t *shape);
void psi_rulers_release(psi_rulers_t *rulers);

/* psi_birkhoff_at() of each flight's collision, to within rounding: s in x, and p in y. */
void psi_measure_birkhoff(const psi_rulers_t *rulers, const psi_flights_t *flights,
                          psi_lane_points_t *places);

#endif
