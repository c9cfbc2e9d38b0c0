/* Laws that every composition obeys.  Half of the shapes sit on a coarse grid, where walls often
 * coincide, touch or meet at a vertex. */
#include "shape/shapes.h"

static double coordinate(uint64_t *seed, bool on_grid)
{
    return on_grid ? floor(5 * next_uniform(seed)) / 2 - 1 : 2 * next_uniform(seed) - 1;
}

static ps_shape_t *random_operand(uint64_t *seed, bool on_grid)
{
    double a = 1 + coordinate(seed, on_grid) / 2, b = 1 + coordinate(seed, on_grid) / 2;
    ps_shape_t *shape;
    switch ((int)(6 * next_uniform(seed))) {
    case 0:
        shape = circle(a, 0, 0);
        break;
    case 1:
        shape = ellipse(a, b);
        break;
    case 2:
        shape = rectangle(-a, -b, a, b);
        break;
    case 3:
        shape = stadium();
        break;
    case 4:
        shape = l_shape();
        break;
    default:
        shape = mushroom();
    }
    shape = rotated(shape, M_PI * coordinate(seed, on_grid));
    double x = coordinate(seed, on_grid);
    return translated(shape, x, coordinate(seed, on_grid));
}

static ps_shape_t *unless_empty(ps_status_t status, ps_shape_t *const *shape)
{
    assert_that(status == PS_OK || strstr(ps_last_error(), "empty"), "%s", ps_last_error());
    return *shape;
}

/* Part `shape` in two by another, and return the larger part. */
static ps_shape_t *split(ps_shape_t *shape, ps_shape_t *other, uint64_t *seed)
{
    ps_shape_t *parts[2];
    double areas[2];
    parts[0] = unless_empty(ps_shape_create_intersection(&parts[0], shape, other), &parts[0]);
    parts[1] = unless_empty(ps_shape_create_difference(&parts[1], shape, other), &parts[1]);
    for (int i = 0; i < 2; i++)
        areas[i] = parts[i] ? ps_shape_area(parts[i]) : 0;
    assert_near(areas[0] + areas[1], ps_shape_area(shape), 1e-12);
    for (int trial = 0; trial < 40; trial++) {
        double x = 2 * coordinate(seed, false), y = 2 * coordinate(seed, false);
        for (int i = 0; i < 2; i++)
            assert_that((parts[i] && contains(parts[i], x, y)) ==
                            (contains(shape, x, y) && contains(other, x, y) == (i == 0)),
                        "wrong at (%.17g, %.17g)", x, y);
    }
    ps_shape_destroy(shape);
    ps_shape_destroy(other);
    ps_shape_destroy(parts[areas[0] > areas[1]]);
    return parts[areas[0] <= areas[1]];
}

START_TEST(intersection_and_difference_part_a_shape)
{
    uint64_t seed = (uint64_t)_i;
    for (int trial = 0; trial < 200; trial++) {
        double angle = _i & 2 ? 7 * next_uniform(&seed) : 0;
        ps_shape_t *shape = rotated(random_operand(&seed, _i & 1), angle);
        for (int step = 0; step < 4; step++)
            shape = split(shape, rotated(random_operand(&seed, _i & 1), angle), &seed);
        ps_shape_destroy(shape);
    }
}
END_TEST

REGISTER_LOOPS(random_shapes, 8, intersection_and_difference_part_a_shape)
