/* Describing a shape to the kernels. */
#ifndef PSI_BILLIARD_FAST_PLAN_H
#define PSI_BILLIARD_FAST_PLAN_H

#include "billiard/fast/kernel_data.h"

/* *fast stays NULL if the shape does not suit the kernels.  Destroy it even after a failure. */
ps_status_t psi_fast_plan_create(psi_fast_plan_t **fast, const ps_shape_t *shape);
void psi_fast_plan_destroy(psi_fast_plan_t *fast);

/* Another reference to a plan, or to NULL, which is to be destroyed too. */
psi_fast_plan_t *psi_fast_plan_share(psi_fast_plan_t *fast);

#endif
