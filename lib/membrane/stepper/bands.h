/* Taking steps, on any number of threads. */
#ifndef PSI_MEMBRANE_STEPPER_BANDS_H
#define PSI_MEMBRANE_STEPPER_BANDS_H

#include "core/pool.h"
#include "membrane/stepper/engine.h"

/* How many of the remaining steps to take in the next sweep, with this many nodes under
 * attachments. */
size_t psi_engine_depth(const psi_engine_t *engine, const psi_pool_t *pool, size_t attached,
                        uint64_t remaining);

/* Take `depth` steps.  The schedule may be NULL.  Returns false if the result is not finite. */
bool psi_engine_sweep(psi_engine_t *engine, const psi_schedule_t *schedule, psi_pool_t *pool,
                      size_t depth);

/* Something that acts on rows `low` to `high` as a whole within each step, and so needs them all
 * at one level.  It is called on the caller's thread with the new level: `act` comes between the
 * loads and the contacts, and `react` after those. */
typedef struct {
    size_t low, high;
    void (*act)(void *context, void *level, size_t step);
    void (*react)(void *context, const void *level, size_t step);
    void *context;
} psi_interaction_t;

/* The same, with an interaction, which needs a schedule. */
bool psi_engine_sweep_with(psi_engine_t *engine, const psi_schedule_t *schedule, psi_pool_t *pool,
                           size_t depth, const psi_interaction_t *interaction);

#endif
