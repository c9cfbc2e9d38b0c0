#include "shape/query/summary.h"
#include "shape/model.h"

psi_shape_summary_t psi_shape_summary(const ps_shape_t *shape)
{
    return (psi_shape_summary_t){.bounds = shape->bounds,
                                 .size = shape->size,
                                 .tolerance = shape->tolerance,
                                 .area = shape->area,
                                 .perimeter = shape->perimeter,
                                 .wall_count = shape->wall_count,
                                 .lattice = shape->lattice,
                                 .is_periodic = psi_shape_is_periodic(shape),
                                 .is_fitted = shape->is_fitted};
}

ps_status_t psi_shape_check_table(const ps_shape_t *shape)
{
    for (size_t i = 0; i < shape->boundary_count; i++) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (piece->role == PSI_PIECE_OPEN)
            return psi_fail(
                PS_EINVAL,
                "the table is not closed: the function of wall %d is still >= 0 beyond "
                "its bounds near (%g, %g); widen them, or intersect it with another shape",
                piece->wall, piece->start.x, piece->start.y);
    }
    return PS_OK;
}

double ps_shape_area(const ps_shape_t *shape)
{
    return shape ? shape->area : NAN;
}

double ps_shape_perimeter(const ps_shape_t *shape)
{
    return shape ? shape->perimeter : NAN;
}

size_t ps_shape_wall_count(const ps_shape_t *shape)
{
    return shape ? shape->wall_count : 0;
}

int ps_shape_is_periodic(const ps_shape_t *shape)
{
    return shape && psi_shape_is_periodic(shape);
}

int ps_shape_is_closed(const ps_shape_t *shape)
{
    return shape && !shape->open;
}

static void write_pair(psi_point_t first, psi_point_t second, double values[4])
{
    values[0] = first.x;
    values[1] = first.y;
    values[2] = second.x;
    values[3] = second.y;
}

ps_status_t ps_shape_get_bounds(const ps_shape_t *shape, double bounds[4])
{
    PSI_REQUIRE_POINTER(shape);
    PSI_REQUIRE_POINTER(bounds);
    write_pair(shape->bounds.low, shape->bounds.high, bounds);
    return PS_OK;
}

ps_status_t ps_shape_get_lattice(const ps_shape_t *shape, double vectors[4])
{
    PSI_REQUIRE_POINTER(shape);
    PSI_REQUIRE_POINTER(vectors);
    if (!psi_shape_is_periodic(shape))
        return psi_fail(PS_EINVAL, "the shape is not periodic, so it has no lattice");
    write_pair(shape->lattice.basis[0], shape->lattice.basis[1], vectors);
    return PS_OK;
}
