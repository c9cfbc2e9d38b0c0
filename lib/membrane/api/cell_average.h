/* Averaging a profile over the cells in which it jumps.  A value at the node alone would move the
 * jump by up to half a cell, which is an error of first order. */
#ifndef PSI_MEMBRANE_API_CELL_AVERAGE_H
#define PSI_MEMBRANE_API_CELL_AVERAGE_H

#include "membrane/handle.h"

/* `packed` holds the profile's values at the free nodes, and those beside a jump are replaced. */
ps_status_t psi_average_at_jumps(ps_membrane_t *membrane, ps_profile_fn profile, void *user,
                                 double *packed);

#endif
