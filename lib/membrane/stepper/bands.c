/* Sharing a sweep among threads.  Each takes bands of rows that shrink by one row a step at their
 * inner edges, and so need nothing from their neighbours.  The wedges between follow. */
#include "core/minmax.h"
#include "membrane/stepper/engine.h"

#include "core/call.h"
#include "membrane/stepper/bands.h"

enum {
    MIN_BAND_WORK = 1 << 17, /* updates; less is not worth waking a thread for */
    MIN_DEPTH = 4,
    MAX_THREAD_WORK = 1 << 28, /* more would keep the progress callback waiting */
    BANDS_PER_THREAD = 8       /* to even out rows of unequal length */
};

typedef struct {
    const psi_engine_t *engine;
    psi_wavefront_t sweep;
    size_t bands;
    atomic_bool overflowed;
} job_t;

/* A band must be twice as high as the sweep is deep. */
size_t psi_engine_depth(const psi_engine_t *engine, const psi_pool_t *pool, size_t attached,
                        uint64_t remaining)
{
    const psi_grid_t *grid = engine->grid;
    size_t threads = psi_pool_threads(pool);
    size_t depth = MAX_THREAD_WORK / ((psi_grid_free_nodes(grid) + 4 * attached) / threads + 1);
    if (threads > 1)
        depth = psi_min_size(depth, (grid->rows - 2) / (2 * threads));
    depth = psi_min_size(psi_max_size(depth, MIN_DEPTH), PSI_MAX_WAVEFRONT_STEPS);
    return remaining < depth ? (size_t)remaining : depth;
}

static size_t count_bands(const psi_grid_t *grid, size_t threads, size_t depth)
{
    size_t by_height = (grid->rows - 2) / (2 * depth);
    size_t by_work = psi_grid_free_nodes(grid) / (MIN_BAND_WORK / depth);
    size_t most = psi_min_size(by_height, by_work);
    if (threads == 1 || most < 2)
        return 1;
    if (most <= threads)
        return most;
    size_t each = (most / 4 + threads - 1) / threads;
    return threads * (each < 1 ? 1 : psi_min_size(each, BANDS_PER_THREAD));
}

static ptrdiff_t band_start(const job_t *job, size_t band)
{
    return (ptrdiff_t)(1 + (uint64_t)(job->engine->grid->rows - 2) * band / job->bands);
}

/* Flushing subnormals makes a decayed field as quick to step as a loud one. */
static ps_status_t sweep_region(job_t *job, psi_region_t region)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    if (!job->engine->kernels->sweep_region(&job->sweep, region))
        job->overflowed = true;
    return PS_OK;
}

static ps_status_t sweep_band(void *context, size_t band, size_t worker)
{
    (void)worker;
    job_t *job = context;
    return sweep_region(job, (psi_region_t){.low = band_start(job, band),
                                            .low_slope = band > 0 ? 1 : 0,
                                            .high = band_start(job, band + 1),
                                            .high_slope = band + 1 < job->bands ? -1 : 0});
}

static ps_status_t sweep_wedge(void *context, size_t wedge, size_t worker)
{
    (void)worker;
    ptrdiff_t tip = band_start(context, wedge + 1);
    return sweep_region(context, (psi_region_t){tip, -1, tip, 1});
}

bool psi_engine_sweep(psi_engine_t *engine, const psi_schedule_t *schedule, psi_pool_t *pool,
                      size_t depth)
{
    psi_arrays_t *arrays = &engine->arrays;
    job_t job = {.engine = engine,
                 .sweep = {arrays, &engine->scheme, schedule, depth},
                 .bands = count_bands(engine->grid, psi_pool_threads(pool), depth)};
    psi_pool_run(pool, job.bands, sweep_band, &job);
    if (depth > 1)
        psi_pool_run(pool, job.bands - 1, sweep_wedge, &job);
    if (depth % 2) {
        void *newest = arrays->previous;
        arrays->previous = arrays->current;
        arrays->current = newest;
    }
    return !job.overflowed;
}
