/* The plan of the vectors that the kernel updates. */
#ifndef PSI_MEMBRANE_STEPPER_VECTOR_PLAN_H
#define PSI_MEMBRANE_STEPPER_VECTOR_PLAN_H

#include "membrane/stepper/engine.h"

/* Plan the steps, once the grid is rasterized. */
ps_status_t psi_engine_plan(psi_engine_t *engine);

/* Follow a change in the grid's masses, or in the density. */
void psi_engine_update_weights(psi_engine_t *engine);
void psi_engine_follow_density(psi_engine_t *engine);

#endif
