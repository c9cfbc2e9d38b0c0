/* A shape's life, and its plain readers. */
#include "core/call.h"
#include "core/memory.h"
#include "core/progress.h"
#include "geometry/arc_length.h"
#include "geometry/corner.h"
#include "geometry/lattice.h"
#include "shape/implicit/arc_fit.h"
#include "shape/model.h"

#include <stdlib.h>

ps_status_t psi_check_coordinate(const char *name, double value)
{
    if (!(fabs(value) <= PSI_LARGEST))
        return psi_fail(PS_EINVAL, "%s is %g, but must be finite and at most %g in size", name,
                        value, PSI_LARGEST);
    return PS_OK;
}

ps_status_t psi_check_length(const char *name, double value)
{
    if (!(value >= PSI_SMALLEST && value <= PSI_LARGEST))
        return psi_fail(PS_EINVAL, "%s is %g, but must be positive, from %g to %g", name, value,
                        PSI_SMALLEST, PSI_LARGEST);
    return PS_OK;
}

ps_status_t psi_check_center(double x, double y)
{
    PSI_TRY(psi_check_coordinate("the centre's x", x));
    return psi_check_coordinate("the centre's y", y);
}

ps_status_t psi_check_extent(psi_box_t bounds, double least_share)
{
    double size = psi_box_size(bounds), magnitude = psi_box_magnitude(bounds);
    PSI_TRY(psi_check_coordinate("the shape's largest coordinate", magnitude));
    if (!(size >= PSI_SMALLEST && size >= least_share * magnitude))
        return psi_fail(PS_EINVAL,
                        "the shape is too small: it measures %g at a distance of %g from (0, 0)",
                        size, magnitude);
    return PS_OK;
}

ps_status_t psi_read_bounds(const double bounds[4], psi_box_t *box)
{
    static const char *const names[4] = {"xmin", "ymin", "xmax", "ymax"};
    for (int i = 0; i < 4; i++)
        PSI_TRY(psi_check_coordinate(names[i], bounds[i]));
    for (int i = 0; i < 2; i++)
        if (!(bounds[i] < bounds[i + 2]))
            return psi_fail(PS_EINVAL, "the shape is empty: %s is %g, which is not below %s, %g",
                            names[i], bounds[i], names[i + 2], bounds[i + 2]);
    *box = (psi_box_t){{bounds[0], bounds[1]}, {bounds[2], bounds[3]}};
    return PS_OK;
}

ps_status_t psi_shape_add_piece(ps_shape_t *shape, const psi_piece_t *piece)
{
    PSI_TRY(psi_check_limit("the number of pieces in the boundary", shape->piece_count + 1,
                            PSI_MAX_PIECES));
    PSI_TRY(psi_poll_round(shape->piece_count));
    /* A lone piece, as of each of many discs, fits exactly. */
    size_t capacity = shape->piece_capacity;
    psi_piece_t *pieces =
        capacity == 0 ? psi_allocate(++capacity, sizeof *pieces)
                      : psi_grow(shape->pieces, &capacity, shape->piece_count + 1, sizeof *pieces);
    if (!pieces)
        return PS_ENOMEM;
    shape->pieces = pieces;
    shape->piece_capacity = capacity;
    pieces[shape->piece_count++] = *piece;
    shape->boundary_count += piece->role < PSI_PIECE_PLUG;
    return PS_OK;
}

static void measure_extent(ps_shape_t *shape)
{
    psi_box_t bounds = PSI_EMPTY_BOX;
    for (size_t i = 0; i < shape->boundary_count; i++) {
        bounds = psi_box_union(bounds, psi_piece_box(&shape->pieces[i]));
        shape->tolerance = psi_max(shape->tolerance, shape->pieces[i].rounding);
        shape->open |= shape->pieces[i].role == PSI_PIECE_OPEN;
    }
    for (size_t i = 0; i < shape->field_count; i++)
        shape->tolerance = psi_max(shape->tolerance, shape->fields[i].rounding);
    if (psi_shape_is_periodic(shape)) {
        bounds = psi_box_union(bounds, psi_lattice_cell_box(shape));
        shape->tolerance = psi_max(shape->tolerance, PSI_ROUNDING * psi_box_magnitude(bounds));
    }
    if (shape->field_count == 0)
        shape->bounds = bounds;
    shape->size = psi_box_size(shape->bounds);
}

static ps_status_t measure_boundary(ps_shape_t *shape)
{
    shape->area = psi_cross(shape->lattice[0], shape->lattice[1]);
    psi_point_t pole = shape->pieces[0].start;
    for (size_t i = 0; i < shape->boundary_count; i++) {
        PSI_TRY(psi_poll_round(i));
        psi_piece_t *piece = &shape->pieces[i];
        piece->offset = shape->perimeter;
        piece->length = psi_piece_length_to(piece, 1);
        shape->perimeter += piece->length;
        shape->area += psi_piece_swept_area(piece, pole);
    }
    return PS_OK;
}

static psi_box_t piece_box(const void *context, size_t item)
{
    const ps_shape_t *shape = context;
    return psi_box_grown(psi_piece_box(&shape->pieces[item]), 4 * shape->tolerance);
}

static psi_box_t chord_box(const void *context, size_t item)
{
    const psi_piece_t *piece = &((const ps_shape_t *)context)->pieces[item];
    if (piece->start.y == piece->end.y)
        return PSI_EMPTY_BOX;
    return psi_box_with((psi_box_t){piece->start, piece->start}, piece->end);
}

/* The area that the errors in the boundary could account for.  A lone callback may be thinner than
 * its outline can tell, since it has been seen to hold a point. */
static double doubtful_area(const ps_shape_t *shape)
{
    if (shape->field_count > 0 && shape->operands.count == 0)
        return -INFINITY;
    double area = 16 * shape->tolerance * shape->perimeter;
    for (size_t i = 0; i < shape->boundary_count; i++) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (piece->role == PSI_PIECE_TRACED)
            area += PSI_TRACING_ERROR * shape->fields[piece->field].size * piece->length;
    }
    return area;
}

static ps_status_t derive(ps_shape_t *shape)
{
    if (shape->boundary_count == 0)
        return psi_fail(PS_EINVAL, "the shape is empty");
    measure_extent(shape);
    PSI_TRY(psi_check_extent(shape->bounds, 1e-11));
    PSI_TRY(measure_boundary(shape));
    if (!(shape->area > doubtful_area(shape)))
        return psi_fail(PS_EINVAL, "the shape is empty, or too thin to tell from rounding");
    PSI_TRY(psi_shape_find_corners(shape));
    PSI_TRY(psi_index_build(&shape->index, shape->piece_count, piece_box, shape));
    PSI_TRY(psi_shape_link_corners(shape));
    return psi_index_build(&shape->chords, shape->field_count ? 0 : shape->boundary_count,
                           chord_box, shape);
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

ps_status_t psi_shape_copy(const ps_shape_t *shape, ps_shape_t **copy)
{
    PSI_REQUIRE_POINTER(shape);
    *copy = (ps_shape_t *)shape;
    atomic_fetch_add(&(*copy)->references, 1);
    return PS_OK;
}

ps_status_t ps_shape_destroy(ps_shape_t *shape)
{
    if (!shape || atomic_fetch_sub(&shape->references, 1) > 1)
        return PS_OK;
    for (size_t i = 0; i < shape->operands.count; i++)
        ps_shape_destroy(shape->operands.items[i].shape);
    free(shape->operands.items);
    free(shape->operands.cut_index.nodes);
    free(shape->fields);
    free(shape->chords.nodes);
    free(shape->index.nodes);
    free(shape->corners);
    free(shape->pieces);
    free(shape);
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
    write_pair(shape->lattice[0], shape->lattice[1], vectors);
    return PS_OK;
}
