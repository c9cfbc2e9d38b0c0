/* Sharing out particles among threads, in shifts with a progress report after each. */
#ifndef PSI_CORE_PARALLEL_FOR_H
#define PSI_CORE_PARALLEL_FOR_H

#include "core/pool.h"
#include "core/progress.h"
#include "core/time_slice.h"

/* Work on particles *first to end - 1 until the shift is over, and move *first past those that are
 * done.  The rest are handed out again in the next shift. */
typedef ps_status_t (*psi_sweep_fn)(void *context, size_t *first, size_t end, psi_shift_t *shift);

typedef struct {
    const psi_table_t *table;
    psi_pool_t *pool;
    psi_progress_t *progress;
    double from, to; /* the share of the public call that is done before it, and after */
    size_t count;
    size_t least_block; /* fewer particles than this are not worth a thread */
    psi_sweep_fn work;
    void *context;
    size_t shifts; /* set to the number that it took */
    bool finished; /* it may be, although the last report asked to stop */
} psi_sweep_t;

ps_status_t psi_sweep(psi_sweep_t *sweep);

#endif
