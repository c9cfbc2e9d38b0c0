/* Describing any number of pieces to the search of the tree. */
#ifndef PSI_BILLIARD_FAST_TREE_PLAN_H
#define PSI_BILLIARD_FAST_TREE_PLAN_H

#include "billiard/fast/kernel_data.h"

/* Release it even after a failure. */
ps_status_t psi_tree_plan_create(psi_fast_plan_t *fast);
void psi_tree_plan_release(psi_fast_plan_t *fast);

#endif
