#include "membrane/analysis/subspace.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "membrane/model/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_EXTRA_VECTORS = 8,
    SLICE = 128,     /* the items of each vector that are combined at once */
    DENSE_FACTOR = 3 /* with at most this many nodes to a vector, a dense solve is quicker */
};

static ps_status_t allocate_dense(psi_subspace_t *space)
{
    space->count = space->wanted;
    space->vectors = psi_allocate(space->count, space->stride * sizeof(double));
    space->matrix = psi_allocate(space->nodes, space->nodes * sizeof(double));
    if (!space->vectors || !space->matrix)
        return PS_ENOMEM;
    return psi_qr_create(&space->ritz.qr, space->nodes);
}

static ps_status_t allocate_block(psi_subspace_t *space)
{
    void *block;
    PSI_TRY(psi_allocate_aligned(&block, 2 * space->stride + SLICE, space->count * sizeof(double)));
    space->vectors = block;
    space->images = space->vectors + space->count * space->stride;
    space->spare = space->images + space->count * space->stride;
    space->residuals = psi_allocate(space->count, sizeof(double));
    return space->residuals ? psi_ritz_create(&space->ritz, space->count) : PS_ENOMEM;
}

ps_status_t psi_subspace_create(psi_subspace_t *space, ps_membrane_t *membrane, size_t wanted)
{
    size_t nodes = psi_grid_free_nodes(&membrane->grid);
    /* One more cache line keeps the vectors' slices out of each other's cache sets. */
    *space = (psi_subspace_t){.wanted = wanted,
                              .count = wanted + psi_max_size(wanted / 2, MIN_EXTRA_VECTORS),
                              .nodes = nodes,
                              .stride = (nodes + SLICE - 1) / SLICE * SLICE + 8};
    PSI_TRY(nodes <= DENSE_FACTOR * space->count ? allocate_dense(space) : allocate_block(space));
    space->roots = psi_allocate(nodes, sizeof(double));
    space->heights = psi_allocate(nodes, sizeof(double));
    if (!space->roots || !space->heights)
        return PS_ENOMEM;
    PSI_TRY(psi_filter_create(&space->filter, membrane));
    psi_find_masses(membrane, 1, space->roots);
    for (size_t i = 0; i < nodes; i++)
        space->roots[i] = sqrt(space->roots[i]);
    return PS_OK;
}

void psi_subspace_release(psi_subspace_t *space)
{
    psi_engine_release(&space->filter.engine);
    psi_ritz_release(&space->ritz);
    psi_free_aligned(space->vectors);
    free(space->matrix);
    free(space->roots);
    free(space->heights);
    free(space->residuals);
}

void psi_subspace_store(psi_subspace_t *space, void *level, const double *vector, double factor)
{
    for (size_t i = 0; i < space->nodes; i++)
        space->heights[i] = factor * vector[i] / space->roots[i];
    psi_engine_write_all(&space->filter.engine, level, space->heights);
}

void psi_subspace_fetch(const psi_subspace_t *space, double *vector)
{
    const psi_engine_t *engine = &space->filter.engine;
    psi_engine_read_all(engine, engine->arrays.current, vector);
    for (size_t i = 0; i < space->nodes; i++)
        vector[i] *= space->roots[i];
}

/* A step from two equal levels subtracts gain A z. */
ps_status_t psi_subspace_apply(psi_subspace_t *space, const double *vector, double *image)
{
    psi_filter_t *filter = &space->filter;
    PSI_TRY(psi_poll());
    psi_subspace_store(space, filter->engine.arrays.current, vector, 1);
    PSI_TRY(psi_poll());
    psi_engine_write_all(&filter->engine, filter->engine.arrays.previous, space->heights);
    filter->steps_left = 1;
    PSI_TRY(psi_filter_run(filter));
    psi_subspace_fetch(space, image);
    for (size_t i = 0; i < space->nodes; i++)
        image[i] = (vector[i] - image[i]) / filter->gain;
    return PS_OK;
}

/* The upper triangle of the products of the vectors with those of another block. */
static ps_status_t project(const psi_subspace_t *space, const double *block, double *products)
{
    size_t count = space->count;
    memset(products, 0, count * count * sizeof *products);
    psi_product_t product = {count,
                             count,
                             space->nodes,
                             psi_by_rows(space->vectors, space->stride),
                             psi_transposed(block, space->stride),
                             products,
                             count,
                             .upper = true};
    return space->ritz.qr.kernels->add_product(&product);
}

/* Replace a slice of each vector of a block by the Ritz vectors' combinations. */
static ps_status_t combine(const psi_subspace_t *space, double *slices)
{
    size_t count = space->count;
    for (size_t a = 0; a < count; a++) {
        memcpy(space->spare + a * SLICE, slices + a * space->stride, SLICE * sizeof *slices);
        memset(slices + a * space->stride, 0, SLICE * sizeof *slices);
    }
    psi_product_t product = {count,
                             SLICE,
                             count,
                             psi_by_rows(space->ritz.vectors, count),
                             psi_by_rows(space->spare, SLICE),
                             slices,
                             .stride = space->stride};
    return space->ritz.qr.kernels->add_product(&product);
}

static void add_residuals(psi_subspace_t *space, size_t start)
{
    for (size_t a = 0; a < space->count; a++) {
        const double *vector = space->vectors + a * space->stride + start;
        const double *image = space->images + a * space->stride + start;
        double sums[4] = {0}, value = psi_ritz_value(&space->ritz, a);
        for (size_t i = 0; i < SLICE; i += 4)
            for (size_t lane = 0; lane < 4; lane++) {
                double difference = image[i + lane] - value * vector[i + lane];
                sums[lane] += difference * difference;
            }
        space->residuals[a] += sums[0] + sums[1] + sums[2] + sums[3];
    }
}

ps_status_t psi_rayleigh_ritz(psi_subspace_t *space)
{
    psi_ritz_t *ritz = &space->ritz;
    PSI_TRY(project(space, space->vectors, ritz->gram));
    PSI_TRY(project(space, space->images, ritz->projection));
    PSI_TRY(psi_ritz_find_values(ritz, PSI_KEEP_DEPENDENT));
    PSI_TRY(psi_ritz_find_vectors(ritz, 0, space->count));
    memset(space->residuals, 0, space->count * sizeof(double));
    for (size_t start = 0; start < space->nodes; start += SLICE) {
        PSI_TRY(combine(space, space->vectors + start));
        PSI_TRY(combine(space, space->images + start));
        add_residuals(space, start);
    }
    for (size_t a = 0; a < space->count; a++)
        space->residuals[a] = sqrt(space->residuals[a]);
    return PS_OK;
}
