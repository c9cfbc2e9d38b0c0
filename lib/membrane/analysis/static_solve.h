/* The heights K^-1 f at which the membrane is at rest under some forces f. */
#ifndef PSI_MEMBRANE_ANALYSIS_STATIC_SOLVE_H
#define PSI_MEMBRANE_ANALYSIS_STATIC_SOLVE_H

#include "membrane/handle.h"

/* Add the force on each free node to an array of zeros. */
typedef ps_status_t (*psi_loads_fn)(const ps_membrane_t *membrane, const void *context,
                                    double *forces);

/* The heights are the current level of *solution, until they are forgotten.  After a stop, a call
 * with the same forces goes on from there. */
ps_status_t psi_solve_statics(ps_membrane_t *membrane, psi_loads_fn fill, const void *context,
                              const psi_engine_t **solution);
void psi_forget_statics(ps_membrane_t *membrane);

#endif
