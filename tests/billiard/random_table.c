#include "billiard/random_table.h"

#include <stdlib.h>

static double between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * next_uniform(seed);
}

/* Star-shaped, with straight walls or with arcs.  Arcs that cross are drawn again. */
static ps_shape_t *random_path(uint64_t *seed, double largest_turn)
{
    ps_shape_t *shape = NULL;
    while (!shape) {
        size_t count = (size_t)(4 * pow(largest_turn > 0 ? 3 : 30, next_uniform(seed)));
        double vertices[2 * 120], turns[120];
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * M_PI * (i + between(seed, 0, 0.9)) / count,
                   radius = between(seed, 0.3, 1.3);
            vertices[2 * i] = radius * cos(angle);
            vertices[2 * i + 1] = radius * sin(angle);
            turns[i] = largest_turn * pow(between(seed, -1, 1), 5);
        }
        if (ps_shape_create_path(&shape, count, vertices, turns) != PS_OK)
            assert_that(strstr(ps_last_error(), "itself"), "%s", ps_last_error());
    }
    return shape;
}

static ps_shape_t *random_named(uint64_t *seed)
{
    const double quarter = -M_PI / 2, turns[] = {quarter, quarter, quarter, quarter};
    double a = between(seed, 0.3, 1), b = between(seed, 0.3, 1);
    ps_shape_t *shape = NULL;
    switch ((int)between(seed, 0, 9)) {
    case 0:
        return circle(1, 0, 0);
    case 1:
        return ellipse(1.5, a * a * a);
    case 2:
        return rectangle(-1, -a, 1, b);
    case 3:
        return translated(l_shape(), -0.7, -0.7);
    case 4:
        return path(4, (double[]){1.5, 0, 0, 1.5, -1.5, 0, 0, -1.5}, turns);
    case 5:
        assert_ok(ps_shape_create_stadium(&shape, a, 2 * b, 0, 0));
        break;
    case 6:
        assert_ok(ps_shape_create_mushroom(&shape, 1, 2 * a, b, 0, 0));
        break;
    case 7:
        assert_ok(ps_shape_create_sinai(&shape, 2, a < 0.5 ? 1 : 1.2 * b, 0, 0));
        break;
    default:
        assert_ok(ps_shape_create_regular_polygon(&shape, (size_t)(3 / (a * a * b)), 1, 0, 0));
    }
    return shape;
}

static ps_shape_t *random_callback(uint64_t *seed)
{
    const formula_t *formulas[] = {&circle_formula, &ellipse_formula, &superellipse_formula,
                                   &cassini_formula};
    int which = (int)between(seed, 0, 5);
    knowledge_t knowledge = (knowledge_t)between(seed, 0, KNOWLEDGE_LEVELS);
    return which == 4 ? translated(cardioid(), -0.8, 0)
                      : implicit(formulas[which], knowledge, NULL);
}

static ps_shape_t *random_operand(uint64_t *seed, bool callbacks)
{
    double choice = next_uniform(seed);
    ps_shape_t *shape = callbacks && choice < 0.6 ? random_callback(seed)
                        : choice < 0.8            ? random_named(seed)
                                                  : random_path(seed, 3);
    if (callbacks && choice < 0.2)
        shape = intersection(shape,
                             translated(implicit(&half_plane_formula, WITH_BOUND, NULL), 0, -0.1));
    return rotated(shape, between(seed, 0, 7));
}

/* A step that would leave little of the table is skipped. */
static ps_shape_t *random_composition(uint64_t *seed, bool callbacks)
{
    ps_shape_t *shape = random_operand(seed, callbacks);
    for (int steps = (int)between(seed, 1, 4); steps > 0; steps--) {
        bool cut = next_uniform(seed) < 0.7;
        double x = between(seed, -0.7, 0.7), y = between(seed, -0.7, 0.7);
        double factor = cut ? between(seed, 0.1, 0.7) : 1.3;
        ps_shape_t *other = translated(scaled(random_operand(seed, callbacks), factor), x, y),
                   *result;
        ps_status_t status = (cut ? ps_shape_create_difference
                                  : ps_shape_create_intersection)(&result, shape, other);
        assert_that(status == PS_OK || strstr(ps_last_error(), "empty"), "%s", ps_last_error());
        bool keep = status == PS_OK && ps_shape_area(result) > 0.1;
        ps_shape_destroy(keep ? shape : result);
        ps_shape_destroy(other);
        shape = keep ? result : shape;
    }
    return shape;
}

static ps_shape_t *random_gas(uint64_t *seed)
{
    double radius = between(seed, 0.02, 0.499), slant = between(seed, -9, 9),
           height = between(seed, 1, 3);
    ps_shape_t *shape;
    assert_ok(ps_shape_create_lorentz_gas(&shape, radius, 1, 0, slant, height));
    return shape;
}

/* A wavy, kinked or cusped wall, from a formula or through points. */
static ps_shape_t *random_fit(uint64_t *seed)
{
    const char *names[] = {"a", "n"}, *formulas[] = {"1 + a*cos(n*atan2(y, x))/n - hypot(x, y)",
                                                     "min(1 - x^4 - y^4, 0.8 - abs(y - a*x^2))",
                                                     "1 - (x^2 + y^2)^2 + a*x*y^2*n/9"};
    const double values[] = {between(seed, 0.1, 0.6), floor(between(seed, 2, 9))};
    int which = (int)between(seed, 0, 5);
    double points[7][2];
    for (int i = 0; i < 7; i++) {
        double radius = between(seed, 0.7, 1.2);
        points[i][0] = radius * cos(2 * M_PI * i / 7);
        points[i][1] = radius * sin(2 * M_PI * i / 7);
    }
    ps_shape_t *shape;
    if (which == 4)
        assert_ok(ps_shape_create_spline(&shape, 7, points[0]));
    else if (which == 3)
        assert_ok(ps_shape_create_polar_formula(&shape, "1 + a*abs(sin(n*phi/2))", 0, 0, 2, names,
                                                values));
    else
        assert_ok(ps_shape_create_formula_detailed(
            &shape, formulas[which], (double[]){-1.5, -1.5, 1.5, 1.5}, 2, names, values));
    return shape;
}

static ps_shape_t *random_part(uint64_t *seed, double size, double reach)
{
    ps_shape_t *shape = next_uniform(seed) < 0.3 ? random_fit(seed) : random_operand(seed, false);
    double x = between(seed, -reach, reach), y = between(seed, -reach, reach);
    return translated(scaled(shape, size), x, y);
}

static ps_shape_t *random_union(uint64_t *seed)
{
    ps_shape_t *first = random_part(seed, 1, 0), *second = random_part(seed, 0.8, 0.8), *shape;
    assert_ok(ps_shape_create_union(&shape, first, second));
    ps_shape_destroy(first);
    ps_shape_destroy(second);
    return shape;
}

/* The obstacles are small enough to leave room, but may overlap each other and their copies. */
static ps_shape_t *random_cell(uint64_t *seed)
{
    ps_shape_t *obstacles[2], *shape;
    for (int i = 0; i < 2; i++)
        obstacles[i] = random_part(seed, i ? 0.15 : between(seed, 0.2, 0.5), 0.5);
    double slant = between(seed, -0.5, 0.5), height = between(seed, 1.3, 2);
    assert_ok(ps_shape_create_periodic(&shape, 2, (const ps_shape_t *const *)obstacles, 1, 0, slant,
                                       height));
    ps_shape_destroy(obstacles[0]);
    ps_shape_destroy(obstacles[1]);
    return shape;
}

/* Its last wall is a face of a barrier or of an interface. */
static ps_shape_t *random_partition(uint64_t *seed)
{
    ps_shape_t *base = next_uniform(seed) < 0.5 ? stadium() : random_fit(seed), *shape;
    ps_shape_t *inner = random_part(seed, 0.4, 0.4);
    double vertices[6] = {between(seed, -2, 0), 0, 0, 0, between(seed, 0.1, 2), 0};
    for (int i = 1; i < 6; i += 2)
        vertices[i] = between(seed, -0.5, 0.5);
    assert_ok(next_uniform(seed) < 0.5 ? ps_shape_create_with_barrier(&shape, base, 3, vertices)
                                       : ps_shape_create_with_interface(&shape, base, inner));
    ps_shape_destroy(base);
    ps_shape_destroy(inner);
    return shape;
}

ps_shape_t *random_table(uint64_t number, uint64_t *seed)
{
    switch (number % TABLE_KINDS) {
    case 0:
        return random_named(seed);
    case 1:
        return random_path(seed, 0);
    case 2:
        return random_path(seed, 4);
    case 3:
        return random_composition(seed, false);
    case 4:
        return square_with_discs((size_t)pow(1000, next_uniform(seed)));
    case 5:
        return random_gas(seed);
    case 6:
        return random_callback(seed);
    case 7:
        return random_composition(seed, true);
    case 8:
        return random_fit(seed);
    case 9:
        return random_union(seed);
    case 10:
        return random_cell(seed);
    default:
        return random_partition(seed);
    }
}
