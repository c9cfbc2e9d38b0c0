/* What a ps_membrane_t is. */
#ifndef PSI_MEMBRANE_HANDLE_H
#define PSI_MEMBRANE_HANDLE_H

#include "core/call.h"
#include "core/pool.h"
#include "core/progress.h"
#include "membrane/attachments/list.h"
#include "membrane/model/parameters.h"
#include "membrane/stepper/engine.h"

/* What the engine's second level holds.  Steps need the previous height.  A change of parameters
 * first turns that into the velocity, and the next step turns it back under the new ones, so the
 * order of the setters does not matter and every start is of second order. */
typedef enum {
    PSI_HOLDS_VELOCITY,
    PSI_HOLDS_PREVIOUS,
    PSI_OVERFLOWED
} psi_state_t;

/* The time is origin + ticks * step. */
typedef struct {
    double origin;
    uint64_t ticks;
    uint64_t steps; /* unlike the ticks, it goes on across a change of step */
    /* The recent changes of step, the count of steps at the last, and what they did to the energy.
     */
    uint64_t step_changes, changed_at;
    double energy_gain;
} psi_clock_t;

#define PSI_MAX_STEPS (UINT64_C(1) << 53)

/* In steps: how far past a time a level may be and still count as reaching it. */
#define PSI_TIME_SLACK 1e-6

/* Scratch rows, each as wide as the grid. */
typedef struct {
    double *below, *here, *above, *inverse_density, *unconverted, *result;
    double *spare[3]; /* reading a row leaves these alone */
} psi_scratch_t;

struct ps_membrane {
    psi_guard_t guard;
    ps_shape_t *shape;
    psi_grid_t grid;
    psi_engine_t engine;
    psi_parameters_t parameters;
    psi_state_t state;
    psi_clock_t clock;
    psi_attachments_t attachments;
    psi_scratch_t scratch;
    psi_pool_t *pool;
    psi_progress_t progress;
    /* Work that a stop left half done, or NULL.  It is void once the revision has moved on. */
    struct psi_statics *statics;
    struct psi_subspace *subspace;
    uint64_t revision; /* of the parameters and the density */
};

static inline double psi_time_after(const ps_membrane_t *membrane, uint64_t steps)
{
    double ticks = (double)(membrane->clock.ticks + steps);
    return membrane->clock.origin + ticks * membrane->parameters.step;
}

#endif
