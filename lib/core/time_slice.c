#include "core/time_slice.h"

#include "core/system/system.h"

static const double slice_seconds = 0.015;

void psi_slice_read_clock(psi_time_slice_t *slice)
{
    double seconds = psi_seconds_now();
    if (slice->deadline == 0)
        slice->deadline = seconds + slice_seconds;
    slice->over |= seconds >= slice->deadline;
    slice->credit = PSI_WORK_BETWEEN_READINGS;
}
