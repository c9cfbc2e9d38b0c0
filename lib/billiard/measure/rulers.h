/* Arc length along the boundary, from tables, for measurements that need it at every collision. */
#ifndef PSI_BILLIARD_MEASURE_RULERS_H
#define PSI_BILLIARD_MEASURE_RULERS_H

#include "billiard/measure/flights.h"
#include "shape/query/boundary.h"

enum {
    PSI_MOST_RULERS = 16,
    PSI_RULER_TERMS = 8
};

/* The length of the ellipse with semi-axes 1 and `ratio` from (1, 0) to (cos t, ratio sin t), as
 * polynomials in sin t / (cos t + sin t) on equal intervals from 0 to 1. */
typedef struct {
    double ratio, quarter;
    int intervals;
    double (*terms)[PSI_RULER_TERMS];
} psi_ruler_t;

typedef struct {
    const psi_ruler_t *ruler; /* NULL if the piece has none */
    double start;             /* its reading at the piece's start */
    bool is_segment;
} psi_gauge_t;

typedef struct {
    const ps_shape_t *shape;
    const psi_piece_t *pieces;
    size_t count;
    psi_gauge_t *gauges; /* for each piece */
    psi_ruler_t items[PSI_MOST_RULERS];
} psi_rulers_t;

/* They start zeroed, must not be moved, and are zeroed again by a failure. */
ps_status_t psi_rulers_create(psi_rulers_t *rulers, const ps_shape_t *shape);
void psi_rulers_release(psi_rulers_t *rulers);

/* psi_boundary_length() of each flight's collision, by lane, to within rounding. */
void psi_measure_lengths(const psi_rulers_t *rulers, const psi_flights_t *flights, double *lengths);

#endif
