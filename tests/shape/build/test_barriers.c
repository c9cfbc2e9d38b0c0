#include "shape/shapes.h"

static ps_shape_t *with_barrier(ps_shape_t *base, size_t count, const double *vertices)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_with_barrier(&shape, base, count, vertices));
    ps_shape_destroy(base);
    return shape;
}

START_TEST(a_barrier_counts_twice_as_far_as_it_is_inside)
{
    const double lines[][8] = {{0.7, 0, 0.7, 0.2, 0.7, 0.2, 0.7, 0.6},
                               {0.5, -1, 0.5, 0.5, 1.5, 0.5, 1.5, 0.75},
                               {0, 0, 1, 0, 1, 0.5, 1, 2},
                               {0.5, 0.5, 1.5, 0.5, 1, 0.5 + 0.375, 1, 0.25}};
    const double lengths[] = {0.6, 1.75, 1, 2.25};
    ps_shape_t *shape = rotated(with_barrier(rectangle(0, 0, 2, 1), 4, lines[_i]), 0.4);
    ck_assert_uint_eq(ps_shape_wall_count(shape), 6);
    expect_sound_table(shape);
    expect_measures(shape, 2, 6 + 2 * lengths[_i], 1e-14);
}
END_TEST

REGISTER_LOOPS(barrier_lines, 4, a_barrier_counts_twice_as_far_as_it_is_inside)

START_TEST(each_face_is_a_wall_of_its_own)
{
    ps_shape_t *shape = with_barrier(rectangle(0, 0, 2, 1), 2, (double[]){1, 0, 1, 1});
    ps_billiard_t *billiard;
    assert_ok(ps_billiard_create(&billiard, shape));
    for (int side = 0; side < 2; side++) {
        double rows[3][5];
        int64_t walls[3];
        size_t count;
        ps_billiard_trace(billiard, (double[]){0.5 + side, 0.5, 1 - 2 * side, 0}, INFINITY, 3,
                          rows[0], walls, NULL, &count);
        ck_assert_int_eq(walls[1], 4 + side);
        assert_near(rows[2][1], 2 * side, 1e-15);
    }
    ps_billiard_destroy(billiard);
    expect_measures(difference(shape, circle(0.25, 1, 0.5)), 2 - M_PI / 16, 7 + M_PI / 2, 1e-14);
}
END_TEST

START_TEST(an_interface_adds_both_faces_of_a_shape)
{
    ps_shape_t *room = rectangle(0, -2, 2, 2), *disc = implicit(&circle_formula, VALUES_ONLY, NULL),
               *shape;
    assert_ok(ps_shape_create_with_interface(&shape, room, disc));
    expect_sound_table(shape);
    expect_measures(shape, 8, 12 + 2 * M_PI, 1e-13);
    assert_fails(ps_shape_create_with_barrier(&shape, room, 2, (double[]){3, 0, 4, 0}), PS_EINVAL,
                 "no part of the barrier");
    assert_fails(ps_shape_create_with_barrier(&shape, room, 2, (double[]){1, 0, 1, 0}), PS_EINVAL,
                 "two different");
    ps_shape_destroy(room);
    ps_shape_destroy(disc);
}
END_TEST

REGISTER_TESTS(barriers, each_face_is_a_wall_of_its_own, an_interface_adds_both_faces_of_a_shape)
