/* A loop over items on a pool's threads, in time slices with a progress report after each. */
#ifndef PSI_CORE_PARALLEL_FOR_H
#define PSI_CORE_PARALLEL_FOR_H

#include "core/pool.h"
#include "core/progress.h"
#include "core/time_slice.h"

/* Items `first` to `end` - 1.  No two blocks with the same task are worked on at once. */
typedef struct {
    size_t first, end, task;
} psi_block_t;

/* Work on a block until the time slice is over, and move block->first past the items that are done.
 * The same task gets the rest again in the next slice. */
typedef ps_status_t (*psi_block_fn)(void *context, psi_block_t *block, psi_time_slice_t *slice);

typedef struct {
    psi_pool_t *pool;
    psi_progress_t *progress;
    double from, to; /* the share of the public call that is done before it, and after */
    size_t count;
    size_t least_block;   /* fewer items than this are not worth a thread */
    size_t largest_block; /* a multiple of that, or 0 for about a thousand */
    long step_cost;       /* for the time slices */
    bool reports_early;   /* the first slice ends with the first block, however short the loop is */
    psi_block_fn work;
    void *context;

    /* These start as zero. */
    size_t slices;
    size_t done,
        claimed; /* all items before the first are done, and none from the second on begun */
} psi_parallel_for_t;

/* The number of tasks that it will use. */
size_t psi_parallel_tasks(const psi_parallel_for_t *loop);

/* It returns PS_STOPPED only if items are left, or if the public call goes on beyond this loop. */
ps_status_t psi_parallel_for(psi_parallel_for_t *loop);

#endif
