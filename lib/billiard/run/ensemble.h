/* Setting and reading particles. */
#ifndef PSI_BILLIARD_RUN_ENSEMBLE_H
#define PSI_BILLIARD_RUN_ENSEMBLE_H

#include "billiard/handle.h"

/* Write particle `index` as (x, y, vx, vy).  It is called on any of the handle's threads, and takes
 * its random numbers from psi_start_draw(). */
typedef ps_status_t (*psi_start_fn)(const psi_table_t *table, const void *context, size_t index,
                                    double row[4]);

/* Replace the ensemble, checking the count and each start.  Nothing changes unless it is PS_OK. */
ps_status_t psi_billiard_populate(ps_billiard_t *billiard, size_t count, psi_start_fn start,
                                  const void *context);

#endif
