#include "shape/fit/curves.h"

#include "shape/build/finish.h"
#include "shape/build/polygon_path.h"
#include "shape/fit/curve_fit.h"

enum {
    SURVEYED_POINTS = 257,
    FEWEST_PIECES = 128
};

static ps_status_t find_box(psi_parametric_t *curve)
{
    curve->box = PSI_EMPTY_BOX;
    for (int i = 0; i < SURVEYED_POINTS; i++) {
        psi_point_t point;
        PSI_TRY(curve->point(
            curve->context, curve->from + (curve->to - curve->from) * i / SURVEYED_POINTS, &point));
        curve->box = psi_box_with(curve->box, point);
    }
    return psi_check_extent(curve->box, 1e-8);
}

static ps_status_t fill_curve(ps_shape_t *shape, psi_parametric_t curve)
{
    psi_point_t start, end;
    PSI_TRY(curve.point(curve.context, curve.from, &start));
    PSI_TRY(curve.point(curve.context, curve.to, &end));
    PSI_TRY(find_box(&curve));
    curve.longest_step = (curve.to - curve.from) / FEWEST_PIECES;
    PSI_TRY(psi_shape_add_curve(shape, &curve, start, start));
    double allowed = 0x1p-32 * psi_box_size(curve.box);
    for (size_t i = 0; i < shape->piece_count; i++)
        allowed = psi_max(allowed, 16 * shape->pieces[i].error);
    if (!psi_is_near(start, end, allowed))
        return psi_fail(PS_EINVAL,
                        "the curve is open: it starts at (%g, %g), and ends %.3g away at (%g, %g)",
                        start.x, start.y, psi_distance(start, end), end.x, end.y);
    shape->wall_count = 1;
    return psi_shape_close_loop(shape);
}

static ps_status_t check_point(psi_point_t point, const char *name, double t, ps_status_t failure)
{
    if (!(fabs(point.x) <= PSI_LARGEST && fabs(point.y) <= PSI_LARGEST))
        return psi_fail(failure, "the curve is %s at %s = %.17g",
                        isnan(point.x + point.y) ? "NaN" : "infinite or beyond 1e40", name, t);
    return PS_OK;
}

static ps_status_t polar_point(const void *context, double phi, psi_point_t *point)
{
    const psi_polar_t *polar = context;
    *point = psi_along(polar->center, polar->radius(phi, polar->user), psi_direction(phi));
    return check_point(*point, "phi", phi, polar->failure);
}

ps_status_t psi_fill_polar(ps_shape_t *shape, const void *recipe)
{
    const psi_polar_t *polar = recipe;
    if (!polar->radius)
        return psi_fail(PS_EINVAL, "radius is NULL");
    PSI_TRY(psi_check_center(polar->center.x, polar->center.y));
    return fill_curve(shape, (psi_parametric_t){polar_point, polar, 0, .to = PSI_TURN});
}

ps_status_t ps_shape_create_polar(ps_shape_t **shape, ps_radius_fn radius, void *user,
                                  double center_x, double center_y)
{
    return psi_shape_build(shape, psi_fill_polar,
                           &(psi_polar_t){radius, user, {center_x, center_y}, PS_ECALLBACK});
}

typedef struct {
    ps_curve_fn curve;
    void *user;
    double from, to;
} parametric_t;

static ps_status_t parametric_point(const void *context, double t, psi_point_t *point)
{
    const parametric_t *given = context;
    double row[2] = {NAN, NAN};
    int answer = given->curve(t, row, given->user);
    if (answer < 0)
        return psi_fail(PS_ECALLBACK, "the curve callback returned %d at t = %.17g", answer, t);
    *point = psi_row(row, 0);
    return check_point(*point, "t", t, PS_ECALLBACK);
}

static ps_status_t fill_parametric(ps_shape_t *shape, const void *recipe)
{
    const parametric_t *given = recipe;
    if (!given->curve)
        return psi_fail(PS_EINVAL, "curve is NULL");
    PSI_TRY(psi_check_coordinate("from", given->from));
    PSI_TRY(psi_check_coordinate("to", given->to));
    double low = psi_min(given->from, given->to), high = psi_max(given->from, given->to);
    if (!(high - low > psi_max(1e-6 * psi_max(-low, high), PSI_SMALLEST)))
        return psi_fail(PS_EINVAL, "the span from %g to %g is too short", given->from, given->to);
    return fill_curve(shape, (psi_parametric_t){parametric_point, given, low, .to = high});
}

ps_status_t ps_shape_create_parametric(ps_shape_t **shape, ps_curve_fn curve, void *user,
                                       double from, double to)
{
    return psi_shape_build(shape, fill_parametric, &(parametric_t){curve, user, from, to});
}

/* 1 + cos(phi) is taken as 2 cos^2(phi / 2), which is accurate at the cusp. */
static ps_status_t cardioid_point(const void *context, double turns, psi_point_t *point)
{
    (void)context;
    double half = psi_direction_of_turns(turns / 2).x;
    *point = psi_scale(2 * half * half, psi_direction_of_turns(turns));
    return PS_OK;
}

/* Its halves are fitted apart, so that they meet at the very cusp. */
static ps_status_t fill_unit_cardioid(ps_shape_t *shape, const void *recipe)
{
    (void)recipe;
    const psi_point_t ends[2] = {{2, 0}, {0, 0}};
    double top = 0.75 * sqrt(3);
    shape->bounds = (psi_box_t){{-0.25, -top}, {2, top}};
    shape->has_given_bounds = true;
    shape->wall_count = 1;
    for (int half = 0; half < 2; half++) {
        psi_parametric_t curve = {cardioid_point,   NULL, half / 2.0,
                                  (half + 1) / 2.0, 0.25, .box = shape->bounds};
        PSI_TRY(psi_shape_add_curve(shape, &curve, ends[half], ends[!half]));
    }
    shape->pieces[shape->piece_count - 1].ends_loop = true;
    return PS_OK;
}

ps_status_t ps_shape_create_cardioid(ps_shape_t **shape, double scale, double cusp_x, double cusp_y)
{
    PSI_REQUIRE_POINTER(shape);
    *shape = NULL;
    PSI_TRY(psi_check_length("the scale", scale));
    PSI_TRY(psi_check_coordinate("cusp_x", cusp_x));
    PSI_TRY(psi_check_coordinate("cusp_y", cusp_y));
    ps_shape_t *unit, *scaled;
    PSI_TRY(psi_shape_build(&unit, fill_unit_cardioid, NULL));
    ps_status_t status = ps_shape_create_scaled(&scaled, unit, scale, 0, 0);
    if (status == PS_OK)
        status = ps_shape_create_translated(shape, scaled, cusp_x, cusp_y);
    ps_shape_destroy(scaled);
    ps_shape_destroy(unit);
    return status;
}
