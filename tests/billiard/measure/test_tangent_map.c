#include "billiard/measure/subjects.h"

/* The trace of the tangent map over the two-bounce orbit from x_from to x_to on the x axis. */
static double two_bounce_trace(subject_t subject, double x_from, double x_to)
{
    ps_billiard_t *billiard = subject_billiard(subject, STRAIGHT);
    double m[2][4], particles[2][4] = {{x_from, 0, -2, 0}, {x_to, 0, 2, 0}};
    assert_ok(ps_billiard_tangent_maps(billiard, 2, particles[0], m[0], NULL));
    ps_billiard_destroy(billiard);
    return m[1][0] * m[0][0] + m[1][1] * m[0][2] + m[1][2] * m[0][1] + m[1][3] * m[0][3];
}

/* The trace is 4 (1 - K l) (1 - K' l) - 2, for curvatures K and K' a distance l apart. */
START_TEST(two_bounce_orbits_have_their_exact_traces)
{
    assert_near(two_bounce_trace(STADIUM, 2, -2), 34, 1e-12);
    assert_near(two_bounce_trace(ELLIPSE, 2, -2), 194, 1e-11);
    assert_near(two_bounce_trace(SINAI, 1, 0.5), 6, 1e-13);
    assert_near(two_bounce_trace(CALLBACK_ELLIPSE, 2, -2), 194, 1e-6);
    assert_near(two_bounce_trace(CALLBACK_SINAI, 1, 0.5), 6, 1e-6);
}
END_TEST

START_TEST(a_periodic_orbit_stretches_by_its_eigenvalue)
{
    ps_billiard_t *stadium = subject_billiard(STADIUM, STRAIGHT);
    ps_survey_t *survey = survey_of_one(stadium, (double[]){0, 0, 5, 0}, PS_SURVEY_TANGENTS);
    assert_ok(ps_survey_run(survey, INFINITY, 20));
    double early = quantity_of(survey, PS_QUANTITY_STRETCH, 0);
    assert_ok(ps_survey_run(survey, INFINITY, 2020)); /* far beyond the range of a double */
    double growth = quantity_of(survey, PS_QUANTITY_STRETCH, 0) - early;
    assert_near(growth, 1000 * acosh(34 / 2.0), 1e-10);
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(there_is_no_map_to_a_corner_or_a_diffuse_wall)
{
    ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
    assert_ok(ps_billiard_set_wall_law(square, 1, PS_WALL_DIFFUSE));
    double m[3][4], particles[3][4] = {{0, -1, -1, 2}, {0, -1, 1, 1}, {0, -1, 0, 1}};
    assert_ok(ps_billiard_tangent_maps(square, 3, particles[0], m[0], NULL));
    for (int i = 0; i < 4; i++) {
        assert_that(isnan(m[0][i]) && isnan(m[1][i]), "entry %d is not NaN", i);
        assert_near(m[2][i], ((double[]){-1, -2, 0, -1})[i], 1e-15);
    }
    ps_survey_t *survey;
    assert_fails(ps_survey_create(&survey, square, PS_SURVEY_TANGENTS), PS_EINVAL, "wall 1");
    ck_assert_ptr_null(survey);
    ps_billiard_destroy(square);
}
END_TEST

REGISTER_TESTS(tangent, two_bounce_orbits_have_their_exact_traces,
               a_periodic_orbit_stretches_by_its_eigenvalue,
               there_is_no_map_to_a_corner_or_a_diffuse_wall)

/* The collision map itself, by tracing, at unit speed where the potential is that of `level`. */
static void map(ps_billiard_t *billiard, motion_t motion, const double level[2], double s, double p,
                double image[2])
{
    double particle[4], rows[2][5];
    size_t count;
    assert_ok(ps_billiard_from_birkhoff(billiard, 1, (double[]){s, p}, 1, particle, NULL));
    double work = 0.05 * (particle[0] - level[0]) - 0.15 * (particle[1] - level[1]);
    double speed = motion == FALLING ? sqrt(1 + 2 * work) : 1;
    assert_ok(ps_billiard_from_birkhoff(billiard, 1, (double[]){s, p}, speed, particle, NULL));
    assert_status(ps_billiard_trace(billiard, particle, INFINITY, 2, rows[0], NULL, NULL, &count),
                  PS_FULL);
    assert_ok(ps_billiard_to_birkhoff(billiard, 1, &rows[1][1], image, NULL));
}

static void differences(ps_billiard_t *billiard, motion_t motion, const double particle[4],
                        const double at[2], double step, double matrix[4])
{
    for (int column = 0; column < 2; column++) {
        double ds = column ? 0 : step, dp = step - ds, above[2], below[2];
        map(billiard, motion, particle, at[0] + ds, at[1] + dp, above);
        map(billiard, motion, particle, at[0] - ds, at[1] - dp, below);
        for (int row = 0; row < 2; row++)
            matrix[2 * row + column] = (above[row] - below[row]) / (2 * step);
    }
}

/* Two steps tell where the map is smooth, and so where differences can judge it. */
START_TEST(the_tangent_map_is_the_derivative_of_the_collision_map)
{
    subject_t subject = _i / MOTION_COUNT;
    motion_t motion = _i % MOTION_COUNT;
    ps_billiard_t *billiard = subject_billiard(subject, motion);
    double perimeter = subject_perimeter(subject);
    uint64_t state = 2;
    int judged = 0;
    for (int trial = 0; trial < 40; trial++) {
        double at[2] = {perimeter * next_uniform(&state)}, particle[4], m[4], fine[4], coarse[4];
        at[1] = 1.8 * next_uniform(&state) - 0.9;
        assert_ok(ps_billiard_from_birkhoff(billiard, 1, at, 1, particle, NULL));
        assert_ok(ps_billiard_tangent_maps(billiard, 1, particle, m, NULL));
        if (motion != FALLING)
            assert_near(m[0] * m[3] - m[1] * m[2], 1, 1e-11 * (1 + fabs(m[0] * m[3])));
        differences(billiard, motion, particle, at, 1e-4, fine);
        differences(billiard, motion, particle, at, 2e-4, coarse);
        double size = 0, change = 0;
        for (int i = 0; i < 4; i++) {
            size = fmax(size, fabs(fine[i]));
            change = fmax(change, fabs(fine[i] - coarse[i]));
        }
        if (change > 1e-5 * size)
            continue;
        judged++;
        for (int i = 0; i < 4; i++)
            assert_near(m[i], fine[i], 2e-5 * size);
    }
    assert_that(judged >= 30, "only %d of 40 flights were smooth", judged);
    ps_billiard_destroy(billiard);
}
END_TEST

/* The distance in phase space between two orbits that start a small turn apart. */
START_TEST(the_stretch_is_the_growth_of_a_small_turn)
{
    const double turn = 1e-7, duration = 3, x = 0.7, y = 0.8, angle = 0.4;
    subject_t subject = _i / MOTION_COUNT;
    ps_shape_t *shape = subject_shape(subject);
    double bounds[4], pair[2][4], shrink = subject == CIRCLE || subject == MUSHROOM ? 0.5 : 1;
    assert_ok(ps_shape_get_bounds(shape, bounds));
    ps_shape_destroy(shape);
    double size = fmax(bounds[2] - bounds[0], bounds[3] - bounds[1]);

    ps_billiard_t *billiard = subject_billiard(subject, _i % MOTION_COUNT);
    for (int i = 0; i < 2; i++) {
        double start[4] = {shrink * x, shrink * y, cos(angle + (i - 0.5) * turn),
                           sin(angle + (i - 0.5) * turn)},
               frames[2][4];
        size_t count;
        assert_ok(ps_billiard_trace_frames(billiard, start, duration, 2, frames[0], &count));
        memcpy(pair[i], frames[1], sizeof pair[i]);
    }
    double apart = hypot(hypot(pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]) / size,
                         hypot(pair[1][2] - pair[0][2], pair[1][3] - pair[0][3]));

    const double start[4] = {shrink * x, shrink * y, cos(angle), sin(angle)};
    ps_survey_t *survey = survey_of_one(billiard, start, PS_SURVEY_TANGENTS);
    assert_ok(ps_survey_run(survey, duration, UINT64_MAX));
    assert_that(quantity_of(survey, PS_QUANTITY_COLLISIONS, 0) > 0, "it met no wall");
    assert_near(quantity_of(survey, PS_QUANTITY_STRETCH, 0), log(apart / turn), 1e-3);
    ps_survey_destroy(survey);
}
END_TEST

REGISTER_LOOPS(tangent_on_each_table, SUBJECT_COUNT *MOTION_COUNT,
               the_tangent_map_is_the_derivative_of_the_collision_map,
               the_stretch_is_the_growth_of_a_small_turn)
