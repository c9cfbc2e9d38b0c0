#include "core/pool.h"

#include "core/call.h"
#include "core/memory.h"
#include "core/minmax.h"
#include "core/progress.h"
#include "core/system/system.h"

#include <stdio.h>
#include <stdlib.h>

/* Waking a sleeping thread costs tens of microseconds, so poll about that long before sleeping. */
enum {
    POLLS_BEFORE_SLEEP = 2000
};

typedef struct {
    psi_task_fn task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool abandoned; /* by the progress callback of the caller */
    size_t failed_index;   /* this and the rest are guarded by the pool's lock */
    ps_status_t status;
    char message[PSI_MESSAGE_SIZE];
} job_t;

typedef struct {
    psi_pool_t *pool;
    psi_thread_t thread;
    size_t number;
} worker_t;

struct psi_pool {
    size_t threads, started;
    int64_t process;
    psi_mutex_t lock;
    psi_condition_t posted, finished;
    /* Changed under the lock.  The atomic ones are also polled without it. */
    job_t *job;
    bool closing;
    atomic_size_t generation, active;
    worker_t workers[];
};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static void record_failure(psi_pool_t *pool, job_t *job, size_t index, ps_status_t status)
{
    atomic_store(&job->next, job->count);
    psi_lock_mutex(&pool->lock);
    if (job->status == PS_OK || index < job->failed_index) {
        job->failed_index = index;
        job->status = status;
        snprintf(job->message, sizeof job->message, "%s", ps_last_error());
    }
    psi_unlock_mutex(&pool->lock);
}

static void run_tasks(psi_pool_t *pool, job_t *job, size_t worker)
{
    for (size_t index; (index = atomic_fetch_add(&job->next, 1)) < job->count;) {
        ps_status_t status = job->task(job->context, index, worker);
        if (status != PS_OK)
            record_failure(pool, job, index, status);
    }
}

/* Join the next job that is still open, or return NULL when the pool closes. */
static job_t *join_job(psi_pool_t *pool, size_t *seen)
{
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && pool->generation == *seen; poll++)
        relax();
    psi_lock_mutex(&pool->lock);
    while (!pool->closing && !(pool->job && pool->generation != *seen))
        psi_wait(&pool->posted, &pool->lock);
    *seen = pool->generation;
    job_t *job = pool->job;
    pool->active += job != NULL;
    psi_unlock_mutex(&pool->lock);
    return job;
}

static int ask_caller(double fraction, void *job)
{
    (void)fraction;
    return ((job_t *)job)->abandoned ? -1 : 0;
}

static void serve(void *argument)
{
    const worker_t *worker = argument;
    psi_pool_t *pool = worker->pool;
    psi_set_float_mode(PSI_KEEP_SUBNORMALS);
    size_t seen = 0;
    for (job_t *job; (job = join_job(pool, &seen));) {
        psi_progress_t relay = {.function = ask_caller, .user = job};
        PSI_WATCH(&relay, PSI_RESUMABLE);
        run_tasks(pool, job, worker->number);
        psi_lock_mutex(&pool->lock);
        if (--pool->active == 0)
            psi_wake_all(&pool->finished);
        psi_unlock_mutex(&pool->lock);
    }
}

/* Also used after a fork, where the inherited threads are gone and their locks are abandoned.
 * Returns an errno value. */
static int start_workers(psi_pool_t *pool)
{
    pool->process = psi_process_id();
    psi_init_mutex(&pool->lock);
    psi_init_condition(&pool->posted);
    psi_init_condition(&pool->finished);
    pool->started = 0;

    int error = 0;
    while (!error && pool->started + 1 < pool->threads) {
        worker_t *worker = &pool->workers[pool->started];
        *worker = (worker_t){.pool = pool, .number = pool->started + 1};
        error = psi_start_thread(&worker->thread, serve, worker);
        pool->started += !error;
    }
    return error;
}

static ps_status_t create_pool(psi_pool_t **result, size_t threads)
{
    psi_pool_t *pool = psi_allocate(1, sizeof *pool + (threads - 1) * sizeof(worker_t));
    if (!pool)
        return PS_ENOMEM;
    pool->threads = threads;
    int error = start_workers(pool);
    if (error) {
        size_t running = pool->started + 1;
        psi_pool_destroy(pool);
        return psi_fail(PS_ETHREAD,
                        "only %zu of %zu threads could be started (errno %d); ask for "
                        "fewer",
                        running, threads, error);
    }
    *result = pool;
    return PS_OK;
}

ps_status_t psi_pool_resize(psi_pool_t **pool, size_t threads)
{
    PSI_TRY(psi_check_limit("the number of threads", threads, PSI_MAX_THREADS));
    if (threads == 0)
        threads = psi_min_size(psi_usable_cores(), PSI_MAX_THREADS);
    if (threads == psi_pool_threads(*pool))
        return PS_OK;

    psi_pool_t *replacement = NULL;
    if (threads > 1)
        PSI_TRY(create_pool(&replacement, threads));
    psi_pool_destroy(*pool);
    *pool = replacement;
    return PS_OK;
}

void psi_pool_destroy(psi_pool_t *pool)
{
    if (pool && pool->process == psi_process_id()) {
        psi_lock_mutex(&pool->lock);
        pool->closing = true;
        psi_wake_all(&pool->posted);
        psi_unlock_mutex(&pool->lock);
        for (size_t i = 0; i < pool->started; i++)
            psi_join_thread(&pool->workers[i].thread);
        psi_destroy_condition(&pool->posted);
        psi_destroy_condition(&pool->finished);
        psi_destroy_mutex(&pool->lock);
    }
    free(pool);
}

size_t psi_pool_threads(const psi_pool_t *pool)
{
    return pool ? pool->threads : 1;
}

static void post_job(psi_pool_t *pool, job_t *job)
{
    psi_lock_mutex(&pool->lock);
    pool->job = job;
    pool->generation++;
    psi_wake_all(&pool->posted);
    psi_unlock_mutex(&pool->lock);
}

/* Let no more workers join, and wait for those that did. */
static void close_job(psi_pool_t *pool, job_t *job)
{
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && pool->active > 0; poll++)
        relax();
    psi_lock_mutex(&pool->lock);
    pool->job = NULL;
    while (pool->active > 0) {
        if (psi_wait_for(&pool->finished, &pool->lock, PSI_REPORT_SECONDS))
            continue;
        psi_unlock_mutex(&pool->lock);
        job->abandoned = psi_poll() != PS_OK;
        psi_lock_mutex(&pool->lock);
    }
    psi_unlock_mutex(&pool->lock);
}

ps_status_t psi_pool_run(psi_pool_t *pool, size_t count, psi_task_fn task, void *context)
{
    if (!pool || count < 2) {
        for (size_t index = 0; index < count; index++)
            PSI_TRY(task(context, index, 0));
        return PS_OK;
    }
    if (pool->process != psi_process_id())
        start_workers(pool); /* if some do not start, the others do their share */

    job_t job = {.task = task, .context = context, .count = count};
    post_job(pool, &job);
    run_tasks(pool, &job, 0);
    close_job(pool, &job);
    if (job.abandoned && job.status != PS_OK)
        return psi_poll(); /* the callback's own answer, which the workers did not see */
    return job.status < 0 ? psi_fail(job.status, "%s", job.message) : job.status;
}
