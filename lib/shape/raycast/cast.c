#include "shape/raycast/cast.h"

#include "shape/model.h"
#include "shape/raycast/lattice_walk.h"
#include "shape/raycast/piece_hit.h"

/* Look up ever longer stretches, starting from the usual distance between walls. */
static ps_status_t cast_through_index(const ps_shape_t *shape, const psi_curve_t *curve,
                                      psi_landing_t *landing)
{
    double length = psi_max(4 * shape->area / shape->perimeter, shape->size * 0x1p-16), from = 0;
    while (from < psi_min(curve->end, landing->u)) {
        double to = psi_curve_stride(curve, from, length);
        PSI_TRY(psi_cast_at_pieces(shape, curve, from, to, landing));
        from = to;
        length *= 2;
    }
    return PS_OK;
}

ps_status_t psi_shape_cast(const ps_shape_t *shape, const psi_curve_t *curve, double horizon,
                           psi_landing_t *landing)
{
    *landing = (psi_landing_t){.u = INFINITY};
    if (psi_shape_is_periodic(shape))
        return psi_walk_lattice(shape, curve, horizon, landing);
    if (shape->piece_count > PSI_FEW_PIECES)
        return cast_through_index(shape, curve, landing);
    return psi_cast_at_pieces(shape, curve, 0, curve->end, landing);
}

ps_status_t psi_shape_find_exit(const ps_shape_t *shape, psi_point_t from, psi_point_t to,
                                double *share, psi_site_t *site)
{
    psi_curve_t segment = {from, psi_subtract(to, from), .end = 1};
    psi_landing_t landing;
    PSI_TRY(psi_shape_cast(shape, &segment, INFINITY, &landing));
    *share = landing.u;
    *site = landing.site;
    return PS_OK;
}
