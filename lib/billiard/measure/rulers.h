/* Arc length along the boundary, from tables, for measurements that need it at every collision. */
#ifndef PSI_BILLIARD_MEASURE_RULERS_H
#define PSI_BILLIARD_MEASURE_RULERS_H

#include "billiard/measure/gauge.h"
#include "shape/query/boundary.h"

enum {
    PSI_MOST_RULERS = 16
};

/* The length of the ellipse with semi-axes 1 and `ratio` from (1, 0) to (cos t, ratio sin t), as
 * polynomials in sin t / (cos t + sin t) on equal intervals from 0 to 1. */
typedef struct {
    double ratio, quarter;
    int intervals;
    psi_ruler_terms_t *terms;
} psi_ruler_t;

typedef struct {
    const ps_shape_t *shape;
    const psi_birkhoff_kernels_t *kernels;
    double last;                    /* the greatest arc length below the perimeter */
    psi_gauge_t *gauges;            /* for each piece */
    psi_ruler_terms_t *polynomials; /* likewise */
    size_t count;
    psi_ruler_t items[PSI_MOST_RULERS];
} psi_rulers_t;

/* They start zeroed, and are zeroed again by a failure. */
ps_status_t psi_rulers_create(psi_rulers_t *rulers, const ps_shape_t *shape);
void psi_rulers_release(psi_rulers_t *rulers);

/* psi_birkhoff_at() of each flight's collision, to within rounding: s in x, and p in y. */
void psi_measure_birkhoff(const psi_rulers_t *rulers, const psi_flights_t *flights,
                          psi_lane_points_t *places);

#endif
