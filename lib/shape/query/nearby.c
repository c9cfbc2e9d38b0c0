#include "shape/query/nearby.h"
#include "shape/model.h"
#include "shape/query/contains.h"

/* How far a callback's wall may be from the pieces that trace it, as a share of the shape's size.
 * It is one cell of the coarsest grid, within which a kink is rounded off. */
static const double tracing_error = 0x1p-8;

/* Fill in the rest of a site if its point is within `reach` of the wall that a piece follows. */
static ps_status_t try_piece(const ps_shape_t *shape, size_t number, double reach, psi_site_t *site,
                             bool *found)
{
    const psi_piece_t *piece = &shape->pieces[number];
    psi_point_t point = site->point, gradient;
    *site =
        (psi_site_t){point, psi_piece_normal(piece, point), piece->wall, (int32_t)number, PSI_NONE};
    if (piece->role != PSI_PIECE_TRACED) {
        *found = psi_piece_touches(piece, point, reach);
        return PS_OK;
    }
    const psi_level_set_t *level_set = &shape->level_sets[piece->level_set];
    double value;
    PSI_TRY(psi_level_set_value(level_set, point, &value));
    PSI_TRY(psi_level_set_gradient(level_set, point, &gradient));
    *found = fabs(value) <= reach * psi_norm(gradient);
    site->piece = PSI_NONE;
    site->level_set = piece->level_set;
    if (psi_norm(gradient) > 0)
        site->normal = psi_unit(gradient);
    return PS_OK;
}

/* Look at the pieces whose boxes are within `range`. */
static ps_status_t search_pieces(const ps_shape_t *shape, psi_point_t velocity, double range,
                                 double reach, psi_site_t *site, bool *found)
{
    psi_search_t search = {.box = psi_box_around(site->point, range)};
    int32_t level_set_tried = PSI_NONE;
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        bool traced = piece->role == PSI_PIECE_TRACED, touches;
        if (i >= shape->boundary_count || (traced && piece->level_set == level_set_tried))
            continue;
        level_set_tried = traced ? piece->level_set : level_set_tried;
        psi_site_t candidate = *site;
        PSI_TRY(try_piece(shape, i, reach, &candidate, &touches));
        if (touches && !(*found && psi_dot(velocity, site->normal) >= 0)) {
            *site = candidate;
            *found = true;
        }
    }
    return PS_OK;
}

ps_status_t psi_shape_locate(const ps_shape_t *shape, const double row[4], psi_site_t *site)
{
    psi_point_t point = {row[0], row[1]}, velocity = {row[2], row[3]};
    double reach = PSI_HIT_RADIUS * shape->tolerance;
    if (psi_shape_is_periodic(shape)) {
        reach += PSI_ROUNDING * psi_magnitude(point);
        point = psi_subtract(
            point, psi_lattice_shift(&shape->lattice, psi_lattice_nearest(&shape->lattice, point)));
    }
    bool found = false;
    *site = (psi_site_t){.point = point};
    PSI_TRY(search_pieces(shape, velocity, reach, reach, site, &found));
    if (!found && shape->level_set_count > 0)
        PSI_TRY(search_pieces(shape, velocity, tracing_error * shape->size, reach, site, &found));
    if (!found)
        return psi_fail(PS_EINVAL, "(%.17g, %.17g) is not on a wall, to within %.2g", row[0],
                        row[1], reach);
    return PS_OK;
}

bool psi_shape_find_exact_wall(const ps_shape_t *shape, psi_point_t point, psi_site_t *site)
{
    double reach = PSI_WALL_SLACK * shape->tolerance;
    psi_search_t search = {.box = psi_box_around(point, reach)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        bool is_built_in = piece->role == PSI_PIECE_WALL || piece->role == PSI_PIECE_COVERED;
        if (is_built_in ? psi_piece_touches(piece, point, reach)
                        : psi_corner_at(shape, piece, point) != NULL) {
            *site = (psi_site_t){point, psi_piece_normal(piece, point), piece->wall, (int32_t)i,
                                 PSI_NONE};
            return true;
        }
    }
    return false;
}

bool psi_disc_reaches_wall(const ps_shape_t *shape, psi_point_t center, double radius, int64_t wall)
{
    double reach = radius + (shape->level_set_count > 0 ? shape->size * 0x1p-24 : 0);
    psi_search_t search = {.box = psi_box_around(center, reach)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (i < shape->boundary_count && (wall < 0 || wall == piece->wall) &&
            psi_piece_distance(piece, center) <= reach)
            return true;
    }
    return false;
}

/* A callback's outline may have missed a part of its wall. */
void psi_visit_walls_near(const ps_shape_t *shape, psi_point_t center, double radius,
                          psi_wall_fn visit, void *context)
{
    psi_search_t search = {.box = psi_box_around(center, radius)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);)
        visit(context, (size_t)shape->pieces[i].wall);
    for (size_t i = 0; i < shape->level_set_count; i++)
        visit(context, (size_t)shape->level_sets[i].wall);
}

bool psi_shape_nearly_holds(const ps_shape_t *shape, psi_point_t point)
{
    bool inside;
    if (psi_shape_holds(shape, point, PSI_BOUNDARY_INSIDE, &inside) == PS_OK && inside)
        return true;
    double reach = PSI_WALL_SLACK * shape->tolerance;
    psi_search_t search = {.box = psi_box_around(point, reach)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);)
        if (psi_piece_touches(&shape->pieces[i], point, reach))
            return true;
    return false;
}

/* Far from cell (0, 0) a point is rounded more coarsely than the shape is, so one on a disc can
 * land slightly within it. */
psi_point_t psi_shape_fold(const ps_shape_t *shape, psi_point_t *point)
{
    psi_point_t cell = psi_lattice_nearest(&shape->lattice, *point);
    *point = psi_subtract(*point, psi_lattice_shift(&shape->lattice, cell));
    const psi_piece_t *disc = shape->pieces;
    psi_point_t radial = psi_subtract(*point, disc->anchor);
    if (psi_norm(radial) > 0 && psi_norm(radial) < disc->radii[0] - PSI_ON_WALL * shape->tolerance)
        *point = psi_along(disc->anchor, disc->radii[0], psi_unit(radial));
    return cell;
}
