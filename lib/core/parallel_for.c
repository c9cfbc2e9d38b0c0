#include "core/parallel_for.h"

#include "core/minmax.h"

enum {
    LARGEST_BLOCK = 1024
};

typedef struct {
    size_t first, end;
} block_t;

typedef struct {
    const psi_sweep_t *sweep;
    size_t tasks;
    atomic_size_t next;
    block_t blocks[PSI_MAX_THREADS]; /* what each task has in hand */
} crew_t;

/* Blocks shrink towards the end, so that the threads finish together. */
static bool claim(crew_t *crew, block_t *block)
{
    const psi_sweep_t *sweep = crew->sweep;
    size_t first = atomic_load(&crew->next), end;
    do {
        size_t left = sweep->count - first,
               size = crew->tasks > 1 ? left / (2 * crew->tasks) : left;
        size = psi_min_size(size, LARGEST_BLOCK);
        size += sweep->least_block - size % sweep->least_block;
        end = first + psi_min_size(size, left);
    } while (!atomic_compare_exchange_weak(&crew->next, &first, end));
    *block = (block_t){first, end};
    return first < end;
}

static ps_status_t work_one_shift(void *context, size_t task, size_t worker)
{
    (void)worker;
    crew_t *crew = context;
    const psi_sweep_t *sweep = crew->sweep;
    psi_shift_t shift = psi_shift_begin(sweep->table);
    block_t block = crew->blocks[task];
    ps_status_t status = PS_OK;
    while (status == PS_OK && !shift.over && (block.first < block.end || claim(crew, &block)))
        status = sweep->work(sweep->context, &block.first, block.end, &shift);
    crew->blocks[task] = block;
    return status;
}

static size_t count_done(const crew_t *crew)
{
    size_t done = crew->next;
    for (size_t task = 0; task < crew->tasks; task++)
        done -= crew->blocks[task].end - crew->blocks[task].first;
    return done;
}

ps_status_t psi_sweep(psi_sweep_t *sweep)
{
    crew_t crew;
    size_t threads = psi_pool_threads(sweep->pool);
    size_t blocks = (sweep->count + sweep->least_block - 1) / sweep->least_block;
    crew.sweep = sweep;
    crew.tasks = psi_min_size(blocks, threads);
    atomic_init(&crew.next, 0);
    for (size_t task = 0; task < crew.tasks; task++)
        crew.blocks[task] = (block_t){0, 0};
    while (!sweep->finished) {
        PSI_TRY(psi_pool_run(sweep->pool, crew.tasks, work_one_shift, &crew));
        size_t done = count_done(&crew);
        sweep->shifts++;
        sweep->finished = done == sweep->count;
        double share = sweep->finished ? 1 : (double)done / (double)sweep->count;
        PSI_TRY(
            psi_progress_report(sweep->progress, sweep->from + share * (sweep->to - sweep->from)));
    }
    return PS_OK;
}
