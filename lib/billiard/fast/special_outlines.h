/* Outlines that the kernels treat as one wall. */
#ifndef PSI_BILLIARD_FAST_SPECIAL_OUTLINES_H
#define PSI_BILLIARD_FAST_SPECIAL_OUTLINES_H

#include "billiard/fast/kernel_data.h"

/* If the table is an upright rectangle or a level stadium, with any obstacles clear of its outline,
 * list the walls of that outline first and mark them. */
void psi_find_special_outline(psi_fast_plan_t *fast);

#endif
