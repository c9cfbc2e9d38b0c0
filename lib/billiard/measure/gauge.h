/* What the kernels need to measure arc length along a piece.  rulers.c makes it. */
#ifndef PSI_BILLIARD_MEASURE_GAUGE_H
#define PSI_BILLIARD_MEASURE_GAUGE_H

#include "billiard/measure/flights.h"
#include "billiard/number.h"
#include "simd/dispatch.h"

enum {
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

typedef struct {
    /* Fill in s, at most `last`, and p.  Return the lanes whose gauges do not serve. */
    uint32_t (*measure)(const psi_gauge_t *gauges, double last, const psi_flights_t *flights,
                        psi_lane_points_t *places);
} psi_birkhoff_kernels_t;

PSI_DECLARE_KERNELS(psi_birkhoff_kernels_t, psi_birkhoff_kernels);

#endif
