/* What a change of the time step does to the energy. */
#ifndef PSI_MEMBRANE_MODEL_ENERGY_H
#define PSI_MEMBRANE_MODEL_ENERGY_H

#include "membrane/handle.h"

/* The factor by which the waves' energy would change with the step.  The velocity must be ready for
 * reading. */
double psi_energy_gain(const ps_membrane_t *membrane, double new_step);

#endif
