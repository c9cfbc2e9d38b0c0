/* Rims that the kernels treat as one wall. */
#ifndef PSI_BILLIARD_FAST_SPECIAL_OUTLINES_H
#define PSI_BILLIARD_FAST_SPECIAL_OUTLINES_H

#include "billiard/fast/kernel_data.h"

/* If the table is an upright rectangle or a level stadium, with any obstacles clear of its rim,
 * list the walls of that rim first and mark them. */
void psi_quick_find_rim(psi_quick_t *quick);

#endif
