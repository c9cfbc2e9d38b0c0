/* One call's worth of steps, and where their results go. */
#ifndef PSI_ODE_DRIVER_INTEGRATION_H
#define PSI_ODE_DRIVER_INTEGRATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double end;
    bool single_step;
    size_t output_count;
    const double *output_times;
    double *output_states;
    size_t capacity; /* of the next three, which may each be NULL */
    double *step_times, *step_states, *interpolants;

    /* These start as zero. */
    double start, direction;
    double next_break; /* infinite if there is none ahead */
    size_t outputs_done, steps;
    uint64_t attempts;
} psi_integration_t;

#endif
