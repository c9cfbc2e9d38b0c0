/* Flying the ensemble to a time. */
#ifndef PSI_BILLIARD_RUN_ADVANCE_H
#define PSI_BILLIARD_RUN_ADVANCE_H

#include "billiard/handle.h"

/* Call this before reading or changing particles.  Afterwards each one's present flight includes
 * billiard->time, unless it has stopped. */
ps_status_t psi_billiard_catch_up(ps_billiard_t *billiard);

/* PS_ELIMIT if at this time the clock is too coarse to count flights at this speed. */
ps_status_t psi_check_clock(const psi_table_t *table, double speed, double time);

#endif
