#include "core/time_slice.h"

#include "core/progress.h"

static const double shift_seconds = 0.015;

enum {
    WORK_BETWEEN_READINGS = 1024
};

/* A callback, or a flight through a lattice, can take any time. */
psi_shift_t psi_shift_begin(const psi_table_t *table)
{
    long cost = psi_shape_is_periodic(table->shape) ? 128 : 8;
    if (psi_table_has_callbacks(table))
        cost = WORK_BETWEEN_READINGS;
    return (psi_shift_t){.credit = WORK_BETWEEN_READINGS / 8, .step_cost = cost};
}

void psi_shift_read_clock(psi_shift_t *shift)
{
    double seconds = psi_seconds_now();
    if (shift->deadline == 0)
        shift->deadline = seconds + shift_seconds;
    shift->over = seconds >= shift->deadline;
    shift->credit = WORK_BETWEEN_READINGS;
}
