#include "shape/shapes.h"

#include <stdlib.h>

static const double rounding = 1e-14;

/* Each case is also turned, so that coincident walls differ by rounding. */
static ps_shape_t *turned(ps_shape_t *shape, int loop)
{
    return rotated(shape, 0.37 * loop);
}

static ps_shape_t *square(int loop)
{
    return turned(rectangle(-1, -1, 1, 1), loop);
}

START_TEST(crossing_walls_are_trimmed)
{
    double lens = 2 * M_PI / 3 - sqrt(3) / 2;
    expect_measures(intersection(circle(1, 0, 0), turned(circle(1, 1, 0), _i)), lens, 4 * M_PI / 3,
                    rounding);
    expect_measures(difference(circle(1, 0, 0), turned(circle(1, 1, 0), _i)), M_PI - lens, 2 * M_PI,
                    rounding);
    expect_measures(intersection(turned(ellipse(2, 1), _i), turned(rectangle(0, 0, 3, 3), _i)),
                    M_PI / 2, 3 + 9.6884482205476762 / 4, rounding);
    ps_shape_t *cross = intersection(turned(ellipse(2, 1), _i), turned(ellipse(1, 2), _i));
    assert_near(ps_shape_area(cross), 8 * atan(0.5), rounding);
    ps_shape_destroy(cross);
}
END_TEST

START_TEST(coincident_walls_are_kept_once_or_dropped)
{
    expect_measures(intersection(square(_i), square(_i)), 4, 8, rounding);
    expect_measures(intersection(circle(1, 0, 0), turned(circle(1, 0, 0), _i)), M_PI, 2 * M_PI,
                    rounding);
    expect_measures(difference(square(_i), turned(rectangle(0, 0, 1, 1), _i)), 3, 8, rounding);
    expect_measures(difference(square(_i), turned(rectangle(1, -2, 2, 0), _i)), 4, 8, rounding);
    expect_measures(difference(square(_i), turned(rectangle(-0.5, -1, 0.5, 1), _i)), 2, 10,
                    rounding);
    expect_measures(intersection(turned(stadium(), _i), turned(circle(1, 1, 0), _i)), M_PI,
                    2 * M_PI, rounding);
    expect_measures(difference(turned(stadium(), _i), turned(circle(1, 1, 0), _i)), 4, 4 + 2 * M_PI,
                    rounding);
}
END_TEST

START_TEST(tangent_walls_make_cusps)
{
    expect_measures(difference(square(_i), circle(1, 0, 0)), 4 - M_PI, 8 + 2 * M_PI, rounding);
    expect_measures(intersection(square(_i), circle(1, 0, 0)), M_PI, 2 * M_PI, rounding);
    expect_measures(difference(circle(1, 0, 0), turned(circle(0.5, 0.5, 0), _i)), 0.75 * M_PI,
                    3 * M_PI, rounding);
    expect_measures(difference(turned(ellipse(2, 1), _i), circle(1, 0, 0)), M_PI,
                    9.6884482205476762 + 2 * M_PI, rounding);
    const ps_shape_t *discs[4];
    for (int i = 0; i < 4; i++)
        discs[i] = turned(circle(1, i & 1 ? 1 : -1, i & 2 ? 1 : -1), _i);
    ps_shape_t *base = square(_i), *diamond;
    assert_ok(ps_shape_create_with_obstacles(&diamond, base, 4, discs));
    expect_measures(diamond, 4 - M_PI, 2 * M_PI, rounding);
    for (int i = 0; i < 4; i++)
        ps_shape_destroy((ps_shape_t *)discs[i]);
    ps_shape_destroy(base);
}
END_TEST

START_TEST(an_obstacle_may_have_a_hole)
{
    ps_shape_t *ring = difference(circle(0.8, 0, 0), turned(circle(0.4, 0.1, 0), _i));
    ps_shape_t *shape = difference(square(_i), ring);
    ck_assert(contains(shape, 0, 0) && !contains(shape, 0.6, 0) && contains(shape, 0.9, 0));
    expect_measures(shape, 4 - 0.48 * M_PI, 8 + 2.4 * M_PI, rounding);
}
END_TEST

REGISTER_LOOPS(compose, 24, crossing_walls_are_trimmed, coincident_walls_are_kept_once_or_dropped,
               tangent_walls_make_cusps, an_obstacle_may_have_a_hole)

START_TEST(walls_keep_their_numbers)
{
    ps_shape_t *shape = difference(square(0), rectangle(0, -2, 2, 2));
    shape = translated(difference(shape, circle(1, 9, 9)), 1, 1);
    ck_assert_uint_eq(ps_shape_wall_count(shape), 9);
    double points[10];
    int64_t walls[5];
    size_t count;
    assert_ok(ps_shape_get_outline(shape, 0, 5, points, walls, &count));
    assert_same_bits(points, ((double[]){0, 0, 1, 0, 1, 2, 0, 2, 0, 0}), sizeof points);
    assert_same_bits(walls, ((int64_t[]){0, 7, 2, 3, -1}), sizeof walls);
    ps_shape_destroy(shape);
}
END_TEST

REGISTER_TESTS(numbering, walls_keep_their_numbers)

START_TEST(a_hundred_thousand_discs_are_cut_in_one_call)
{
    const size_t columns = 400, rows = 250, count = columns * rows;
    double *discs = malloc(3 * count * sizeof *discs), *disc = discs;
    uint64_t seed = 1;
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++, disc += 3) {
            disc[0] = column + 0.3 + 0.4 * next_uniform(&seed);
            disc[1] = row + 0.3 + 0.4 * next_uniform(&seed);
            disc[2] = 0.25;
        }
    }
    ps_shape_t *base = rectangle(0, 0, columns, rows), *shape;
    assert_ok(ps_shape_create_with_discs(&shape, base, count, discs));
    ck_assert_uint_eq(ps_shape_wall_count(shape), count + 4);
    ck_assert(!contains(shape, discs[3000], discs[3001]) && contains(shape, 17, 23.5));
    expect_measures(shape, count * (1 - M_PI / 16), 1300 + count * M_PI / 2, 1e-10);
    ps_shape_destroy(base);
    free(discs);
}
END_TEST

REGISTER_TESTS(slow_obstacles, a_hundred_thousand_discs_are_cut_in_one_call)

/* The disc reaches into the square by a depth near the tolerance, so both walls partly survive. */
START_TEST(a_disc_that_barely_cuts_a_wall_stays_outside)
{
    for (int depth = -8; depth <= 32; depth++) {
        ps_shape_t *shape = difference(rectangle(0, -2, 1, 1), circle(1, -1 + depth * 0x1p-47, 0));
        for (int row = -2; row <= 2; row++)
            ck_assert(!contains(shape, -0.9, row / 4.0) && contains(shape, 0.5, row / 4.0));
        expect_measures(shape, 3, 8, 1e-5);
    }
}
END_TEST

/* A shift by d uncovers d times the height of the wall that faces away from it. */
START_TEST(a_fitted_shape_less_almost_itself_is_a_sliver)
{
    ps_shape_t *shape = difference(cardioid(), translated(cardioid(), 0x1p-28, 0));
    assert_near(ps_shape_area(shape), 1.5 * sqrt(3) * 0x1p-28, 1e-13);
    ps_shape_destroy(shape);
}
END_TEST

REGISTER_TESTS(slivers, a_fitted_shape_less_almost_itself_is_a_sliver,
               a_disc_that_barely_cuts_a_wall_stays_outside)

static ps_shape_t *united(ps_shape_t *first, ps_shape_t *second)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_union(&shape, first, second));
    ck_assert_uint_eq(ps_shape_wall_count(shape),
                      ps_shape_wall_count(first) + ps_shape_wall_count(second));
    ps_shape_destroy(first);
    ps_shape_destroy(second);
    return shape;
}

START_TEST(a_union_keeps_the_outer_walls)
{
    ps_shape_t *pair = united(circle(1, 1, 0), implicit(&circle_formula, VALUES_ONLY, NULL));
    expect_sound_table(pair);
    expect_measures(pair, 4 * M_PI / 3 + sqrt(3) / 2, 8 * M_PI / 3, 1e-13);
    expect_measures(united(rectangle(0, 0, 1, 1), rectangle(1, 0, 2, 1)), 2, 6, 1e-14);
    expect_measures(united(rectangle(0, 0, 2, 1), rectangle(1, 0, 3, 1)), 3, 8, 1e-14);
    expect_measures(united(circle(1, 0, 0), circle(1, 2, 0)), 2 * M_PI, 4 * M_PI, 1e-14);
    expect_measures(united(sinai(), circle(0.5, 0, 0)), 4, 8, 1e-14);
    expect_measures(united(cardioid(), cardioid()), 1.5 * M_PI, 8, 1e-12);
}
END_TEST

REGISTER_TESTS(unions, a_union_keeps_the_outer_walls)

/* The box of each slat covers most of the others. */
START_TEST(slanted_slats_are_cut_out)
{
    enum {
        SLATS = 2000
    };
    ps_shape_t *slats[SLATS], *room = rectangle(-1, -1, 3, 2), *shape;
    double width = 0.5 / SLATS;
    for (int i = 0; i < SLATS; i++) {
        double x = 2 * width * i;
        slats[i] = polygon(4, (double[]){x, 0, x + width, 0, x + width + 1, 1, x + 1, 1});
    }
    assert_ok(ps_shape_create_with_obstacles(&shape, room, SLATS, (const ps_shape_t **)slats));
    ck_assert(!contains(shape, 0.75 + width / 2, 0.5) && contains(shape, 0.75 - width / 2, 0.5));
    expect_measures(shape, 11.5, 15 + 2 * SLATS * sqrt(2), 1e-11);
    for (int i = 0; i < SLATS; i++)
        ps_shape_destroy(slats[i]);
    ps_shape_destroy(room);
}
END_TEST

REGISTER_TESTS(slats, slanted_slats_are_cut_out)
