#include "membrane/analysis/dense_modes.h"

#include "core/minmax.h"

/* The share of the work that the eigenvalues take. */
static const double values_share = 0.6;

/* Each row of A is the image of a unit vector.  The first of the vectors is still zero. */
static ps_status_t assemble(psi_subspace_t *space)
{
    while (space->drawn < space->nodes) {
        size_t i = space->drawn++;
        space->vectors[i] = 1;
        PSI_TRY(psi_subspace_apply(space, space->vectors, space->matrix + i * space->nodes));
        space->vectors[i] = 0;
        PSI_TRY(psi_filter_report(&space->filter));
    }
    return PS_OK;
}

ps_status_t psi_find_dense_modes(psi_subspace_t *space)
{
    psi_symmetric_qr_t *qr = &space->ritz.qr;
    PSI_TRY(assemble(space));
    if (qr->count == 0)
        PSI_TRY(psi_qr_find_values(qr, space->nodes, space->matrix));
    for (;;) {
        size_t first = space->filtered, count = psi_min_size(PSI_STRIP, space->wanted - first);
        PSI_TRY(psi_qr_find_vectors(qr, first, count, space->stride,
                                    space->vectors + first * space->stride));
        space->filtered += count;
        if (space->filtered == space->wanted)
            return PS_OK;
        space->filter.fraction =
            values_share + (1 - values_share) * (double)first / (double)space->wanted;
        PSI_TRY(psi_filter_report(&space->filter));
    }
}
