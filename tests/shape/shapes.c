#include "shape/shapes.h"

enum {
    FLOWN = 400
};

ps_shape_t *circle(double radius, double x, double y)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_circle(&shape, radius, x, y));
    return shape;
}

ps_shape_t *ellipse(double semi_x, double semi_y)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_ellipse(&shape, semi_x, semi_y, 0, 0));
    return shape;
}

ps_shape_t *rectangle(double xmin, double ymin, double xmax, double ymax)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, xmin, ymin, xmax, ymax));
    return shape;
}

ps_shape_t *polygon(size_t count, const double *vertices)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_polygon(&shape, count, vertices));
    return shape;
}

ps_shape_t *path(size_t count, const double *vertices, const double *turns)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_path(&shape, count, vertices, turns));
    return shape;
}

ps_shape_t *stadium(void)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_stadium(&shape, 1, 2, 0, 0));
    return shape;
}

ps_shape_t *sinai(void)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_sinai(&shape, 2, 0.5, 0, 0));
    return shape;
}

ps_shape_t *l_shape(void)
{
    return polygon(6, (double[]){0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2});
}

ps_shape_t *mushroom(void)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_mushroom(&shape, 1, 1, 1, 0, 0));
    return shape;
}

ps_shape_t *cardioid(void)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_cardioid(&shape, 1, 0, 0));
    return shape;
}

ps_shape_t *intersection(ps_shape_t *first, ps_shape_t *second)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_intersection(&shape, first, second));
    ps_shape_destroy(first);
    ps_shape_destroy(second);
    return shape;
}

ps_shape_t *difference(ps_shape_t *first, ps_shape_t *second)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_difference(&shape, first, second));
    ps_shape_destroy(first);
    ps_shape_destroy(second);
    return shape;
}

ps_shape_t *translated(ps_shape_t *shape, double x, double y)
{
    ps_shape_t *result;
    assert_ok(ps_shape_create_translated(&result, shape, x, y));
    ps_shape_destroy(shape);
    return result;
}

ps_shape_t *rotated(ps_shape_t *shape, double angle)
{
    ps_shape_t *result;
    assert_ok(ps_shape_create_rotated(&result, shape, angle, 0, 0));
    ps_shape_destroy(shape);
    return result;
}

ps_shape_t *scaled(ps_shape_t *shape, double factor)
{
    ps_shape_t *result;
    assert_ok(ps_shape_create_scaled(&result, shape, factor, 0, 0));
    ps_shape_destroy(shape);
    return result;
}

static double counted(double value, void *user)
{
    if (user)
        ++*(long *)user;
    return value;
}

static int give(double *gradient, double along_x, double along_y, void *user)
{
    (void)user;
    gradient[0] = along_x;
    gradient[1] = along_y;
    return 0;
}

static double circle_value(double x, double y, void *user)
{
    return counted(1 - x * x - y * y, user);
}

static int circle_gradient(double x, double y, double *gradient, void *user)
{
    return give(gradient, -2 * x, -2 * y, user);
}

static double ellipse_value(double x, double y, void *user)
{
    return counted(1 - x * x / 4 - y * y, user);
}

static int ellipse_gradient(double x, double y, double *gradient, void *user)
{
    return give(gradient, -x / 2, -2 * y, user);
}

static double superellipse_value(double x, double y, void *user)
{
    return counted(1 - x * x * x * x - y * y * y * y, user);
}

static int superellipse_gradient(double x, double y, double *gradient, void *user)
{
    return give(gradient, -4 * x * x * x, -4 * y * y * y, user);
}

static double cassini_value(double x, double y, void *user)
{
    return counted(1.5 - ((x - 1) * (x - 1) + y * y) * ((x + 1) * (x + 1) + y * y), user);
}

static int cassini_gradient(double x, double y, double *gradient, void *user)
{
    double square = x * x + y * y;
    return give(gradient, -4 * x * (square - 1), -4 * y * (square + 1), user);
}

static double half_plane_value(double x, double y, void *user)
{
    (void)x;
    return counted(y, user);
}

static int half_plane_gradient(double x, double y, double *gradient, void *user)
{
    (void)x;
    (void)y;
    return give(gradient, 0, 1, user);
}

const formula_t circle_formula = {circle_value, circle_gradient, {-1, -1, 1, 1}, 2};
const formula_t ellipse_formula = {ellipse_value, ellipse_gradient, {-2, -1, 2, 1}, 2};
const formula_t superellipse_formula = {
    superellipse_value, superellipse_gradient, {-1, -1, 1, 1}, 12};
/* The Hessian's eigenvalues are -8 r^2 +- 4 |z^2 - 1|, so at most 29.9 in size here. */
const formula_t cassini_formula = {cassini_value, cassini_gradient, {-1.5, -0.62, 1.5, 0.62}, 30};
const formula_t half_plane_formula = {half_plane_value, half_plane_gradient, {-4, -4, 4, 4}, 0};

ps_shape_t *implicit(const formula_t *formula, knowledge_t knowledge, void *user)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit_detailed(
        &shape, formula->function, knowledge == VALUES_ONLY ? NULL : formula->gradient, user,
        formula->bounds, knowledge == WITH_BOUND ? formula->hessian_bound : INFINITY, 0));
    return shape;
}

bool contains(const ps_shape_t *shape, double x, double y)
{
    uint8_t inside;
    assert_ok(ps_shape_contains(shape, 1, (double[]){x, y}, &inside));
    return inside;
}

void expect_measures(ps_shape_t *shape, double area, double perimeter, double tolerance)
{
    assert_near(ps_shape_area(shape), area, tolerance * area);
    assert_near(ps_shape_perimeter(shape), perimeter, tolerance * perimeter);
    ps_shape_destroy(shape);
}

static uint64_t fly(ps_billiard_t *billiard, const ps_shape_t *shape, double duration)
{
    double rows[FLOWN][4];
    uint64_t flying, collisions;
    assert_ok(ps_billiard_scatter(billiard, FLOWN, 1));
    assert_ok(ps_billiard_advance(billiard, ps_billiard_time(billiard) + duration));
    assert_ok(ps_billiard_get_counter(billiard, PS_BILLIARD_FLYING, &flying));
    assert_ok(ps_billiard_get_counter(billiard, PS_BILLIARD_COLLISIONS, &collisions));
    assert_ok(ps_billiard_get_particles(billiard, FLOWN, rows[0]));
    ck_assert_uint_eq(flying, FLOWN);
    for (size_t i = 0; i < FLOWN; i++)
        assert_that(contains(shape, rows[i][0], rows[i][1]), "(%g, %g) is outside", rows[i][0],
                    rows[i][1]);
    return collisions;
}

void expect_sound_table(const ps_shape_t *shape)
{
    double path = M_PI * ps_shape_area(shape) / ps_shape_perimeter(shape);
    ps_billiard_t *billiard;
    assert_ok(ps_billiard_create(&billiard, shape));
    assert_near((double)fly(billiard, shape, 40 * path) / (40 * FLOWN), 1, 0.1);
    assert_ok(ps_billiard_set_magnetic_field(billiard, 0.7));
    fly(billiard, shape, 8 * path);
    assert_ok(ps_billiard_set_magnetic_field(billiard, 0));
    assert_ok(ps_billiard_set_gravity(billiard, 0.1, -0.3));
    fly(billiard, shape, 8 * path);
    ps_billiard_destroy(billiard);
}
