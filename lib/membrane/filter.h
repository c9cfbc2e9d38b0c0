/* The step kernel as a polynomial filter, for statics and modes.
 *
 * Let A be the stiffness over the mass, in units that put its eigenvalues in (0, 4).  With the
 * right backward damping the step is the Chebyshev recurrence for an interval [cutoff, 4]: all
 * components in it decay at the same, fastest possible rate, and those below it more slowly. */
#ifndef PSI_MEMBRANE_FILTER_H
#define PSI_MEMBRANE_FILTER_H

#include "membrane/membrane.h"

typedef struct {
    const ps_membrane_t *membrane;
    psi_engine_t engine; /* in double */
    psi_progress_t progress;
    double gain;       /* the factor on A in a step */
    double top;        /* of the interval */
    double fraction;   /* of the call that is done */
    double step_share; /* what a step adds to it */
} psi_filter_t;

/* With `massive`, A follows the membrane's density; otherwise that is taken as uniform.  Release
 * the filter's engine whether or not this succeeds. */
ps_status_t psi_filter_create(psi_filter_t *filter, const ps_membrane_t *membrane, bool massive);

/* A lower bound on the eigenvalues of A at uniform density. */
double psi_filter_lowest(const psi_filter_t *filter);

/* Returns a lower bound on the decay in a step, in powers of e. */
double psi_filter_tune(psi_filter_t *filter, double cutoff);

ps_status_t psi_filter_run(psi_filter_t *filter, const psi_schedule_t *schedule, uint64_t steps);

/* Leave K^-1 f in the engine's current level, for the forces f on the free nodes that `fill` adds
 * to an array of zeros. */
typedef ps_status_t (*psi_loads_fn)(const ps_membrane_t *membrane, const void *context,
                                    double *forces);
ps_status_t psi_filter_solve(psi_filter_t *filter, psi_loads_fn fill, const void *context);

#endif
