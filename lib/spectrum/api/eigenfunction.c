/* An eigenfunction at any points. */
#include "core/parallel_for.h"
#include "shape/query/contains.h"
#include "spectrum/handle.h"

enum {
    LEAST_BLOCK = 64
};

typedef struct {
    const psi_rim_t *rim;
    const psi_level_t *level;
    const double *points;
    double *values;
} evaluation_t;

static ps_status_t evaluate(const evaluation_t *job, size_t index)
{
    const double *row = job->points + 2 * index;
    uint8_t inside;
    PSI_TRY(psi_shape_contains(job->rim->shape, 1, row, &inside));
    job->values[index] = 0;
    if (!inside)
        return PS_OK;
    const psi_basis_t *basis = job->level->basis;
    const psi_level_t *level = job->level;
    psi_point_t point = psi_rim_from_shape(job->rim, (psi_point_t){row[0], row[1]});
    psi_point_t r = psi_subtract(point, basis->sector->center.point);
    job->values[index] =
        psi_basis_combine(basis, level->coefficients, level->k, r).value / job->rim->unit;
    return PS_OK;
}

static ps_status_t evaluate_block(void *context, psi_block_t *block, psi_time_slice_t *slice)
{
    while (block->first < block->end && !slice->over) {
        PSI_TRY(evaluate(context, block->first++));
        psi_slice_spend(slice, slice->step_cost);
    }
    return PS_OK;
}

ps_status_t ps_spectrum_get_eigenfunction(ps_spectrum_t *spectrum, size_t index, size_t count,
                                          const double *points, double *values)
{
    PSI_ENTER(spectrum);
    PSI_REQUIRE_POINTER(points);
    PSI_REQUIRE_POINTER(values);
    if (index >= psi_spectrum_count(spectrum))
        return psi_fail(PS_EINVAL, "there is no level %zu among the %zu that were found", index,
                        psi_spectrum_count(spectrum));
    PSI_TRY(psi_check_limit("the number of points", count, UINT32_MAX));
    PSI_TRY(psi_check_finite_array("points", 2 * count, points));
    PSI_WATCH(&spectrum->progress, PSI_ALL_OR_NOTHING);
    evaluation_t job = {&spectrum->rim, &spectrum->findings->levels[index], .points = points};
    job.values = values;
    const psi_basis_t *basis = job.level->basis;
    psi_parallel_for_t loop = {.pool = spectrum->pool,
                               .progress = &spectrum->progress,
                               .to = 1,
                               .count = count,
                               .least_block = LEAST_BLOCK,
                               .step_cost = (long)(basis->count * basis->sector->copies),
                               .work = evaluate_block,
                               .context = &job};
    return psi_parallel_for(&loop);
}
