#include "shape/query/boundary.h"

#include "geometry/arc_length.h"
#include "shape/model.h"

static size_t piece_at(const ps_shape_t *shape, double length)
{
    size_t low = 0, high = shape->boundary_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (shape->pieces[middle].offset <= length)
            low = middle;
        else
            high = middle;
    }
    return low;
}

ps_status_t psi_boundary_site(const ps_shape_t *shape, double length, psi_site_t *site)
{
    size_t number = piece_at(shape, length);
    const psi_piece_t *piece = &shape->pieces[number];
    psi_point_t point = psi_piece_point(piece, psi_piece_share_at(piece, length - piece->offset));
    *site = (psi_site_t){point, psi_piece_normal(piece, point), piece->wall, (int32_t)number};
    return PS_OK;
}

/* Widen the search until it holds a piece of the boundary, one of the site's wall if it can. */
static const psi_piece_t *nearest_piece(const ps_shape_t *shape, const psi_site_t *site)
{
    const psi_piece_t *nearest = shape->pieces;
    double least = INFINITY;
    for (int power = -20; power <= 4 && least == INFINITY; power += 4) {
        psi_search_t search = {.box = psi_box_around(site->point, ldexp(shape->size, power))};
        for (size_t i; psi_search_next(&shape->index, &search, &i);) {
            if (i >= shape->boundary_count)
                continue;
            const psi_piece_t *piece = &shape->pieces[i];
            double distance = psi_piece_distance(piece, site->point);
            distance += piece->wall == site->wall ? 0 : shape->size;
            if (distance < least) {
                least = distance;
                nearest = piece;
            }
        }
    }
    return nearest;
}

double psi_boundary_length(const ps_shape_t *shape, const psi_site_t *site)
{
    bool known = site->piece != PSI_NONE && (size_t)site->piece < shape->boundary_count;
    const psi_piece_t *piece = known ? &shape->pieces[site->piece] : nearest_piece(shape, site);
    return piece->offset + psi_piece_length_to(piece, psi_piece_share(piece, site->point));
}

ps_status_t psi_boundary_curvature(const ps_shape_t *shape, const psi_site_t *site,
                                   double *curvature)
{
    *curvature = psi_piece_curvature(&shape->pieces[site->piece], site->point);
    return PS_OK;
}

psi_point_t psi_boundary_centroid(const ps_shape_t *shape)
{
    psi_point_t middle = psi_midpoint(shape->bounds.low, shape->bounds.high), sum = {0, 0};
    for (size_t i = 0; i < shape->boundary_count; i++) {
        const psi_piece_t *piece = &shape->pieces[i];
        sum = psi_along(sum, piece->length / shape->perimeter,
                        psi_subtract(psi_piece_centroid(piece), middle));
    }
    return sum;
}

psi_pieces_t psi_boundary_pieces(const ps_shape_t *shape)
{
    return (psi_pieces_t){shape->pieces, shape->boundary_count, shape->piece_count};
}

double psi_boundary_corner_zone(const ps_shape_t *shape, const psi_piece_t *piece)
{
    double zone = 0;
    for (int end = 0; end < 2; end++)
        if (piece->corners[end] != PSI_NONE)
            zone = psi_max(zone, shape->corners[piece->corners[end]].zone);
    return zone;
}

int32_t psi_wall_behind(const ps_shape_t *shape, int32_t wall)
{
    return shape->walls_behind ? shape->walls_behind[wall] : PSI_NONE;
}
