#include "shape/raycast/piece_hit.h"
#include "geometry/conic_roots.h"
#include "shape/model.h"
#include "shape/query/contains.h"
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

/* A piece that a callback seemed to cover is a wall wherever it parts the inside from the outside.
 * At the corner where the cover begins, the real walls go first. */
static ps_status_t is_exposed(const ps_shape_t *shape, const psi_site_t *site, bool *exposed)
{
    psi_search_t search = {.box = {site->point, site->point}};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        *exposed = !psi_corner_at(shape, &shape->pieces[i], site->point);
        if (!*exposed)
            return PS_OK;
    }
    bool behind;
    psi_point_t step = psi_scale(shape->tolerance, site->normal);
    PSI_TRY(psi_shape_holds(shape, psi_add(site->point, step), PSI_BOUNDARY_EITHER, exposed));
    PSI_TRY(psi_shape_holds(shape, psi_subtract(site->point, step), PSI_BOUNDARY_EITHER, &behind));
    *exposed &= !behind;
    return PS_OK;
}

ps_status_t psi_cast_at_piece(const ps_shape_t *shape, size_t number, const psi_curve_t *curve,
                              psi_landing_t *landing)
{
    const psi_piece_t *piece = &shape->pieces[number];
    double exits[PSI_MAX_EXITS];
    int count =
        piece->level_set == PSI_NONE ? psi_find_exits(piece, curve, shape->tolerance, exits) : 0;
    for (int i = 0; i < count && exits[i] < landing->u; i++) {
        double u = exits[i];
        psi_point_t point = psi_curve_point(curve, u);
        if (psi_piece_spans(piece, point))
            point = psi_piece_project(piece, point);
        else if (!reaches_end(piece, curve, shape->tolerance, &u, &point) || u >= landing->u)
            continue;
        const psi_corner_t *corner = psi_corner_at(shape, piece, point);
        psi_site_t site = {point, psi_piece_normal(piece, point), piece->wall, (int32_t)number,
                           PSI_NONE};
        bool stops = !psi_clears_corner(corner, site.normal, curve, u), far = false;
        if (piece->role == PSI_PIECE_COVERED)
            PSI_TRY(is_exposed(shape, &site, &stops));
        if (stops && !corner && psi_curve_is_at_origin(curve, u, PSI_HIT_RADIUS * shape->tolerance))
            PSI_TRY(psi_is_far_face(shape, &site, curve, &far));
        if (stops && !far)
            *landing = (psi_landing_t){.u = u, .site = site, .corner = corner};
    }
    return PS_OK;
}
