/* The mallets' part in a sweep. */
#ifndef PSI_MEMBRANE_MODEL_COLLISIONS_H
#define PSI_MEMBRANE_MODEL_COLLISIONS_H

#include "membrane/handle.h"
#include "membrane/stepper/bands.h"

/* Make the mallets ready for a sweep, in which each step leaves their forces among the schedule's
 * drives.  Returns false if there are none. */
bool psi_prepare_collisions(ps_membrane_t *membrane, psi_interaction_t *interaction);

#endif
