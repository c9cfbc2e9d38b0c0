/* Interval arithmetic, rounded outwards. */
#ifndef PSI_FORMULA_INTERVAL_H
#define PSI_FORMULA_INTERVAL_H

#include "formula/operation.h"

/* What a function may do somewhere in a box.  With none of these it is smooth there. */
enum {
    PSI_MAY_KINK = 1,        /* a change of branch, or an infinite slope as in sqrt at 0 */
    PSI_MAY_JUMP = 2,        /* a step, a pole, or the cut of atan2 */
    PSI_MAY_BE_UNDEFINED = 4 /* the bounds hold where it is defined */
};

/* The bounds may be infinite, and are never NaN. */
typedef struct {
    double low, high;
    unsigned flags;
} psi_interval_t;

/* Bounds on psi_apply().  `same` says that a and b are one quantity, as in a square. */
psi_interval_t psi_apply_to_intervals(psi_operation_t operation, psi_interval_t a, psi_interval_t b,
                                      psi_interval_t c, bool same);

#endif
