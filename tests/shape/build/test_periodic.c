#include "shape/shapes.h"

/* On the unit square lattice.  The second obstacle may be NULL. */
static void expect_cell(ps_shape_t *first, ps_shape_t *second, double area, double perimeter)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_periodic(&shape, second ? 2 : 1,
                                       (const ps_shape_t *[]){first, second}, 1, 0, 3, 1));
    ck_assert(ps_shape_is_periodic(shape) && !contains(shape, 7, -3));
    shape = translated(rotated(shape, 0.3), 2, 5);
    expect_sound_table(shape);
    expect_measures(shape, area, perimeter, 1e-12);
    ps_shape_destroy(first);
    ps_shape_destroy(second);
}

START_TEST(obstacles_that_lie_apart_are_repeated)
{
    expect_cell(circle(0.4, 0, 0), NULL, 1 - 0.16 * M_PI, 0.8 * M_PI);
    expect_cell(circle(0.4, 0, 0), circle(0.2, 20.5, 0.5), 1 - 0.2 * M_PI, 1.2 * M_PI);
    expect_cell(rectangle(-0.25, -0.25, 0.25, 0.25), NULL, 0.75, 2);
    expect_cell(scaled(implicit(&ellipse_formula, VALUES_ONLY, NULL), 0.2), NULL, 1 - 0.08 * M_PI,
                0.2 * 9.6884482205476762);
}
END_TEST

/* Discs of radius 1 / sqrt(3) that are 1 apart hide 60 degrees of each other. */
START_TEST(obstacles_may_overlap_their_copies)
{
    double radius = 1 / sqrt(3), lens = M_PI / 9 - radius / 2;
    expect_cell(circle(radius, 0, 0), NULL, 1 - M_PI / 3 + 2 * lens, 2 * M_PI * radius / 3);
    expect_cell(rectangle(-0.5, -0.1, 0.5, 0.1), NULL, 0.8, 2);
    expect_cell(rectangle(-0.9, -0.1, 0.9, 0.1), circle(0.1, 0.3, 0.1), 0.8 - 0.005 * M_PI,
                1.8 + 0.1 * M_PI);
}
END_TEST

START_TEST(a_full_cell_is_refused)
{
    ps_shape_t *shape, *disc = circle(1, 0, 0);
    const ps_shape_t *obstacles[] = {disc};
    assert_fails(ps_shape_create_periodic(&shape, 1, obstacles, 1, 0, 0, 1), PS_EINVAL, "empty");
    assert_fails(ps_shape_create_periodic(&shape, 1, obstacles, 1e-3, 0, 0, 1e-3), PS_ELIMIT,
                 "cells");
    assert_fails(ps_shape_create_periodic(&shape, 0, obstacles, 3, 0, 0, 3), PS_EINVAL, "none");
    ps_shape_destroy(disc);
}
END_TEST

REGISTER_TESTS(periodic, obstacles_that_lie_apart_are_repeated, obstacles_may_overlap_their_copies,
               a_full_cell_is_refused)
