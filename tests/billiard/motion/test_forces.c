/* Flight in a magnetic field, and under gravity. */
#include "billiard/billiards.h"

#include <stdlib.h>

/* Built in, as an ellipse that is round to rounding, and as each kind of callback. */
static ps_shape_t *unit_disc(int kind)
{
    if (kind < KNOWLEDGE_LEVELS)
        return implicit(&circle_formula, kind, NULL);
    return kind == KNOWLEDGE_LEVELS ? circle(1, 0, 0) : ellipse(1, 1 + 0x1p-52);
}

START_TEST(a_magnetic_disc_keeps_its_invariant)
{
    const double omegas[] = {1e-9, 0.5, -2.5, 40};
    ps_billiard_t *billiard = billiard_in(unit_disc(_i));
    for (size_t i = 0; i < COUNT_OF(omegas); i++) {
        assert_ok(ps_billiard_set_magnetic_field(billiard, omegas[i]));
        const orbit_t *orbit = trace(billiard, 0.99, 0, 0.8, 0.6, 500);
        ck_assert_uint_eq(orbit->count, 501);
        const row_t *row = &orbit->rows[500];
        assert_near(row->x * row->vy - row->y * row->vx -
                        omegas[i] / 2 * (row->x * row->x + row->y * row->y),
                    0.594 - omegas[i] / 2 * 0.9801, _i == VALUES_ONLY ? 1e-10 : 1e-11);
        assert_near(hypot(row->vx, row->vy), 1, 1e-13);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

/* The unit circle about (0, 1) meets the wall after a sixth of a turn. */
START_TEST(a_magnetic_flight_is_a_circle)
{
    ps_billiard_t *billiard = billiard_in(unit_disc(_i));
    assert_ok(ps_billiard_set_magnetic_field(billiard, 1));
    double root = sqrt(0.75);
    expect_row(&trace(billiard, 0, 0, 1, 0, 1)->rows[1], (row_t){M_PI / 3, root, 0.5, -1, 0},
               1e-12);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_circle_that_meets_no_wall_flies_for_ever)
{
    ps_billiard_t *billiard = billiard_in(unit_disc(_i));
    assert_ok(ps_billiard_set_magnetic_field(billiard, -4));
    double particle[4] = {0, 0.25, 1, 0}, time, point[2], normal[2];
    int64_t wall;
    int corner;
    assert_ok(ps_billiard_next_collision(billiard, particle, &time, point, normal, &wall, &corner));
    ck_assert(time == INFINITY && wall == PS_NO_WALL && isnan(point[0]));
    ck_assert_uint_eq(trace(billiard, 0, 0.25, 1, 0, 5)->count, 1);
    assert_ok(ps_billiard_set_particles(billiard, 1, particle));
    assert_ok(ps_billiard_advance(billiard, 1e6));
    assert_ok(ps_billiard_get_particles(billiard, 1, particle));
    expect_row(&(row_t){0, particle[0], particle[1], particle[2], particle[3]},
               (row_t){0, sin(4e6) / 4, cos(4e6) / 4, cos(4e6), -sin(4e6)}, 1e-14);
    ps_billiard_destroy(billiard);
}
END_TEST

/* A drop from rest to (0.6, -0.8) takes the time 1 under this gravity. */
START_TEST(a_falling_particle_keeps_its_energy)
{
    ps_billiard_t *billiard = billiard_in(unit_disc(_i));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -2));
    const orbit_t *orbit = trace(billiard, 0.6, 0.2, 0, 0, 500);
    expect_row(&orbit->rows[1], (row_t){1, 0.6, -0.8, -1.92, 0.56}, 1e-12);
    ck_assert_uint_eq(orbit->count, 501);
    const row_t *row = &orbit->rows[500];
    assert_near((row->vx * row->vx + row->vy * row->vy) / 2 + 2 * row->y, 0.4, 1e-12);
    ps_billiard_destroy(billiard);
}
END_TEST

/* The throw turns round where it is nearest to the centre, so the wall's function is flat there to
 * the fourth order.  It then falls 0.8 in the time sqrt(0.8). */
START_TEST(a_throw_may_turn_round_abreast_of_the_center)
{
    ps_billiard_t *billiard = billiard_in(unit_disc(_i));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -2));
    for (int eighths = 0; eighths < 8; eighths++) {
        double rise = eighths / 8.0;
        const row_t *row = &trace(billiard, 0.6, -rise * rise, 0, 2 * rise, 1)->rows[1];
        assert_near(row->t, rise + sqrt(0.8), 1e-13);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

/* Bouncing on top of a disc, with any height down to far below the rounding of the position. */
START_TEST(tiny_bounces_keep_their_period)
{
    ps_billiard_t *billiard = billiard_in(difference(rectangle(-2, -2, 2, 2), unit_disc(_i)));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -1));
    for (int power = 0; power <= 6; power++) {
        double speed = pow(10, -power);
        const orbit_t *orbit = trace(billiard, 0, 1, 0, speed, 3);
        assert_near(orbit->rows[3].t / speed, 6, _i < KNOWLEDGE_LEVELS ? 1e-7 : 1e-12);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(forces, KNOWLEDGE_LEVELS + 2, a_magnetic_disc_keeps_its_invariant,
               a_magnetic_flight_is_a_circle, a_circle_that_meets_no_wall_flies_for_ever,
               a_falling_particle_keeps_its_energy, a_throw_may_turn_round_abreast_of_the_center,
               tiny_bounces_keep_their_period)

static ps_billiard_t *wedge(double half_angle)
{
    double width = 2 * tan(half_angle);
    ps_billiard_t *billiard = billiard_in(polygon(3, (double[]){0, 0, width, 2, -width, 2}));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -1));
    return billiard;
}

START_TEST(a_right_angled_wedge_keeps_the_energy_along_each_wall)
{
    ps_billiard_t *billiard = wedge(M_PI / 4);
    const orbit_t *orbit = trace(billiard, 0.1, 0.5, 0.8, 0.6, 2000);
    const row_t *row = &orbit->rows[2000];
    assert_near(pow(row->vx + row->vy, 2) / 4 + (row->x + row->y) / 2, 0.79, 1e-12);
    assert_near(pow(row->vy - row->vx, 2) / 4 + (row->y - row->x) / 2, 0.21, 1e-12);
    orbit = trace(billiard, 0, 0.5, 0, 0, 2);
    ck_assert_int_eq(orbit->flags[2], PS_COLLISION_CORNER);
    expect_row(&orbit->rows[2], (row_t){3, 0, 0, 0, 1}, 1e-14);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_new_force_acts_from_the_present_time)
{
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 9, 9));
    double particle[4] = {1, 5, 1, 0};
    assert_ok(ps_billiard_set_particles(billiard, 1, particle));
    assert_ok(ps_billiard_advance(billiard, 1));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -2));
    assert_ok(ps_billiard_advance(billiard, 2));
    assert_fails(ps_billiard_set_magnetic_field(billiard, 1), PS_EINVAL, "together");
    assert_ok(ps_billiard_set_gravity(billiard, 0, 0));
    assert_ok(ps_billiard_advance(billiard, 3));
    assert_ok(ps_billiard_get_particles(billiard, 1, particle));
    assert_same_bits(particle, ((double[]){4, 2, 1, -2}), sizeof particle);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(gravity, a_right_angled_wedge_keeps_the_energy_along_each_wall,
               a_new_force_acts_from_the_present_time)

/* At energy 1 the mean height is 2/3, and at 60 degrees the mean flight 3 pi sin(60) / 4 sqrt(2).
 */
START_TEST(a_wide_wedge_is_ergodic)
{
    enum {
        FRAMES = 100000
    };
    ps_billiard_t *billiard = wedge(M_PI / 3);
    double start[4] = {0.1, 0.5, 0.8, 0.6}, *frames = malloc(FRAMES * sizeof start), sum = 0;
    size_t count;
    assert_ok(ps_billiard_trace_frames(billiard, start, 1.7, FRAMES, frames, &count));
    for (size_t i = 0; i < FRAMES; i++)
        sum += frames[4 * i + 1];
    assert_near(sum / FRAMES, 2.0 / 3, 3e-3);
    assert_ok(ps_billiard_set_particles(billiard, 1, start));
    assert_ok(ps_billiard_advance(billiard, 1e6));
    assert_near(1e6 / (double)counter(billiard, PS_BILLIARD_COLLISIONS), 1.442869, 8e-3);
    ps_billiard_destroy(billiard);
    free(frames);
}
END_TEST

/* Counting the circles that never collide, the rate is P / pi A in any field. */
START_TEST(a_field_leaves_the_collision_rate_alone)
{
    const double omegas[] = {0.5, 2.5};
    for (int i = 0; i < 2; i++) {
        ps_billiard_t *billiard = billiard_in(stadium());
        assert_ok(ps_billiard_set_magnetic_field(billiard, omegas[i]));
        expect_mean_flight(billiard, 50000, 6, 2.1818118, 0.025);
    }
}
END_TEST

REGISTER_TESTS(slow_forces, a_wide_wedge_is_ergodic, a_field_leaves_the_collision_rate_alone)
