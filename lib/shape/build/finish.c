#include "shape/build/finish.h"

#include "core/call.h"
#include "core/memory.h"
#include "core/progress.h"
#include "geometry/arc_length.h"
#include "shape/build/find_corners.h"

static void measure_extent(ps_shape_t *shape)
{
    psi_box_t bounds = PSI_EMPTY_BOX;
    for (size_t i = 0; i < shape->boundary_count; i++) {
        bounds = psi_box_union(bounds, psi_piece_box(&shape->pieces[i]));
        shape->tolerance = psi_max(shape->tolerance, shape->pieces[i].rounding);
        shape->open |= shape->pieces[i].role == PSI_PIECE_OPEN;
        shape->is_fitted |= psi_piece_is_fitted(&shape->pieces[i]);
    }
    if (psi_shape_is_periodic(shape)) {
        if (!shape->patch)
            shape->lattice.origin = shape->pieces[0].anchor;
        bounds = psi_box_union(bounds, psi_lattice_cell_box(&shape->lattice));
        shape->tolerance = psi_max(shape->tolerance, PSI_ROUNDING * psi_box_magnitude(bounds));
    }
    if (!shape->has_given_bounds)
        shape->bounds = bounds;
    shape->size = psi_box_size(shape->bounds);
}

static ps_status_t measure_boundary(ps_shape_t *shape)
{
    shape->area = psi_cross(shape->lattice.basis[0], shape->lattice.basis[1]);
    psi_point_t pole = shape->pieces[0].start;
    for (size_t i = 0; i < shape->boundary_count; i++) {
        PSI_TRY(psi_poll_round(i));
        psi_piece_t *piece = &shape->pieces[i];
        piece->offset = shape->perimeter;
        piece->length = psi_piece_length_to(piece, 1);
        shape->perimeter += piece->length;
        shape->area += psi_piece_swept_area(piece, pole);
    }
    if (shape->patch)
        shape->area = shape->patch->area / 4;
    return PS_OK;
}

static psi_hull_t piece_hull(const void *context, size_t item)
{
    const ps_shape_t *shape = context;
    return psi_piece_hull(&shape->pieces[item], PSI_HIT_RADIUS * shape->tolerance);
}

static psi_box_t chord_box(const void *context, size_t item)
{
    const psi_piece_t *piece = &((const ps_shape_t *)context)->pieces[item];
    if (piece->start.y == piece->end.y)
        return PSI_EMPTY_BOX;
    return psi_box_with((psi_box_t){piece->start, piece->start}, piece->end);
}

static ps_status_t list_walls_behind(ps_shape_t *shape)
{
    for (size_t i = 0; i < shape->boundary_count; i++) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (!piece->two_sided)
            continue;
        if (!shape->walls_behind) {
            shape->walls_behind = psi_allocate(shape->wall_count, sizeof *shape->walls_behind);
            if (!shape->walls_behind)
                return PS_ENOMEM;
            for (size_t wall = 0; wall < shape->wall_count; wall++)
                shape->walls_behind[wall] = PSI_NONE;
        }
        shape->walls_behind[piece->wall] = piece->wall_behind;
    }
    return PS_OK;
}

static ps_status_t derive(ps_shape_t *shape)
{
    if (shape->boundary_count == 0)
        return psi_fail(PS_EINVAL, "the shape is empty");
    measure_extent(shape);
    PSI_TRY(psi_check_extent(shape->bounds, 1e-11));
    PSI_TRY(measure_boundary(shape));
    if (!(shape->area > PSI_LEAST_WIDTH * shape->tolerance * shape->perimeter))
        return psi_fail(PS_EINVAL,
                        "the shape is empty, or too thin to distinguish from rounding error");
    PSI_TRY(psi_shape_find_corners(shape));
    PSI_TRY(list_walls_behind(shape));
    PSI_TRY(psi_hull_tree_build(&shape->index, shape->piece_count, piece_hull, shape));
    PSI_TRY(psi_shape_link_corners(shape));
    return psi_box_tree_build(&shape->chords, shape->boundary_count, chord_box, shape);
}

ps_status_t psi_shape_build(ps_shape_t **result, psi_fill_fn fill, const void *recipe)
{
    if (!result)
        return psi_fail(PS_EINVAL, "shape is NULL");
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    PSI_WATCH_THREAD();
    *result = NULL;
    ps_shape_t *shape = psi_allocate(1, sizeof *shape);
    if (!shape)
        return PS_ENOMEM;
    atomic_init(&shape->references, 1);
    ps_status_t status = fill(shape, recipe);
    if (status == PS_OK)
        status = derive(shape);
    if (status == PS_OK)
        *result = shape;
    else
        ps_shape_destroy(shape);
    return status;
}
