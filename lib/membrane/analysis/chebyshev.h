/* The step kernel as a polynomial filter, for modes.
 *
 * Let A be the stiffness over the mass, in units that put its eigenvalues in (0, 4).  With the
 * right backward damping the step is the Chebyshev recurrence for an interval [cutoff, 4]: all
 * components in it decay at the same, fastest possible rate, and those below it more slowly. */
#ifndef PSI_MEMBRANE_ANALYSIS_CHEBYSHEV_H
#define PSI_MEMBRANE_ANALYSIS_CHEBYSHEV_H

#include "membrane/handle.h"

typedef struct {
    ps_membrane_t *membrane;
    uint64_t revision;   /* the membrane's, when this was created */
    psi_engine_t engine; /* in double */
    double gain;         /* the factor on A in a step */
    double top;          /* of the interval */
    double fraction;     /* of the call that is done */
    uint64_t steps_left;
} psi_filter_t;

/* Release the filter's engine whether or not this succeeds. */
ps_status_t psi_filter_create(psi_filter_t *filter, ps_membrane_t *membrane);

/* A lower bound on the eigenvalues of A at uniform density, if the rim is fixed. */
double psi_filter_lowest(const psi_filter_t *filter);

/* Returns a lower bound on the decay in a step, in powers of e. */
double psi_filter_tune(psi_filter_t *filter, double cutoff);

/* Take the steps that are left.  After a stop, some still are. */
ps_status_t psi_filter_run(psi_filter_t *filter);

static inline ps_status_t psi_filter_report(const psi_filter_t *filter)
{
    return psi_progress_report(&filter->membrane->progress, filter->fraction);
}

static inline bool psi_filter_is_current(const psi_filter_t *filter)
{
    return filter->revision == filter->membrane->revision;
}

#endif
