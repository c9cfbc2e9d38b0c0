#include "shape/query/nearby.h"
#include "shape/model.h"
#include "shape/query/contains.h"

/* Look among the listed pieces for one within `reach`, and best one that the velocity leaves. */
static bool search_pieces(const ps_shape_t *shape, psi_point_t point, psi_point_t velocity,
                          double reach, bool found, psi_site_t *site)
{
    psi_search_t search = {.box = psi_box_around(point, reach)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (i >= shape->boundary_count || !psi_piece_touches(piece, point, reach) ||
            (found && psi_dot(velocity, site->normal) >= 0))
            continue;
        *site = (psi_site_t){point, psi_piece_normal(piece, point), piece->wall, (int32_t)i};
        found = true;
    }
    return found;
}

/* The same among all their copies, if the shape is periodic. */
static bool find_wall(const ps_shape_t *shape, psi_point_t point, psi_point_t velocity,
                      double reach, psi_site_t *site)
{
    if (!psi_shape_is_periodic(shape))
        return search_pieces(shape, point, velocity, reach, false, site);
    const psi_lattice_t *lattice = &shape->lattice;
    psi_box_t walls = psi_lattice_range(lattice, psi_box_grown(psi_shape_wall_box(shape), reach));
    psi_point_t exact = psi_lattice_coordinates(lattice, point);
    psi_point_t first = {ceil(exact.x - walls.high.x), ceil(exact.y - walls.high.y)};
    bool found = false, is_in_range = psi_magnitude(exact) <= 4 * PSI_FURTHEST_CELL;
    for (int j = 0; is_in_range && first.y + j <= exact.y - walls.low.y; j++) {
        for (int i = 0; first.x + i <= exact.x - walls.low.x; i++) {
            psi_point_t shift = psi_lattice_shift(lattice, (psi_point_t){first.x + i, first.y + j});
            found = search_pieces(shape, psi_subtract(point, shift), velocity, reach, found, site);
        }
    }
    return found;
}

static double reach_at(const ps_shape_t *shape, psi_point_t point)
{
    return PSI_HIT_RADIUS * shape->tolerance +
           (psi_shape_is_periodic(shape) ? PSI_ROUNDING * psi_magnitude(point) : 0);
}

ps_status_t psi_shape_locate(const ps_shape_t *shape, const double row[4], psi_site_t *site)
{
    double reach = reach_at(shape, psi_row(row, 0));
    if (!find_wall(shape, psi_row(row, 0), psi_row(row, 1), reach, site))
        return psi_fail(PS_EINVAL, "(%.17g, %.17g) is not on a wall, to within %.2g", row[0],
                        row[1], reach);
    return PS_OK;
}

bool psi_shape_find_exact_wall(const ps_shape_t *shape, psi_point_t point, psi_site_t *site)
{
    return find_wall(shape, point, (psi_point_t){0, 0}, PSI_WALL_SLACK * shape->tolerance, site);
}

bool psi_disc_reaches_wall(const ps_shape_t *shape, psi_point_t center, double radius, int64_t wall)
{
    psi_search_t search = {.box = psi_box_around(center, radius)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (i < shape->boundary_count && (wall < 0 || wall == piece->wall) &&
            psi_piece_distance(piece, center) <= radius)
            return true;
    }
    return false;
}

void psi_visit_walls_near(const ps_shape_t *shape, psi_point_t center, double radius,
                          psi_wall_fn visit, void *context)
{
    psi_search_t search = {.box = psi_box_around(center, radius)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);)
        visit(context, (size_t)shape->pieces[i].wall);
}

bool psi_shape_nearly_holds(const ps_shape_t *shape, psi_point_t point)
{
    bool inside;
    if (psi_shape_holds(shape, point, PSI_BOUNDARY_INSIDE, &inside) == PS_OK && inside)
        return true;
    psi_site_t site;
    return psi_shape_find_exact_wall(shape, point, &site);
}

/* Far from cell (0, 0) a point is rounded more coarsely than the shape is, so one on a wall can
 * land slightly behind it. */
psi_point_t psi_shape_fold(const ps_shape_t *shape, psi_point_t *point)
{
    double reach = PSI_SAME_POINT * reach_at(shape, *point);
    psi_point_t cell = psi_lattice_nearest(&shape->lattice, *point);
    *point = psi_subtract(*point, psi_lattice_shift(&shape->lattice, cell));
    psi_site_t site;
    bool inside = true;
    if (!find_wall(shape, *point, (psi_point_t){0, 0}, reach, &site))
        return cell;
    const psi_piece_t *piece = &shape->pieces[site.piece];
    psi_point_t step = psi_subtract(psi_piece_project(piece, site.point), site.point);
    if (psi_dot(step, site.normal) > PSI_ON_WALL * shape->tolerance &&
        psi_shape_holds(shape, *point, PSI_BOUNDARY_EITHER, &inside) == PS_OK && !inside)
        *point = psi_add(*point, step);
    return cell;
}
