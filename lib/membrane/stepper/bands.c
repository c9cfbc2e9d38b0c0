/* Sharing a sweep among threads.  Each takes bands of rows that shrink by one row a step at their
 * inner edges, and so need nothing from their neighbours.  The wedges between follow.  The rows of
 * an interaction are the tip of one more wedge, which is taken a whole step at a time. */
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
    size_t low, high, bands; /* the rows that are shared out */
    size_t step;             /* of an interaction */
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

static size_t count_bands(const job_t *job, size_t threads, size_t depth)
{
    const psi_grid_row_t *rows = job->engine->grid->row;
    size_t by_height = (job->high - job->low) / (2 * depth);
    size_t by_work =
        (rows[job->high].first_node - rows[job->low].first_node) / (MIN_BAND_WORK / depth);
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
    return (ptrdiff_t)(job->low + (uint64_t)(job->high - job->low) * band / job->bands);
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
    ptrdiff_t low = band_start(job, band), high = band_start(job, band + 1);
    ptrdiff_t last = (ptrdiff_t)job->engine->grid->rows - 1;
    return sweep_region(job, (psi_region_t){low, low > 1 ? 1 : 0, high, high < last ? -1 : 0});
}

static ps_status_t sweep_wedge(void *context, size_t wedge, size_t worker)
{
    (void)worker;
    ptrdiff_t tip = band_start(context, wedge + 1);
    return sweep_region(context, (psi_region_t){tip, -1, tip, 1});
}

static void sweep_rows(job_t *job, psi_pool_t *pool, size_t low, size_t high)
{
    if (low >= high)
        return;
    job->low = low;
    job->high = high;
    job->bands = count_bands(job, psi_pool_threads(pool), job->sweep.depth);
    psi_pool_run(pool, job->bands, sweep_band, job);
    if (job->sweep.depth > 1)
        psi_pool_run(pool, job->bands - 1, sweep_wedge, job);
}

static ps_status_t begin_band(void *context, size_t band, size_t worker)
{
    (void)worker;
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    const job_t *job = context;
    job->engine->kernels->begin_step(&job->sweep, job->step, (size_t)band_start(job, band),
                                     (size_t)band_start(job, band + 1));
    return PS_OK;
}

static void sweep_interaction(job_t *job, psi_pool_t *pool, const psi_interaction_t *interaction)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    const psi_engine_t *engine = job->engine;
    for (size_t step = 0; step < job->sweep.depth; step++) {
        size_t low = job->low = interaction->low > step ? interaction->low - step : 1;
        size_t high = job->high = psi_min_size(interaction->high + step, engine->grid->rows - 1);
        void *level = step % 2 ? engine->arrays.current : engine->arrays.previous;
        job->step = step;
        job->bands = count_bands(job, psi_pool_threads(pool), 1);
        psi_pool_run(pool, job->bands, begin_band, job);
        interaction->act(interaction->context, level, step);
        if (!engine->kernels->end_step(&job->sweep, step, low, high))
            job->overflowed = true;
        interaction->react(interaction->context, level, step);
    }
}

static void find_curvature(psi_engine_t *engine)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    engine->kernels->find_curvature(&engine->arrays, &engine->scheme, 1, engine->grid->rows - 1);
}

bool psi_engine_sweep_with(psi_engine_t *engine, const psi_schedule_t *schedule, psi_pool_t *pool,
                           size_t depth, const psi_interaction_t *interaction)
{
    psi_arrays_t *arrays = &engine->arrays;
    bool viscous = engine->scheme.viscosity > 0;
    if (viscous && !engine->has_curvature)
        find_curvature(engine);
    engine->has_curvature = viscous;

    job_t job = {.engine = engine, .sweep = {arrays, &engine->scheme, schedule, depth}};
    size_t last = engine->grid->rows - 1;
    sweep_rows(&job, pool, 1, interaction ? interaction->low : last);
    if (interaction) {
        sweep_rows(&job, pool, interaction->high, last);
        sweep_interaction(&job, pool, interaction);
    }
    if (depth % 2) {
        void *newest = arrays->previous;
        arrays->previous = arrays->current;
        arrays->current = newest;
    }
    return !job.overflowed;
}

bool psi_engine_sweep(psi_engine_t *engine, const psi_schedule_t *schedule, psi_pool_t *pool,
                      size_t depth)
{
    return psi_engine_sweep_with(engine, schedule, pool, depth, NULL);
}
