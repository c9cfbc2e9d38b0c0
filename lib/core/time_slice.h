/* A spell of work between two progress reports. */
#ifndef PSI_CORE_TIME_SLICE_H
#define PSI_CORE_TIME_SLICE_H

#include "billiard/table.h"

typedef struct {
    double deadline; /* on the monotonic clock; 0 until that is first read */
    long credit;     /* the work left until it is read again */
    long step_cost;  /* of a collision outside the kernels; a step of theirs costs 1 */
    bool over;
} psi_shift_t;

psi_shift_t psi_shift_begin(const psi_table_t *table);
void psi_shift_read_clock(psi_shift_t *shift);

/* Count some work, and tell whether it is time to report. */
static inline bool psi_shift_spend(psi_shift_t *shift, long cost)
{
    shift->credit -= cost;
    if (shift->credit <= 0)
        psi_shift_read_clock(shift);
    return shift->over;
}

#endif
