#include "billiard/measure/birkhoff.h"

#include "geometry/lattice.h"

/* How far a callback's wall may be from the pieces that trace it, as a share of the shape's size.
 * It is one cell of the coarsest grid, within which a kink is rounded off. */
static const double tracing_error = 0x1p-8;

psi_birkhoff_t psi_birkhoff_at(const ps_shape_t *shape, const psi_site_t *site,
                               psi_point_t velocity)
{
    double s = psi_max(psi_boundary_length(shape, site), 0), speed = psi_norm(velocity);
    double p = speed > 0 ? psi_dot(velocity, psi_right(site->normal)) / speed : 0;
    return (psi_birkhoff_t){s < shape->perimeter ? s : nextafter(shape->perimeter, 0),
                            psi_max(-1, psi_min(p, 1))};
}

ps_status_t psi_birkhoff_particle(const ps_shape_t *shape, psi_birkhoff_t place, double speed,
                                  double row[4])
{
    double s = fmod(place.s, shape->perimeter), p = place.p;
    psi_site_t site;
    PSI_TRY(psi_boundary_site(shape, s < 0 ? s + shape->perimeter : s, &site));
    psi_point_t direction =
        psi_along(psi_scale(p, psi_right(site.normal)), sqrt((1 - p) * (1 + p)), site.normal);
    row[0] = site.point.x;
    row[1] = site.point.y;
    row[2] = speed * direction.x;
    row[3] = speed * direction.y;
    return PS_OK;
}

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
    const psi_field_t *field = &shape->fields[piece->field];
    double value;
    PSI_TRY(psi_field_value(field, point, &value));
    PSI_TRY(psi_field_gradient(field, point, &gradient));
    *found = fabs(value) <= reach * psi_norm(gradient);
    site->piece = PSI_NONE;
    site->field = piece->field;
    if (psi_norm(gradient) > 0)
        site->normal = psi_unit(gradient);
    return PS_OK;
}

/* Look at the pieces whose boxes are within `range`. */
static ps_status_t search_pieces(const ps_shape_t *shape, psi_point_t velocity, double range,
                                 double reach, psi_site_t *site, bool *found)
{
    psi_search_t search = {.box = psi_box_around(site->point, range)};
    int32_t field_tried = PSI_NONE;
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        bool traced = piece->role == PSI_PIECE_TRACED, touches;
        if (i >= shape->boundary_count || (traced && piece->field == field_tried))
            continue;
        field_tried = traced ? piece->field : field_tried;
        psi_site_t candidate = *site;
        PSI_TRY(try_piece(shape, i, reach, &candidate, &touches));
        if (touches && !(*found && psi_dot(velocity, site->normal) >= 0)) {
            *site = candidate;
            *found = true;
        }
    }
    return PS_OK;
}

ps_status_t psi_locate_particle(const ps_shape_t *shape, const double row[4], psi_site_t *site)
{
    psi_point_t point = {row[0], row[1]}, velocity = {row[2], row[3]};
    double reach = 4 * shape->tolerance;
    if (psi_shape_is_periodic(shape)) {
        reach += PSI_ROUNDING * psi_magnitude(point);
        point = psi_subtract(point, psi_lattice_shift(shape, psi_lattice_nearest(shape, point)));
    }
    bool found = false;
    *site = (psi_site_t){.point = point};
    PSI_TRY(search_pieces(shape, velocity, reach, reach, site, &found));
    if (!found && shape->field_count > 0)
        PSI_TRY(search_pieces(shape, velocity, tracing_error * shape->size, reach, site, &found));
    if (!found)
        return psi_fail(PS_EINVAL, "(%.17g, %.17g) is not on a wall, to within %.2g", row[0],
                        row[1], reach);
    return PS_OK;
}
