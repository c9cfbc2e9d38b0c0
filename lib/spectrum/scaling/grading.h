/* How finely each part of the rim must be resolved at one wavenumber.
 *
 * Sources lie a distance d outside the rim, and a few to each d along it.  d is about a wavelength,
 * and shrinks towards whatever makes an eigenfunction's continuation singular: corners, jumps in
 * curvature and tight bends. */
#ifndef PSI_SPECTRUM_SCALING_GRADING_H
#define PSI_SPECTRUM_SCALING_GRADING_H

#include "spectrum/domain/sector.h"

enum {
    PSI_REFINEMENTS = 4
};

/* Three measures of the way along the rim. */
typedef enum {
    PSI_ARC_LENGTH,
    PSI_ALONG_RIM,     /* in units of d, plus the change in log d and the turn of smooth walls */
    PSI_ALONG_SOURCES, /* in units of d, plus the turn of walls and corners */
    PSI_MEASURES
} psi_measure_t;

typedef struct {
    double measures[PSI_MEASURES];
    double distance; /* d */
    size_t sample;   /* the last one that is not beyond it */
} psi_knot_t;

typedef struct {
    const psi_rim_t *rim;
    double density; /* sources to a unit of their measure */
    psi_knot_t *knots;
    size_t count, capacity;
} psi_grading_t;

/* d is at least `nearest`.  Release it whether or not this succeeds. */
ps_status_t psi_grading_create(psi_grading_t *grading, const psi_rim_t *rim, double k,
                               double nearest, int refinement);
void psi_grading_release(psi_grading_t *grading);

/* Interpolate between the knots, in any lap.  *share is how far it is from one to the next. */
psi_knot_t psi_grading_find(const psi_grading_t *grading, psi_measure_t measure, double value,
                            double *share);

/* A measure at an arc length.  At a corner it is halfway round. */
double psi_grading_measure(const psi_grading_t *grading, psi_measure_t measure, double length);

#endif
