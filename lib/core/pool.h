/* A handle's worker threads.  A NULL pool is valid, and runs everything on the caller's thread. */
#ifndef PSI_CORE_POOL_H
#define PSI_CORE_POOL_H

#include "core/status.h"

enum {
    PSI_MAX_THREADS = 1024
};

typedef struct psi_pool psi_pool_t;

/* Do task number `index`.  `worker` is below psi_pool_threads(), and is 0 on the caller's thread;
 * no two tasks with the same worker run at once. */
typedef ps_status_t (*psi_task_fn)(void *context, size_t index, size_t worker);

/* Replace *pool by one of `threads` threads, the caller's included; 0 means all usable cores.
 * On failure *pool is unchanged. */
ps_status_t psi_pool_resize(psi_pool_t **pool, size_t threads);
void psi_pool_destroy(psi_pool_t *pool);
size_t psi_pool_threads(const psi_pool_t *pool);

/* Run tasks 0 to count - 1, claimed in that order, and wait for them.  A task must not wait for
 * a later one.  Once one returns other than PS_OK no more are started, and the status and message
 * of the lowest such task become the caller's.  Workers use the library's floating-point mode
 * with subnormals kept, and their psi_poll() fails once the caller's does.  In the child of a fork
 * the threads are started again. */
ps_status_t psi_pool_run(psi_pool_t *pool, size_t count, psi_task_fn task, void *context);

#endif
