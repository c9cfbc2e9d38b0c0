/* Flights that set out along a wall, and walls that run along each other. */
#include "billiard/billiards.h"

START_TEST(a_tangent_start_on_a_focusing_wall_is_stuck)
{
    ps_billiard_t *billiard = billiard_in(stadium());
    assert_ok(
        ps_billiard_set_particles(billiard, 3, (double[]){2, 0, 0, 1, 0, -1, 1, 0, 0, 0, 0, 1}));
    assert_ok(ps_billiard_advance(billiard, 100));
    uint8_t fates[3];
    double times[3];
    assert_ok(ps_billiard_get_fates(billiard, 0, 3, fates, times, NULL));
    ck_assert(fates[0] == PS_STUCK && fates[1] == PS_STUCK && fates[2] == PS_FLYING);
    ck_assert(times[0] == 0 && fabs(times[1] - 1) < 1e-6 && times[2] == INFINITY);
    ps_billiard_destroy(billiard);
}
END_TEST

/* Both arcs of the cleft leave (0, 0) at 45 degrees from the vertical, and curve into the table's
 * side, so their tangents there lie outside it.  The way back meets the floor y = -1. */
START_TEST(a_start_along_a_reentrant_wall_that_curves_away_turns_back)
{
    const double vertices[] = {0, 0, -2, 0, -2, -1, 2, -1, 2, 0};
    ps_shape_t *heart;
    assert_ok(ps_shape_create_path(&heart, 5, vertices, (double[]){M_PI / 2, 0, 0, 0, M_PI / 2}));
    const orbit_t *orbit = trace_in(heart, 0, 0, 1, 1, 2);
    ck_assert_int_eq(orbit->flags[1], PS_COLLISION_CORNER);
    expect_row(&orbit->rows[1], (row_t){0, 0, 0, -1, -1}, 1e-14);
    expect_row(&orbit->rows[2], (row_t){1, -1, -1, -1, 1}, 1e-14);
}
END_TEST

/* The notch of the L is x > 1, y > 1. */
START_TEST(gravity_does_not_pull_a_particle_through_a_reentrant_corner)
{
    ps_billiard_t *billiard = billiard_in(l_shape());
    assert_ok(ps_billiard_set_gravity(billiard, 0, 1));
    const orbit_t *orbit = trace(billiard, 1, 1, 1, 0, 2);
    expect_row(&orbit->rows[1], (row_t){0, 1, 1, -1, 0}, 1e-14);
    expect_row(&orbit->rows[2], (row_t){1, 0, 1.5, 1, 1}, 1e-14);
    assert_ok(ps_billiard_set_gravity(billiard, 1, 1));
    orbit = trace(billiard, 1, 1, 0, 0, MOST_ROWS - 1);
    ck_assert_int_eq(orbit->flags[orbit->count - 1], PS_COLLISION_CORNER | PS_COLLISION_STUCK);
    ps_billiard_destroy(billiard);
}
END_TEST

/* The half circle leaves (0, 0) to the left, so a particle that falls that way runs along it. */
START_TEST(a_particle_that_falls_back_into_its_corner_hits_it)
{
    ps_billiard_t *billiard =
        billiard_in(path(3, (double[]){0, 0, 0, 1, 4, -1}, (double[]){-M_PI, 0, 0}));
    assert_ok(ps_billiard_set_gravity(billiard, -1, 0));
    const orbit_t *orbit = trace(billiard, 0, 0, 1, 0, 1);
    ck_assert_int_eq(orbit->flags[1], PS_COLLISION_CORNER);
    expect_row(&orbit->rows[1], (row_t){2, 0, 0, 1, 0}, 1e-13);
    ps_billiard_destroy(billiard);
}
END_TEST

/* The disc has the ellipse's curvature at (0, 1).  At (0.3, 0.8) the normal is along (3, 2). */
START_TEST(an_osculating_disc_makes_only_a_small_corner)
{
    for (int side = -1; side < 2; side += 2) {
        ps_shape_t *shape = difference(ellipse(0.5, 1), circle(0.25, 0, 0.75));
        const orbit_t *orbit = trace_in(shape, 0.3 * side, 0, 0, 1, 1);
        ck_assert_int_eq(orbit->flags[1], 0);
        expect_row(&orbit->rows[1], (row_t){0.8, 0.3 * side, 0.8, -12.0 / 13 * side, 5.0 / 13},
                   1e-14);
    }
}
END_TEST

/* No direction leads into the table from here, so the particle must stay. */
static void expect_to_stay(ps_shape_t *shape, double x, double y, double vx, double vy)
{
    const orbit_t *orbit = trace_in(shape, x, y, vx, vy, MOST_ROWS - 1);
    ck_assert(orbit->flags[orbit->count - 1] & PS_COLLISION_STUCK);
    assert_near(orbit->rows[orbit->count - 1].x, x, 1e-9);
    assert_near(orbit->rows[orbit->count - 1].y, y, 1e-9);
}

static ps_shape_t *two_discs(double shift)
{
    ps_shape_t *around = difference(circle(3, 0, 0), circle(1, -1, 0));
    return difference(circle(3, 0, 0), difference(around, circle(1, 1, shift)));
}

START_TEST(a_start_between_discs_that_touch_is_not_lost)
{
    expect_to_stay(two_discs(0), 0, 0, 0, -1);
    expect_to_stay(two_discs(-0x1p-37), 0, 0, 0, -1);
}
END_TEST

/* The lens is 1e-11 thick, and lies just below the x axis. */
START_TEST(the_tip_of_a_needle_holds_a_particle)
{
    ps_shape_t *needle = path(2, (double[]){0, 0, 1, 0}, (double[]){1e-10, 0});
    const orbit_t *orbit = trace_in(needle, 0, 0, 0, 1, 20);
    for (size_t i = 0; i < orbit->count; i++) {
        ck_assert(!(orbit->flags[i] & PS_COLLISION_LOST));
        assert_near(orbit->rows[i].y, 0, 2e-11);
    }
}
END_TEST

/* The table, r >= 1 + cos(phi), has a spike that reaches into the cardioid as far as its cusp. */
START_TEST(the_tip_of_a_callbacks_spike_holds_a_particle)
{
    ps_billiard_t *billiard = billiard_in(difference(circle(3, 0, 0), cardioid()));
    assert_ok(ps_billiard_set_magnetic_field(billiard, -0.5));
    const orbit_t *orbit = trace(billiard, 0, 0, 0, 1, 3);
    ck_assert_int_eq(orbit->flags[1], PS_COLLISION_CORNER);
    assert_near(orbit->rows[1].t, 0, 1e-9);
    for (size_t i = 1; i < orbit->count; i++) {
        double x = orbit->rows[i].x, radius = hypot(x, orbit->rows[i].y);
        ck_assert(!(orbit->flags[i] & PS_COLLISION_LOST) && radius * radius >= radius + x - 1e-9);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

/* At the distance s from the cusp, the spike reaches sqrt(2 s^3) to each side of its axis. */
START_TEST(a_spike_thinner_than_rounding_is_a_place_to_start)
{
    ps_billiard_t *billiard = billiard_in(difference(circle(3, 0, 0), cardioid()));
    for (int power = 0; power <= 10; power++) {
        double s = 1e-13 * pow(3, power), just_behind_the_wall = sqrt(2 * s * s * s) + 1e-16;
        const orbit_t *orbit = trace(billiard, -s, just_behind_the_wall, -1, 0, 1);
        ck_assert_uint_eq(orbit->count, 2);
        ck_assert(!(orbit->flags[1] & PS_COLLISION_LOST) && orbit->rows[1].x <= 1e-13);
        assert_fails(ps_billiard_set_particles(billiard, 1, (double[]){-s, 1e-11, -1, 0}),
                     PS_EINVAL, "outside");
    }
    ps_billiard_destroy(billiard);
}
END_TEST

/* Discs touch the cusp from the right and from below.  At (0, 1) the wall is at 45 degrees. */
START_TEST(a_disc_that_touches_a_cusp_cannot_be_entered_there)
{
    ps_shape_t *lobe = difference(difference(cardioid(), circle(4, 4, 0)), circle(2, 0, -2));
    const orbit_t *orbit = trace_in(lobe, 0, 0, 0, -1, 2);
    expect_row(&orbit->rows[1], (row_t){0, 0, 0, 0, 1}, 1e-14);
    expect_row(&orbit->rows[2], (row_t){1, 0, 1, 1, 0}, 2e-12);
}
END_TEST

/* The cut takes away the left wall of the rectangle between y = -1 and y = 1. */
START_TEST(a_wall_that_is_cut_away_along_itself_is_no_place_to_start)
{
    ps_shape_t *half =
        intersection(rectangle(0, -2, 2, 2), implicit(&circle_formula, WITH_BOUND, NULL));
    ps_billiard_t *billiard = billiard_in(difference(rectangle(0, -2, 2, 2), half));
    assert_fails(ps_billiard_set_particles(billiard, 1, (double[]){0, 0.5, 1, 0}), PS_EINVAL,
                 "outside");
    assert_ok(ps_billiard_set_particles(billiard, 1, (double[]){0, 1.5, 1, 0}));
    ps_billiard_destroy(billiard);
}
END_TEST

/* Above y = 1 / 2, the cut leaves of the disc only the point (0, 1) on its own rim. */
START_TEST(a_point_where_operands_only_touch_is_no_place_to_start)
{
    ps_billiard_t *billiard = billiard_in(
        difference(implicit(&circle_formula, WITH_BOUND, NULL), rectangle(-2, 0.5, 2, 1)));
    assert_fails(ps_billiard_set_particles(billiard, 1, (double[]){0, 1, 1, -1}), PS_EINVAL,
                 "outside");
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(tangents, a_point_where_operands_only_touch_is_no_place_to_start,
               the_tip_of_a_callbacks_spike_holds_a_particle,
               a_spike_thinner_than_rounding_is_a_place_to_start,
               a_disc_that_touches_a_cusp_cannot_be_entered_there,
               a_wall_that_is_cut_away_along_itself_is_no_place_to_start,
               a_tangent_start_on_a_focusing_wall_is_stuck,
               a_start_along_a_reentrant_wall_that_curves_away_turns_back,
               gravity_does_not_pull_a_particle_through_a_reentrant_corner,
               a_particle_that_falls_back_into_its_corner_hits_it,
               an_osculating_disc_makes_only_a_small_corner,
               a_start_between_discs_that_touch_is_not_lost, the_tip_of_a_needle_holds_a_particle)
