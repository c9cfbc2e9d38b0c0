#include "shape/raycast/cast.h"

#include "shape/model.h"
#include "shape/raycast/implicit_march.h"
#include "shape/raycast/lattice_walk.h"
#include "shape/raycast/piece_hit.h"

/* So few pieces are quicker to try than to look up. */
enum {
    FEW_PIECES = 8
};

/* Look up ever longer stretches, starting from the usual distance between walls. */
static ps_status_t cast_through_index(const ps_shape_t *shape, const psi_curve_t *curve,
                                      psi_landing_t *landing)
{
    double length = psi_max(4 * shape->area / shape->perimeter, shape->size * 0x1p-16), from = 0;
    while (from < psi_min(curve->end, landing->u)) {
        double to = psi_curve_stride(curve, from, length);
        psi_search_t search =
            psi_search_along(psi_curve_point(curve, from), psi_curve_point(curve, to),
                             psi_curve_sag(curve, from, to) + shape->tolerance);
        for (size_t i; psi_search_next(&shape->index, &search, &i);)
            PSI_TRY(psi_cast_at_piece(shape, i, curve, landing));
        from = to;
        length *= 2;
    }
    return PS_OK;
}

ps_status_t psi_shape_cast(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                           psi_memo_t *memo, psi_landing_t *landing)
{
    *landing = (psi_landing_t){.u = INFINITY};
    psi_memo_t unused = {0};
    memo = memo ? memo : &unused;
    if (psi_shape_is_periodic(shape))
        return psi_walk_lattice(shape, curve, horizon, landing);
    bool has_exact_pieces = shape->level_set_count == 0 || shape->operands.count > 0;
    if (has_exact_pieces && shape->piece_count > FEW_PIECES)
        PSI_TRY(cast_through_index(shape, curve, landing));
    else if (has_exact_pieces)
        for (size_t i = 0; i < shape->piece_count; i++)
            PSI_TRY(psi_cast_at_piece(shape, i, curve, landing));
    for (size_t i = 0; i < shape->level_set_count && !landing->outside; i++)
        PSI_TRY(psi_march(shape, i, curve, memo, landing));
    return PS_OK;
}

ps_status_t psi_shape_find_exit(const ps_shape_t *shape, psi_point_t from, psi_point_t to,
                                double *share, psi_site_t *site)
{
    psi_curve_t segment = {from, psi_subtract(to, from), .end = 1};
    psi_landing_t landing;
    PSI_TRY(psi_shape_cast(shape, &segment, INFINITY, NULL, &landing));
    *share = landing.u;
    *site = landing.site;
    return PS_OK;
}
