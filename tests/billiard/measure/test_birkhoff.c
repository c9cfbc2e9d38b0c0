#include "billiard/measure/subjects.h"

static void assert_corresponds(ps_billiard_t *billiard, const double coordinates[2],
                               const double particle[4])
{
    double found[4];
    assert_ok(ps_billiard_to_birkhoff(billiard, 1, particle, found, NULL));
    assert_near(found[0], coordinates[0], 1e-14);
    assert_near(found[1], coordinates[1], 1e-14);
    double speed = hypot(particle[2], particle[3]);
    assert_ok(ps_billiard_from_birkhoff(billiard, 1, coordinates, speed, found, NULL));
    for (int i = 0; i < 4; i++)
        assert_near(found[i], particle[i], 1e-14);
}

START_TEST(the_rim_runs_anticlockwise_and_an_obstacle_clockwise)
{
    ps_billiard_t *sinai = subject_billiard(SINAI, STRAIGHT);
    assert_corresponds(sinai, (double[]){0.5, 0.6}, (double[]){-0.5, -1, 3, 4});
    assert_corresponds(sinai, (double[]){3, -0.6}, (double[]){1, 0, -0.8, -0.6});
    assert_corresponds(sinai, (double[]){8 + M_PI / 4, 0.6}, (double[]){0, -0.5, -0.6, -0.8});
    ps_billiard_destroy(sinai);
}
END_TEST

START_TEST(arc_length_wraps_and_a_mirror_keeps_p)
{
    ps_billiard_t *circle = subject_billiard(CIRCLE, STRAIGHT);
    double particles[2][4], coordinates[2];
    const double wrapped[] = {1 - 2 * M_PI, 0.5, 1 + 6 * M_PI, 0.5};
    assert_ok(ps_billiard_from_birkhoff(circle, 2, wrapped, 1, particles[0], NULL));
    for (int i = 0; i < 2; i++) {
        assert_near(particles[i][0], cos(1), 1e-14);
        assert_near(particles[i][1], sin(1), 1e-14);
    }
    assert_ok(ps_billiard_to_birkhoff(circle, 1, (double[]){0, 1, -0.6, 0.8}, coordinates, NULL));
    assert_near(coordinates[0], M_PI / 2, 1e-14);
    assert_near(coordinates[1], 0.6, 1e-14);
    ps_billiard_destroy(circle);
}
END_TEST

/* From its tip, the cardioid's arc length is 4 sin(phi / 2). */
START_TEST(the_cardioid_has_its_exact_arc_length)
{
    ps_billiard_t *cardioid = subject_billiard(CARDIOID, STRAIGHT);
    for (int i = 1; i < 30; i++) {
        double phi = 0.1 * i, r = 1 + cos(phi), found[2];
        const double particle[4] = {r * cos(phi), r * sin(phi), -cos(1.5 * phi), -sin(1.5 * phi)};
        assert_ok(ps_billiard_to_birkhoff(cardioid, 1, particle, found, NULL));
        assert_near(found[0], 4 * sin(phi / 2), 1e-8);
        assert_near(found[1], 0, 1e-12);
    }
    ps_billiard_destroy(cardioid);
}
END_TEST

START_TEST(every_disc_of_a_lattice_has_the_same_coordinates)
{
    ps_billiard_t *gas = subject_billiard(GAS, STRAIGHT);
    double found[2];
    assert_ok(ps_billiard_to_birkhoff(gas, 1, (double[]){2200, -1, -0.6, -0.8}, found, NULL));
    assert_near(found[0], M_PI / 2, 1e-11);
    assert_near(found[1], 0.6, 1e-11);
    ps_billiard_destroy(gas);
}
END_TEST

START_TEST(bad_rows_are_named)
{
    ps_billiard_t *circle = subject_billiard(CIRCLE, STRAIGHT);
    double rows[2][4] = {{1, 0, -1, 0}, {0.999, 0, 1, 0}}, out[8];
    size_t done;
    assert_fails(ps_billiard_to_birkhoff(circle, 2, rows[0], out, &done), PS_EINVAL, "row 1");
    assert_that(done <= 1, "%zu rows are said to be done", done);
    assert_fails(ps_billiard_tangent_maps(circle, 2, rows[0], out, NULL), PS_EINVAL,
                 "not on a wall");
    assert_fails(ps_billiard_tangent_maps(circle, 1, (double[]){1, 0, 1, 0}, out, NULL), PS_EINVAL,
                 "into the wall");
    assert_fails(ps_billiard_to_birkhoff(circle, 1, (double[]){1, 0, 0, 0}, out, NULL), PS_EINVAL,
                 "speed");
    assert_fails(ps_billiard_from_birkhoff(circle, 1, (double[]){0, 1.5}, 1, out, NULL), PS_EINVAL,
                 "1.5");
    assert_status(ps_billiard_from_birkhoff(circle, 1, (double[]){NAN, 0}, 1, out, NULL),
                  PS_EINVAL);
    assert_status(ps_billiard_to_birkhoff(circle, SIZE_MAX, rows[0], out, NULL), PS_ELIMIT);
    ps_billiard_destroy(circle);
}
END_TEST

REGISTER_TESTS(birkhoff, the_rim_runs_anticlockwise_and_an_obstacle_clockwise,
               arc_length_wraps_and_a_mirror_keeps_p, the_cardioid_has_its_exact_arc_length,
               every_disc_of_a_lattice_has_the_same_coordinates, bad_rows_are_named)

START_TEST(the_two_directions_are_inverses)
{
    ps_billiard_t *billiard = subject_billiard(_i, STRAIGHT);
    double perimeter = subject_perimeter(_i), tolerance = _i < CARDIOID ? 1e-13 : 1e-8;
    uint64_t state = 1;
    for (int i = 0; i < 500; i++) {
        double given[2] = {perimeter * next_uniform(&state)}, particle[4], found[2];
        given[1] = 2 * next_uniform(&state) - 1;
        assert_ok(ps_billiard_from_birkhoff(billiard, 1, given, 3, particle, NULL));
        assert_ok(ps_billiard_to_birkhoff(billiard, 1, particle, found, NULL));
        assert_near(hypot(particle[2], particle[3]), 3, 1e-14);
        assert_near(found[0], given[0], tolerance);
        assert_near(found[1], given[1], tolerance);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(birkhoff_on_each_table, SUBJECT_COUNT, the_two_directions_are_inverses)

START_TEST(a_stopped_conversion_goes_on_from_its_last_row)
{
    enum {
        COUNT = 50000
    };
    static double coordinates[COUNT][2], whole[COUNT][4], pieced[COUNT][4];
    for (size_t i = 0; i < COUNT; i++)
        coordinates[i][0] = coordinates[i][1] = (double)i / COUNT;
    ps_billiard_t *billiard = subject_billiard(STADIUM, STRAIGHT);
    assert_ok(ps_billiard_from_birkhoff(billiard, COUNT, coordinates[0], 1, whole[0], NULL));

    assert_ok(ps_billiard_set_threads(billiard, 3));
    assert_ok(ps_billiard_set_progress(billiard, always_stop, NULL));
    size_t calls = 0;
    for (size_t first = 0, done; first < COUNT; first += done, calls++) {
        ps_status_t status = ps_billiard_from_birkhoff(billiard, COUNT - first, coordinates[first],
                                                       1, pieced[first], &done);
        assert_status(status, first + done < COUNT ? PS_STOPPED : PS_OK);
    }
    assert_that(calls > 1, "it never stopped");
    assert_same_bits(whole, pieced, sizeof whole);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(birkhoff_threads, a_stopped_conversion_goes_on_from_its_last_row)
