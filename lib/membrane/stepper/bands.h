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

#endif
