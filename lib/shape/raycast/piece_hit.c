#include "shape/raycast/piece_hit.h"
#include "geometry/polynomial_roots.h"
#include "shape/model.h"
#include "shape/raycast/hit_rules.h"

/* At a grazing angle rounding moves a root far along the wall, so what counts is how near the curve
 * comes to the end. */
static bool reaches_end(const psi_piece_t *piece, const psi_curve_t *curve, double tolerance,
                        double *u, psi_point_t *point)
{
    bool at_start = psi_distance(*point, piece->start) < psi_distance(*point, piece->end);
    psi_point_t end = at_start ? piece->start : piece->end, tangent = psi_curve_tangent(curve, *u);
    double square = psi_dot(tangent, tangent), nearest = *u;
    if (square > 0)
        nearest += psi_dot(psi_subtract(end, *point), tangent) / square;
    nearest = psi_min(psi_max(nearest, 0), curve->end);
    if (!psi_is_near(psi_curve_point(curve, nearest), end, PSI_SAME_POINT * tolerance))
        return false;
    tangent = psi_curve_tangent(curve, nearest);
    if (psi_dot(psi_piece_normal(piece, end), tangent) > PSI_PARALLEL * psi_norm(tangent))
        return false;
    *u = nearest;
    *point = end;
    return true;
}

static ps_status_t cast_at_piece(const ps_shape_t *shape, size_t number, const psi_curve_t *curve,
                                 psi_landing_t *landing)
{
    const psi_piece_t *piece = &shape->pieces[number];
    double exits[PSI_MAX_EXITS];
    int count = psi_piece_is_polynomial(piece)
                    ? psi_find_polynomial_exits(piece, curve, shape->tolerance, exits)
                    : psi_find_exits(piece, curve, shape->tolerance, exits);
    for (int i = 0; i < count && exits[i] < landing->u; i++) {
        double u = exits[i];
        psi_point_t point = psi_curve_point(curve, u);
        if (psi_piece_spans(piece, point))
            point = psi_piece_project(piece, point);
        else if (!reaches_end(piece, curve, shape->tolerance, &u, &point) || u >= landing->u)
            continue;
        const psi_corner_t *corner = psi_corner_at(shape, piece, point);
        psi_site_t site = {point, psi_piece_normal(piece, point), piece->wall, (int32_t)number};
        bool stops = !psi_clears_corner(corner, site.normal, curve, u), far = false;
        if (stops && !corner && psi_curve_is_at_origin(curve, u, PSI_HIT_RADIUS * shape->tolerance))
            PSI_TRY(psi_is_far_face(shape, &site, curve, &far));
        if (stops && !far)
            *landing = (psi_landing_t){.u = u, .site = site, .corner = corner};
    }
    return PS_OK;
}

ps_status_t psi_cast_at_pieces(const ps_shape_t *shape, const psi_curve_t *curve, double from,
                               double to, psi_landing_t *landing)
{
    if (shape->piece_count <= PSI_FEW_PIECES) {
        for (size_t i = 0; i < shape->piece_count; i++)
            PSI_TRY(cast_at_piece(shape, i, curve, landing));
        return PS_OK;
    }
    psi_point_t start = psi_curve_point(curve, from);
    double rounding = psi_max(shape->tolerance, PSI_ROUNDING * psi_magnitude(curve->origin));
    psi_search_t search = psi_search_along(start, psi_curve_point(curve, to),
                                           psi_curve_sag(curve, from, to) + rounding);
    for (size_t i; psi_search_next(&shape->index, &search, &i);)
        PSI_TRY(cast_at_piece(shape, i, curve, landing));
    return PS_OK;
}
