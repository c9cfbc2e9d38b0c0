/* Rims that the kernels treat as one wall. */
#ifndef PSI_BILLIARD_RIM_H
#define PSI_BILLIARD_RIM_H

#include "billiard/quick.h"

/* If the table is an upright rectangle or a level stadium, with any obstacles clear of its rim,
 * list the walls of that rim first and mark them. */
void psi_quick_find_rim(psi_quick_t *quick);

#endif
