#include "core/parallel_for.h"
#include "core/minmax.h"

#include <stdatomic.h>

enum {
    LARGEST_BLOCK = 1024
};

typedef struct {
    const psi_parallel_for_t *loop;
    size_t tasks;
    atomic_size_t next;
    struct {
        size_t first, end;
    } blocks[PSI_MAX_THREADS]; /* what each task is working on */
} schedule_t;

/* Guided scheduling: blocks shrink towards the end, so that the threads finish together. */
static bool claim(schedule_t *schedule, psi_block_t *block)
{
    const psi_parallel_for_t *loop = schedule->loop;
    size_t first = atomic_load(&schedule->next), end;
    do {
        size_t left = loop->count - first;
        size_t size = schedule->tasks > 1 ? left / (2 * schedule->tasks) : left;
        size += loop->least_block - size % loop->least_block;
        size = psi_min_size(size, loop->largest_block > 0 ? loop->largest_block : LARGEST_BLOCK);
        end = first + psi_min_size(size, left);
    } while (!atomic_compare_exchange_weak(&schedule->next, &first, end));
    block->first = first;
    block->end = end;
    return first < end;
}

static ps_status_t work_one_slice(void *context, size_t task, size_t worker)
{
    (void)worker;
    schedule_t *schedule = context;
    const psi_parallel_for_t *loop = schedule->loop;
    psi_time_slice_t slice = psi_slice_begin(loop->step_cost);
    psi_block_t block = {schedule->blocks[task].first, schedule->blocks[task].end, task};
    ps_status_t status = PS_OK;
    while (status == PS_OK && !slice.over && (block.first < block.end || claim(schedule, &block))) {
        status = loop->work(loop->context, &block, &slice);
        slice.over |= loop->reports_early && loop->slices == 0;
    }
    schedule->blocks[task].first = block.first;
    schedule->blocks[task].end = block.end;
    return status;
}

/* Returns the share of the items that are done, in any order. */
static double count_done(psi_parallel_for_t *loop, const schedule_t *schedule)
{
    size_t total = loop->done = loop->claimed = schedule->next;
    for (size_t task = 0; task < schedule->tasks; task++) {
        size_t first = schedule->blocks[task].first, left = schedule->blocks[task].end - first;
        total -= left;
        if (left > 0)
            loop->done = psi_min_size(loop->done, first);
    }
    return total == loop->count ? 1 : (double)total / (double)loop->count;
}

size_t psi_parallel_tasks(const psi_parallel_for_t *loop)
{
    size_t blocks = (loop->count + loop->least_block - 1) / loop->least_block;
    return psi_min_size(blocks, psi_pool_threads(loop->pool));
}

ps_status_t psi_parallel_for(psi_parallel_for_t *loop)
{
    schedule_t schedule;
    schedule.loop = loop;
    schedule.tasks = psi_parallel_tasks(loop);
    atomic_init(&schedule.next, 0);
    for (size_t task = 0; task < schedule.tasks; task++)
        schedule.blocks[task].first = schedule.blocks[task].end = 0;
    ps_status_t status;
    do {
        status = psi_pool_run(loop->pool, schedule.tasks, work_one_slice, &schedule);
        double share = count_done(loop, &schedule);
        loop->slices++;
        if (status == PS_OK)
            status =
                psi_progress_report(loop->progress, loop->from + share * (loop->to - loop->from));
    } while (status == PS_OK && loop->done < loop->count);
    return status == PS_STOPPED && loop->done == loop->count && loop->to == 1 ? PS_OK : status;
}
