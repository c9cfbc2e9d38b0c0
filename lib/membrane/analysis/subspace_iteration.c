#include "membrane/analysis/subspace_iteration.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "core/random.h"
#include "membrane/model/levels.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_EXTRA_VECTORS = 8,
    MAX_PASSES = 300
};

/* A residual below tolerance * lambda + noise has converged.  The noise is that of applying A. */
static const double tolerance = 1e-9, noise = 200 * DBL_EPSILON;

/* In powers of e, for one pass of the filter.  More growth of the lowest component would make the
 * vectors dependent, and more decay would underflow their squares. */
static const double max_growth = 15, max_decay = 250;

/* Vectors that were less independent than this come out of a Ritz step short of orthonormal. */
static const double enough_independence = 1e-3;

static ps_status_t allocate(psi_subspace_t *space)
{
    void *block;
    PSI_TRY(
        psi_allocate_aligned(&block, 2 * space->stride + PSI_SLICE, space->count * sizeof(double)));
    space->vectors = block;
    space->images = space->vectors + space->count * space->stride;
    space->spare = space->images + space->count * space->stride;
    space->roots = psi_allocate(space->nodes, sizeof(double));
    space->heights = psi_allocate(space->nodes, sizeof(double));
    space->residuals = psi_allocate(space->count, sizeof(double));
    if (!space->roots || !space->heights || !space->residuals)
        return PS_ENOMEM;
    return psi_ritz_create(&space->ritz, space->count);
}

void psi_forget_modes(ps_membrane_t *membrane)
{
    psi_subspace_t *space = membrane->subspace;
    if (!space)
        return;
    psi_engine_release(&space->filter.engine);
    psi_ritz_release(&space->ritz);
    free(space->vectors);
    free(space->roots);
    free(space->heights);
    free(space->residuals);
    free(space);
    membrane->subspace = NULL;
}

static void store_level(psi_subspace_t *space, void *level, const double *vector, double factor)
{
    for (size_t i = 0; i < space->nodes; i++)
        space->heights[i] = factor * vector[i] / space->roots[i];
    psi_engine_write_all(&space->filter.engine, level, space->heights);
}

static void fetch_level(const psi_subspace_t *space, double *vector)
{
    const psi_engine_t *engine = &space->filter.engine;
    psi_engine_read_all(engine, engine->arrays.current, vector);
    for (size_t i = 0; i < space->nodes; i++)
        vector[i] *= space->roots[i];
}

/* A step from two equal levels subtracts gain A z. */
static ps_status_t find_image(psi_subspace_t *space, const double *vector, double *image)
{
    psi_filter_t *filter = &space->filter;
    PSI_TRY(psi_poll());
    store_level(space, filter->engine.arrays.current, vector, 1);
    PSI_TRY(psi_poll());
    psi_engine_write_all(&filter->engine, filter->engine.arrays.previous, space->heights);
    filter->steps_left = 1;
    PSI_TRY(psi_filter_run(filter, NULL));
    fetch_level(space, image);
    for (size_t i = 0; i < space->nodes; i++)
        image[i] = (vector[i] - image[i]) / filter->gain;
    return PS_OK;
}

/* The polynomials of the first kind start with half a step from zero.  Uses up the image. */
static void load_vector(psi_subspace_t *space, const double *vector, double *image)
{
    psi_filter_t *filter = &space->filter;
    double kept = 2 - filter->engine.scheme.loss;
    for (size_t i = 0; i < space->nodes; i++)
        image[i] = kept * vector[i] - filter->gain * image[i];
    store_level(space, filter->engine.arrays.previous, vector, 1);
    store_level(space, filter->engine.arrays.current, image, 0.5);
    filter->steps_left = space->degree - 1;
}

static ps_status_t filter_vector(psi_subspace_t *space, size_t index)
{
    double *vector = space->vectors + index * space->stride;
    double *image = space->images + index * space->stride;
    if (space->filter.steps_left == 0)
        load_vector(space, vector, image);
    PSI_TRY(psi_filter_run(&space->filter, NULL));
    fetch_level(space, vector);
    return find_image(space, vector, image);
}

static double excess_residual(const psi_subspace_t *space, size_t index)
{
    return space->residuals[index] / (tolerance * fabs(space->ritz.values[index]) + noise);
}

/* Favour the components between `lowest` and `cutoff`. */
static void plan_pass(psi_subspace_t *space, double lowest, double cutoff)
{
    double decay = psi_filter_tune(&space->filter, cutoff);
    double growth = 2 * sqrt((cutoff - lowest) / (space->filter.top - cutoff));
    space->degree = (uint64_t)fmax(fmin(max_growth / growth, max_decay / decay), 2);
    space->filtered = 0;
}

static ps_status_t finish_pass(psi_subspace_t *space)
{
    while (space->filtered < space->count) {
        if (excess_residual(space, space->filtered) > 1)
            PSI_TRY(filter_vector(space, space->filtered));
        space->filtered++;
        PSI_TRY(psi_filter_report(&space->filter));
    }
    return PS_OK;
}

static void add_residuals(psi_subspace_t *space, size_t start)
{
    for (size_t a = 0; a < space->count; a++) {
        const double *vector = space->vectors + a * space->stride + start;
        const double *image = space->images + a * space->stride + start;
        double sums[4] = {0}, value = space->ritz.values[a];
        for (size_t i = 0; i < PSI_SLICE; i += 4)
            for (size_t lane = 0; lane < 4; lane++) {
                double difference = image[i + lane] - value * vector[i + lane];
                sums[lane] += difference * difference;
            }
        space->residuals[a] += sums[0] + sums[1] + sums[2] + sums[3];
    }
}

/* Replace the vectors by the best approximations to eigenvectors that their span holds. */
static ps_status_t rayleigh_ritz(psi_subspace_t *space)
{
    psi_ritz_t *ritz = &space->ritz;
    size_t count = space->count, stride = space->stride;
    memset(ritz->gram, 0, count * count * sizeof(double));
    memset(ritz->projection, 0, count * count * sizeof(double));
    for (size_t start = 0; start < space->nodes; start += PSI_SLICE) {
        const double *vectors = space->vectors + start;
        space->kernels->add_products(count, stride, vectors, vectors, ritz->gram);
        space->kernels->add_products(count, stride, vectors, space->images + start,
                                     ritz->projection);
        PSI_TRY(psi_poll());
    }
    PSI_TRY(psi_ritz_solve(ritz));
    memset(space->residuals, 0, count * sizeof(double));
    for (size_t start = 0; start < space->nodes; start += PSI_SLICE) {
        space->kernels->combine(count, stride, ritz->vectors, space->vectors + start, space->spare);
        space->kernels->combine(count, stride, ritz->vectors, space->images + start, space->spare);
        add_residuals(space, start);
        PSI_TRY(psi_poll());
    }
    for (size_t a = 0; a < count; a++)
        space->residuals[a] = sqrt(space->residuals[a]);
    return PS_OK;
}

/* Weyl's law for the eigenvalue of the block's last vector, and a lower bound on all of them. */
static double estimate_cutoff(const psi_subspace_t *space, double *least)
{
    const ps_membrane_t *membrane = space->filter.membrane;
    double mass = 0, densest = 1, ratio = membrane->engine.scheme.ratio;
    for (size_t j = 0; j < membrane->grid.rows; j++) {
        const double *inverse_density = psi_read_inverse_density(membrane, j);
        PSI_FOR_EACH_RUN (run, &membrane->grid, j) {
            for (size_t i = run->start; i < run->end; i++) {
                mass += 1 / inverse_density[i];
                densest = fmax(densest, 1 / inverse_density[i]);
            }
        }
    }
    *least = psi_filter_lowest(&space->filter) / densest;
    return fmax(4 * M_PI * (double)space->count * sqrt(ratio) / (1 + ratio) / mass, *least);
}

static ps_status_t draw_vectors(psi_subspace_t *space)
{
    while (space->drawn < space->count) {
        size_t a = space->drawn++;
        double *vector = space->vectors + a * space->stride;
        for (size_t i = 0; i < space->nodes; i++) {
            PSI_TRY(psi_poll_round(i));
            vector[i] = psi_random_uniform(0, a, i) - 0.5;
        }
        PSI_TRY(find_image(space, vector, space->images + a * space->stride));
        space->residuals[a] = INFINITY;
        PSI_TRY(psi_filter_report(&space->filter));
    }
    return PS_OK;
}

static ps_status_t iterate(psi_subspace_t *space)
{
    const double *values = space->ritz.values;
    PSI_TRY(draw_vectors(space));
    for (;;) {
        PSI_TRY(finish_pass(space));
        PSI_TRY(rayleigh_ritz(space));
        double worst = 0;
        for (size_t a = 0; a < space->wanted; a++)
            worst = excess_residual(space, a) <= worst ? worst : excess_residual(space, a);
        if (worst <= 1 && space->ritz.independence > enough_independence)
            return PS_OK;
        if (++space->passes == MAX_PASSES)
            return psi_fail(PS_ECONVERGE,
                            "the modes' residuals stayed %.2g times too large; ask for more modes, "
                            "so that a cluster of nearly equal frequencies is taken whole",
                            worst);
        space->filter.fraction = fmax(space->filter.fraction, 1 - log(worst) / -log(tolerance));

        /* The margin keeps it converging where an eigenvalue repeats past the end of the block. */
        double last_wanted = fmax(values[space->wanted - 1], space->least);
        plan_pass(space, fmax(values[0] - 2 * space->residuals[0], 0),
                  fmax(values[space->count - 1], 1.001 * last_wanted));
    }
}

static ps_status_t begin(ps_membrane_t *membrane, size_t wanted)
{
    psi_forget_modes(membrane);
    psi_subspace_t *space = membrane->subspace = psi_allocate(1, sizeof *space);
    if (!space)
        return PS_ENOMEM;
    size_t nodes = psi_grid_free_nodes(&membrane->grid);
    size_t count = wanted + psi_max_size(wanted / 2, MIN_EXTRA_VECTORS);
    /* One more cache line keeps the vectors' slices out of each other's cache sets. */
    *space = (psi_subspace_t){.kernels = PSI_SELECT_KERNELS(psi_block_kernels),
                              .wanted = wanted,
                              .count = psi_min_size(count, nodes),
                              .nodes = nodes,
                              .stride = (nodes + PSI_SLICE - 1) / PSI_SLICE * PSI_SLICE + 8};
    PSI_TRY(allocate(space));
    PSI_TRY(psi_filter_create(&space->filter, membrane, true));
    psi_find_masses(membrane, 1, space->roots);
    for (size_t i = 0; i < nodes; i++)
        space->roots[i] = sqrt(space->roots[i]);
    plan_pass(space, 0, 1.2 * estimate_cutoff(space, &space->least));
    return PS_OK;
}

ps_status_t psi_solve_modes(ps_membrane_t *membrane, size_t wanted)
{
    PSI_WATCH(&membrane->progress, PSI_RESUMABLE);
    const psi_subspace_t *kept = membrane->subspace;
    bool resumes = kept && kept->wanted == wanted && psi_filter_is_current(&kept->filter);
    ps_status_t status = resumes ? PS_OK : begin(membrane, wanted);
    if (status == PS_OK)
        status = iterate(membrane->subspace);
    if (status < 0)
        psi_forget_modes(membrane);
    return status;
}
