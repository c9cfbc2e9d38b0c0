#include "shape/build/polygon_path.h"

#include "geometry/intersections.h"
#include "shape/build/finish.h"
#include "shape/fit/curve_fit.h"

/* Nearer to a whole turn, the circle is so much larger than its chord that rounding moves it. */
static const double largest_turn = PSI_TURN - 1e-6;

static psi_point_t vertex(const psi_path_t *path, size_t i)
{
    return psi_row(path->vertices, i % path->count);
}

ps_status_t psi_read_points(const char *name, size_t count, const double *rows, psi_box_t *box)
{
    if (!rows)
        return psi_fail(PS_EINVAL, "%s is NULL", name);
    PSI_TRY(psi_check_limit("the number of vertices", count, PSI_MAX_WALLS));
    PSI_TRY(psi_check_finite_array(name, 2 * count, rows));
    *box = PSI_EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        *box = psi_box_with(*box, psi_row(rows, i));
    return PS_OK;
}

static ps_status_t check_path(const psi_path_t *path, psi_box_t *box)
{
    PSI_TRY(psi_read_points("vertices", path->count, path->vertices, box));
    if (path->count < (path->controls ? 1 : path->turns ? 2 : 3))
        return psi_fail(PS_EINVAL, "the shape is empty: %zu vertices enclose nothing", path->count);
    if (path->controls)
        PSI_TRY(psi_check_finite_array("controls", 4 * path->count, path->controls));
    for (size_t i = 0; i < path->count; i++) {
        for (size_t k = 0; path->controls && k < 2; k++)
            *box = psi_box_with(*box, psi_row(path->controls, 2 * i + k));
        if (path->turns && !(fabs(path->turns[i]) <= largest_turn))
            return psi_fail(PS_EINVAL,
                            "turns[%zu] is %g, but must be less than 2 pi - 1e-6 in magnitude", i,
                            path->turns[i]);
    }
    return psi_check_extent(*box, path->controls ? 1e-8 : 1e-11);
}

static bool is_bezier(const psi_path_t *path, size_t wall)
{
    return path->controls &&
           !(psi_is_same(psi_row(path->controls, 2 * wall), vertex(path, wall)) &&
             psi_is_same(psi_row(path->controls, 2 * wall + 1), vertex(path, wall + 1)));
}

static ps_status_t add_bezier(ps_shape_t *shape, const psi_path_t *path, size_t wall,
                              const psi_point_t ends[2], psi_box_t box)
{
    if (path->turns && path->turns[wall] != 0)
        return psi_fail(PS_EINVAL, "wall %zu has both a turn and control points", wall);
    psi_point_t points[4] = {ends[0], psi_row(path->controls, 2 * wall),
                             psi_row(path->controls, 2 * wall + 1), ends[1]};
    shape->wall_count += wall == shape->wall_count;
    return psi_shape_add_bezier(shape, points, box, (int32_t)wall);
}

/* A vertex within rounding of the one before it, or at the end of vertex 0, is a repeat. */
static ps_status_t add_walls(ps_shape_t *shape, const psi_path_t *path, psi_box_t box)
{
    double merging = PSI_MERGE_RADIUS * PSI_ROUNDING * psi_box_magnitude(box);
    size_t count = path->count;
    while (count > 1 && psi_is_near(vertex(path, count - 1), vertex(path, 0), merging))
        count--;
    shape->wall_count = count < path->count ? path->count - 1 : count;
    psi_point_t start = vertex(path, 0);
    for (size_t i = 0; i < path->count; i++) {
        psi_point_t end = vertex(path, i + 1 < count ? i + 1 : 0);
        double turn = path->turns ? path->turns[i] : 0;
        if (is_bezier(path, i)) {
            PSI_TRY(add_bezier(shape, path, i, (psi_point_t[]){start, end}, box));
            start = shape->piece_count > 0 ? end : start;
            continue;
        }
        if (psi_is_near(start, end, merging)) {
            if (turn != 0)
                return psi_fail(PS_EINVAL, "wall %zu turns by %g, but its ends are the same point",
                                i, turn);
            continue;
        }
        psi_piece_t piece = psi_arc(start, end, turn);
        piece.wall = (int32_t)i;
        PSI_TRY(psi_shape_add_piece(shape, &piece));
        start = end;
    }
    return PS_OK;
}

typedef struct {
    const ps_shape_t *shape;
    double tolerance;
} loop_t;

/* Two walls that meet at a small angle stay within rounding of each other for some way, and two
 * that are tangent can be found to cross anywhere on that stretch. */
static bool is_joint(const loop_t *loop, size_t before, size_t after, psi_point_t point)
{
    if ((before + 1) % loop->shape->piece_count != after)
        return false;
    const psi_piece_t *arriving = &loop->shape->pieces[before];
    const psi_piece_t *leaving = &loop->shape->pieces[after];
    if (psi_is_near(point, leaving->start, PSI_MERGE_RADIUS * loop->tolerance))
        return true;
    psi_point_t halfway = psi_midpoint(point, leaving->start);
    return !psi_is_near(point, leaving->end, PSI_MERGE_RADIUS * loop->tolerance) &&
           !psi_is_near(point, arriving->start, PSI_MERGE_RADIUS * loop->tolerance) &&
           psi_piece_touches(arriving, halfway, PSI_MERGE_RADIUS * loop->tolerance) &&
           psi_piece_touches(leaving, halfway, PSI_MERGE_RADIUS * loop->tolerance);
}

/* At a cusp a fitted wall may have several pieces within rounding of those that come back. */
static bool is_tip(const ps_shape_t *shape, size_t before, size_t after, psi_point_t point)
{
    for (size_t i = before, tried = 0; tried < 64; tried++) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (!psi_is_near(piece->end, point, 0x1p22 * piece->rounding))
            return false;
        i = (i + 1) % shape->piece_count;
        if (i == after)
            return psi_piece_is_fitted(piece) || psi_piece_is_fitted(&shape->pieces[i]);
    }
    return false;
}

static ps_status_t refuse_crossing(void *context, size_t first, size_t second, psi_point_t point)
{
    const loop_t *loop = context;
    if (is_joint(loop, first, second, point) || is_joint(loop, second, first, point) ||
        is_tip(loop->shape, first, second, point) || is_tip(loop->shape, second, first, point))
        return PS_OK;
    int32_t a = loop->shape->pieces[first].wall, b = loop->shape->pieces[second].wall;
    if (a == b)
        return psi_fail(PS_EINVAL,
                        "the boundary crosses itself or touches itself at (%g, %g), on wall %d",
                        point.x, point.y, a);
    return psi_fail(
        PS_EINVAL,
        "the boundary crosses itself or touches itself: walls %d and %d meet at (%g, %g)",
        a < b ? a : b, a < b ? b : a, point.x, point.y);
}

static void reverse_loop(ps_shape_t *shape)
{
    for (size_t i = 0; 2 * i < shape->piece_count; i++) {
        psi_piece_t *front = &shape->pieces[i], *back = &shape->pieces[shape->piece_count - 1 - i];
        psi_piece_t reversed = psi_piece_reversed(front);
        *front = psi_piece_reversed(back);
        *back = reversed;
    }
}

ps_status_t psi_shape_close_loop(ps_shape_t *shape)
{
    if (shape->piece_count < 2)
        return psi_fail(PS_EINVAL, "the shape is empty: all its points are the same");
    loop_t loop = {shape, 0};
    double area = 0;
    for (size_t i = 0; i < shape->piece_count; i++) {
        loop.tolerance = psi_max(loop.tolerance, shape->pieces[i].rounding);
        area += psi_piece_swept_area(&shape->pieces[i], shape->pieces[0].start);
    }
    PSI_TRY(psi_find_intersections(shape->piece_count, shape->pieces, NULL, loop.tolerance,
                                   refuse_crossing, &loop));
    if (area < 0)
        reverse_loop(shape);
    shape->pieces[shape->piece_count - 1].ends_loop = true;
    return PS_OK;
}

ps_status_t psi_fill_path(ps_shape_t *shape, const void *recipe)
{
    psi_box_t box;
    PSI_TRY(check_path(recipe, &box));
    PSI_TRY(add_walls(shape, recipe, box));
    return psi_shape_close_loop(shape);
}

ps_status_t ps_shape_create_polygon(ps_shape_t **shape, size_t count, const double *vertices)
{
    return psi_shape_build(shape, psi_fill_path, &(psi_path_t){count, .vertices = vertices});
}

static ps_status_t fill_path_with_turns(ps_shape_t *shape, const void *recipe)
{
    const double *turns = ((const psi_path_t *)recipe)->turns;
    PSI_REQUIRE_POINTER(turns);
    return psi_fill_path(shape, recipe);
}

ps_status_t ps_shape_create_path(ps_shape_t **shape, size_t count, const double *vertices,
                                 const double *turns)
{
    return psi_shape_build(shape, fill_path_with_turns,
                           &(psi_path_t){count, vertices, turns, NULL});
}

static ps_status_t fill_path_with_controls(ps_shape_t *shape, const void *recipe)
{
    const double *controls = ((const psi_path_t *)recipe)->controls;
    PSI_REQUIRE_POINTER(controls);
    return psi_fill_path(shape, recipe);
}

ps_status_t ps_shape_create_bezier_path(ps_shape_t **shape, size_t count, const double *vertices,
                                        const double *controls, const double *turns)
{
    return psi_shape_build(shape, fill_path_with_controls,
                           &(psi_path_t){count, vertices, turns, controls});
}
