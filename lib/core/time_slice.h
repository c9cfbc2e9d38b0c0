/* A stretch of work between two progress reports. */
#ifndef PSI_CORE_TIME_SLICE_H
#define PSI_CORE_TIME_SLICE_H

#include <stdbool.h>

/* Work is counted in units of about 10 ns.  An item that may take any time costs this much. */
enum {
    PSI_WORK_BETWEEN_READINGS = 1024
};

typedef struct {
    double deadline; /* on the monotonic clock; 0 until that is first read */
    long credit;     /* the work left until it is read again */
    long step_cost;  /* of one of the loop's usual steps */
    bool over;
} psi_time_slice_t;

static inline psi_time_slice_t psi_slice_begin(long step_cost)
{
    return (psi_time_slice_t){.credit = PSI_WORK_BETWEEN_READINGS / 8, .step_cost = step_cost};
}

void psi_slice_read_clock(psi_time_slice_t *slice);

/* Count some work, and tell whether it is time to report. */
static inline bool psi_slice_spend(psi_time_slice_t *slice, long cost)
{
    slice->credit -= cost;
    if (slice->credit <= 0)
        psi_slice_read_clock(slice);
    return slice->over;
}

#endif
