#include "shape/raycast/cast.h"

#include "geometry/conic_roots.h"
#include "geometry/corner.h"
#include "shape/query/contains.h"
#include "shape/raycast/implicit_march.h"
#include "shape/raycast/lattice_walk.h"

/* So few pieces are quicker to try than to look up. */
enum {
    FEW_PIECES = 8
};

static bool is_at_origin(const psi_curve_t *curve, double u, double distance)
{
    return u * (psi_magnitude(curve->velocity) + u * psi_magnitude(curve->bend)) <= distance;
}

/* The direction of a curve that sets out along a wall does not tell which side it takes.  The
 * wall's own test, which found that it leaves, does. */
static bool is_along(psi_point_t normal, psi_point_t heading)
{
    return fabs(psi_dot(heading, normal)) <= 2 * PSI_PARALLEL * psi_norm(heading);
}

bool psi_clears_corner(const psi_corner_t *corner, psi_point_t normal, const psi_curve_t *curve,
                       double u)
{
    if (!corner || !psi_is_near(curve->origin, corner->point, 2 * corner->zone))
        return false;
    psi_point_t heading = psi_curve_tangent(curve, u);
    if (psi_magnitude(heading) == 0)
        heading = curve->bend; /* it falls from rest */
    else if (psi_dot(heading, curve->velocity) < 0 && !is_at_origin(curve, u, 4 * corner->zone))
        return false; /* it was thrown straight up, and has come back */
    bool follows_wall = is_along(normal, heading) && psi_dot(heading, corner->bisector) < 0;
    if (corner->reentrant && psi_corner_admits(corner, heading) && !follows_wall)
        return true;
    return is_at_origin(curve, u, 4 * corner->zone) && psi_twin_admits(corner, heading);
}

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
    if (!psi_is_near(psi_curve_point(curve, nearest), end, 2 * tolerance))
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
    PSI_TRY(psi_shape_holds(shape, psi_add(site->point, step), PSI_RIM_EITHER, exposed));
    PSI_TRY(psi_shape_holds(shape, psi_subtract(site->point, step), PSI_RIM_EITHER, &behind));
    *exposed &= !behind;
    return PS_OK;
}

ps_status_t psi_is_far_face(const ps_shape_t *shape, const psi_site_t *site,
                            const psi_curve_t *curve, bool *far)
{
    *far = false;
    if (is_along(site->normal, curve->velocity))
        return PS_OK;
    psi_point_t behind = psi_along(site->point, -4 * shape->tolerance, site->normal);
    return psi_shape_holds(shape, behind, PSI_RIM_OUTSIDE, far);
}

ps_status_t psi_cast_at_piece(const ps_shape_t *shape, size_t number, const psi_curve_t *curve,
                              psi_landing_t *landing)
{
    const psi_piece_t *piece = &shape->pieces[number];
    double exits[PSI_MAX_EXITS];
    int count =
        piece->field == PSI_NONE ? psi_find_exits(piece, curve, shape->tolerance, exits) : 0;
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
        if (stops && !corner && is_at_origin(curve, u, 4 * shape->tolerance))
            PSI_TRY(psi_is_far_face(shape, &site, curve, &far));
        if (stops && !far)
            *landing = (psi_landing_t){.u = u, .site = site, .corner = corner};
    }
    return PS_OK;
}

double psi_curve_stride(const psi_curve_t *curve, double from, double length)
{
    double step = length / psi_norm(psi_curve_tangent(curve, from));
    if (curve->closure == 0)
        step = psi_min(step, sqrt(length / psi_norm(curve->bend)));
    return psi_min(from + step, curve->end);
}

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
    if (psi_shape_is_periodic(shape))
        return psi_walk_lattice(shape, curve, horizon, landing);
    bool has_exact_pieces = shape->field_count == 0 || shape->operands.count > 0;
    if (has_exact_pieces && shape->piece_count > FEW_PIECES)
        PSI_TRY(cast_through_index(shape, curve, landing));
    else if (has_exact_pieces)
        for (size_t i = 0; i < shape->piece_count; i++)
            PSI_TRY(psi_cast_at_piece(shape, i, curve, landing));
    for (size_t i = 0; i < shape->field_count && !landing->outside; i++)
        PSI_TRY(psi_march(shape, i, curve, memo, landing));
    return PS_OK;
}
