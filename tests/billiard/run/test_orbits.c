/* Straight flight between mirrors.  orbits.tsv was computed with 60 digits; its last column is the
 * largest factor by which an error in the start has grown. */
#include "billiard/billiards.h"

#include <stdio.h>
#include <stdlib.h>

static void expect_reference(const char *name, ps_shape_t *shape, double tolerance)
{
    size_t size;
    char *text = read_test_file("billiard/orbits.tsv", &size), key[32];
    const orbit_t *orbit = NULL;
    for (int n = 0; n <= 10; n++) {
        snprintf(key, sizeof key, "\n%s\t%d\t", name, n);
        char *next = strstr(text, key) + strlen(key);
        double values[6];
        for (int i = 0; i < 6; i++)
            values[i] = strtod(next, &next);
        if (n == 0)
            orbit = trace_in(shape, values[1], values[2], values[3], values[4], 10);
        expect_row(&orbit->rows[n], (row_t){values[0], values[1], values[2], values[3], values[4]},
                   tolerance * values[5]);
        ck_assert_int_eq(orbit->flags[n], 0);
    }
    free(text);
}

/* An obstacle that no orbit meets, but that is too small for the vector kernels. */
static ps_shape_t *off_the_fast_path(ps_shape_t *shape)
{
    return difference(shape, circle(1e-9, 0.71, 0.33));
}

START_TEST(reference_orbits_are_followed)
{
    cap_instruction_set(_i);
    const char *names[] = {"stadium", "ellipse", "sinai", "lshape"};
    for (int general = 0; general < 2; general++) {
        ps_shape_t *shapes[] = {stadium(), ellipse(2, 1), sinai(), l_shape()};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            expect_reference(names[i], general ? off_the_fast_path(shapes[i]) : shapes[i], 1e-14);
    }
}
END_TEST

/* Finite differences cost the normal a digit. */
START_TEST(reference_orbits_are_followed_on_callbacks)
{
    double tolerance = _i == VALUES_ONLY ? 1e-12 : 1e-13;
    expect_reference("ellipse", implicit(&ellipse_formula, _i, NULL), tolerance);
    expect_reference("superellipse", implicit(&superellipse_formula, _i, NULL), tolerance);
    expect_reference("cassini", implicit(&cassini_formula, _i, NULL), tolerance);
    expect_reference(
        "sinai",
        difference(rectangle(-1, -1, 1, 1), scaled(implicit(&circle_formula, _i, NULL), 0.5)),
        tolerance);
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, reference, INSTRUCTION_SETS, reference_orbits_are_followed)
REGISTER_LOOPS(reference_callbacks, 3, reference_orbits_are_followed_on_callbacks)

START_TEST(the_inscribed_square_closes)
{
    double c = sqrt(0.5);
    const orbit_t *orbit = trace_in(circle(1, 0, 0), c, c, -1, 0, 400);
    expect_row(&orbit->rows[1], (row_t){2 * c, -c, c, 0, -1}, 1e-15);
    expect_row(&orbit->rows[400], (row_t){800 * c, c, c, -1, 0}, 1e-11);
}
END_TEST

/* The product of the angular momenta about the foci. */
START_TEST(an_ellipse_keeps_its_invariant)
{
    const double starts[2][5] = {{0.1, 0.2, 0.8, 0.6, -1.07}, {0, 0.9, 0.96, 0.28, 0.511296}};
    for (int i = 0; i < 2; i++) {
        const double *start = starts[i];
        const orbit_t *orbit =
            trace_in(ellipse(2, 1), start[0], start[1], start[2], start[3], 2000);
        for (const row_t *row = orbit->rows; row <= orbit->rows + 2000; row++) {
            double momentum = row->x * row->vy - row->y * row->vx;
            assert_near(momentum * momentum - 3 * row->vy * row->vy, start[4], 1e-12);
        }
    }
}
END_TEST

/* Every chord at an angle a to the unit circle has the length 2 sin a.  The direction is rounded at
 * each collision, which is a random walk of a in steps of 1e-16.  A fitted normal is good to 1e-12,
 * and on the way to another piece the rounding of a point changes a by 1e-16 / a.
 */
START_TEST(whispering_orbits_keep_their_angle)
{
    for (int power = 2; power <= 11; power++) {
        double angle = pow(10, -power);
        for (int kind = 0; kind < 2; kind++) {
            ps_shape_t *shape = kind ? implicit(&circle_formula, power % 2, NULL) : circle(1, 0, 0);
            const orbit_t *orbit = trace_in(shape, 0.6, 0.8, -0.8 * cos(angle) - 0.6 * sin(angle),
                                            0.6 * cos(angle) - 0.8 * sin(angle), 2000);
            ck_assert_uint_eq(orbit->count, 2001);
            double fitted = 1e-12 + (power < 8 ? 4e-16 / angle : 0);
            assert_near(orbit->rows[2000].t / 4000, sin(angle),
                        2e-14 * (power < 4 ? 1 / angle : 1) + kind * fitted);
            assert_near(hypot(orbit->rows[2000].x, orbit->rows[2000].y), 1, 1e-13);
        }
    }
}
END_TEST

/* A shot that passes a depth d into a disc of radius R is turned by 2 sqrt(2 d / R). */
START_TEST(grazing_shots_hit_or_miss)
{
    for (int power = 10; power <= 50; power += 10) {
        double depth = ldexp(1, -power);
        ck_assert_int_eq(trace_in(sinai(), -0.9, 0.5 + depth, 1, 0, 1)->walls[1], 1);
        const orbit_t *orbit = trace_in(sinai(), -0.9, 0.5 - depth, 1, 0, 2);
        ck_assert(orbit->walls[1] == 4 && orbit->walls[2] == 1);
        double cosine = 1 - 2 * depth, sine = sqrt(4 * depth * (1 - depth));
        assert_near(orbit->rows[1].vy, 2 * sine * cosine, 1e-15 / sine);
    }
}
END_TEST

START_TEST(size_place_and_speed_do_not_matter)
{
    orbit_t *unit = malloc(sizeof *unit);
    *unit = *trace_in(mushroom(), 0.1, 0.2, 0.8, 0.6, 8);
    const double cases[][3] = {
        {1e-30, 0, 1e20}, {1e-9, 0, 1}, {1e30, 0, 1e-20}, {1, 1e5, 1}, {1e-9, 1e8, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double size = cases[i][0], shift = cases[i][1] * size, speed = cases[i][2];
        const orbit_t *orbit =
            trace_in(translated(scaled(mushroom(), size), shift, -shift), shift + 0.1 * size,
                     0.2 * size - shift, 0.8 * speed, 0.6 * speed, 8);
        row_t row = orbit->rows[8];
        row = (row_t){row.t * speed / size, (row.x - shift) / size, (row.y + shift) / size,
                      row.vx / speed, row.vy / speed};
        expect_row(&row, unit->rows[8], 1e-13 * (1 + cases[i][1]));
    }
    free(unit);
}
END_TEST

static double folded(double x)
{
    return fabs(x - 2 * rint(x / 2));
}

/* In the unit square an orbit is a straight line, folded. */
START_TEST(frames_fall_between_collisions)
{
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 1, 1));
    const double intervals[] = {0.01, 37.3};
    for (int i = 0; i < 2; i++) {
        double frames[200][4];
        size_t count;
        assert_ok(ps_billiard_trace_frames(billiard, (double[]){0.3, 0.1, 1, M_SQRT2}, intervals[i],
                                           120, frames[0], &count));
        assert_ok(ps_billiard_trace_frames(billiard, NULL, intervals[i], 80, frames[120], &count));
        ck_assert_uint_eq(count, 80);
        for (int k = 0; k < 200; k++) {
            assert_near(frames[k][0], folded(0.3 + k * intervals[i]), 1e-8);
            assert_near(frames[k][1], folded(0.1 + k * intervals[i] * M_SQRT2), 1e-8);
        }
    }
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_trace_ends_at_its_duration_and_resumes_when_full)
{
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 1, 1));
    row_t rows[8];
    size_t count;
    assert_status(ps_billiard_trace(billiard, (double[]){0.5, 0.5, 1, 0}, 4.5, 3, &rows[0].t, NULL,
                                    NULL, &count),
                  PS_FULL);
    assert_ok(ps_billiard_trace(billiard, NULL, 4.5, 5, &rows[3].t, NULL, NULL, &count));
    ck_assert_uint_eq(count, 3);
    expect_row(&rows[5], (row_t){4.5, 1, 0.5, -1, 0}, 0);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(the_next_collision_of_any_ray_is_told)
{
    ps_billiard_t *billiard = billiard_in(sinai());
    double time, point[2], normal[2];
    int64_t wall;
    int corner;
    assert_ok(ps_billiard_next_collision(billiard, (double[]){-0.9, 0.3, 2, 0}, &time, point,
                                         normal, &wall, &corner));
    expect_row(&(row_t){time, point[0], point[1], normal[0], normal[1]},
               (row_t){0.25, -0.4, 0.3, -0.8, 0.6}, 1e-15);
    ck_assert(wall == 4 && !corner);
    assert_ok(ps_billiard_next_collision(billiard, (double[]){0.5, 0.5, 1, 1}, &time, point, normal,
                                         &wall, &corner));
    ck_assert(time == 0.5 && corner && ps_billiard_particle_count(billiard) == 0);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(orbits, the_inscribed_square_closes, an_ellipse_keeps_its_invariant,
               whispering_orbits_keep_their_angle, grazing_shots_hit_or_miss,
               size_place_and_speed_do_not_matter, frames_fall_between_collisions,
               a_trace_ends_at_its_duration_and_resumes_when_full,
               the_next_collision_of_any_ray_is_told)

/* Uniform starts sample the invariant measure, so in any table the mean flight is pi A / P.  The
 * tolerances are about four standard errors. */
START_TEST(the_mean_flight_is_pi_area_over_perimeter)
{
    expect_mean_flight(billiard_in(stadium()), 2000, 2000, 2.1818118, 2e-3);
    expect_mean_flight(billiard_in(sinai()), 2000, 2000, 0.9064206, 2e-3);
    expect_mean_flight(billiard_in(l_shape()), 50000, 40, 1.1780972, 3e-3);
    expect_mean_flight(billiard_in(cardioid()), 1000, 200, 1.8505508, 1e-2);
    expect_mean_flight(billiard_in(lorentz_gas(2.2)), 1000, 200, 1 / 1.904816, 5e-3);
    ps_shape_t *shape = square_with_discs(3000);
    double expected = M_PI * ps_shape_area(shape) / ps_shape_perimeter(shape);
    expect_mean_flight(billiard_in(shape), 2000, 100, expected, 1e-2);
}
END_TEST

REGISTER_TESTS(slow_mean_flight, the_mean_flight_is_pi_area_over_perimeter)

/* The inward normal of an ellipse is along -(x / a^2, y / b^2). */
START_TEST(an_orbit_lists_its_normals)
{
    ps_billiard_t *billiard = billiard_in(ellipse(2, 1));
    double rows[9][5], normals[9][2];
    size_t count;
    assert_ok(ps_billiard_set_wall_law(billiard, 0, _i ? PS_WALL_DIFFUSE : PS_WALL_MIRROR));
    assert_status(ps_billiard_trace_detailed(billiard, (double[]){0.1, 0.2, 0.8, 0.6}, INFINITY, 9,
                                             rows[0], NULL, NULL, normals[0], &count),
                  PS_FULL);
    ck_assert(isnan(normals[0][0]) && isnan(normals[0][1]));
    for (int i = 1; i < 9; i++) {
        double length = hypot(rows[i][1] / 4, rows[i][2]);
        assert_near(normals[i][0], -rows[i][1] / 4 / length, 1e-14);
        assert_near(normals[i][1], -rows[i][2] / length, 1e-14);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(normals, 2, an_orbit_lists_its_normals)
