#include "billiard/measure/subjects.h"

enum {
    COUNT = 20000
};

static double particles[COUNT][4];

/* Kolmogorov's statistic on 100 cells, which exceeds 2 with a probability below 0.001. */
static void assert_uniform(const double *values, size_t stride, double low, double high)
{
    double cells[100] = {0}, below = 0;
    for (size_t i = 0; i < COUNT; i++) {
        double share = (values[i * stride] - low) / (high - low);
        assert_that(share > 0 && share < 1, "%g is out of range", values[i * stride]);
        cells[(int)(100 * share)]++;
    }
    for (int i = 0; i < 100; i++) {
        below += cells[i];
        assert_near(below / COUNT, (i + 1) / 100.0, 2 / sqrt(COUNT));
    }
}

START_TEST(boundary_starts_are_uniform_in_s_and_p)
{
    static double coordinates[COUNT][2];
    ps_billiard_t *billiard = subject_billiard(ELLIPSE, STRAIGHT);
    double perimeter = subject_perimeter(ELLIPSE), product = 0;
    assert_ok(ps_billiard_scatter_on_boundary(billiard, COUNT, 2, -1, 4));
    assert_ok(ps_billiard_get_particles(billiard, COUNT, particles[0]));
    assert_ok(ps_billiard_to_birkhoff(billiard, COUNT, particles[0], coordinates[0], NULL));
    for (size_t i = 0; i < COUNT; i++) {
        const double *row = particles[i];
        assert_near(hypot(row[2], row[3]), 2, 1e-14);
        assert_that(row[0] * row[2] / 4 + row[1] * row[3] < 0, "particle %zu points out", i);
        coordinates[i][0] = remainder(coordinates[i][0], perimeter);
        product += (coordinates[i][0] - 1) / 2 * coordinates[i][1];
    }
    assert_uniform(&coordinates[0][0], 2, -1, 3);
    assert_uniform(&coordinates[0][1], 2, -1, 1);
    assert_near(product / COUNT, 0, 4 / (3 * sqrt(COUNT)));
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_beam_is_uniform_across_and_in_angle)
{
    ps_billiard_t *billiard = subject_billiard(STADIUM, STRAIGHT);
    assert_ok(ps_billiard_scatter_beam(billiard, COUNT, (double[]){1, 0, 3, 4}, 0.5, 1));
    assert_ok(ps_billiard_get_particles(billiard, COUNT, particles[0]));
    for (size_t i = 0; i < COUNT; i++) {
        double *row = particles[i];
        assert_near(0.6 * (row[0] - 1) + 0.8 * row[1], 0, 1e-15);
        assert_near(hypot(row[2], row[3]), 5, 1e-14);
        row[0] = 0.6 * row[1] - 0.8 * (row[0] - 1);
        row[1] = atan2(row[3], row[2]) - atan2(4, 3);
    }
    assert_uniform(&particles[0][0], 4, -0.25, 0.25);
    assert_uniform(&particles[0][1], 4, -0.5, 0.5);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_refused_start_keeps_the_ensemble)
{
    const double axis[4] = {0, 0.9, 1, 0};
    ps_billiard_t *billiard = subject_billiard(STADIUM, STRAIGHT);
    assert_ok(ps_billiard_scatter_beam(billiard, 3, axis, 0, 0));
    assert_fails(ps_billiard_scatter_beam(billiard, 100, axis, 1, 0), PS_EINVAL, "outside");
    assert_fails(ps_billiard_scatter_beam(billiard, 100, axis, 0, 7), PS_EINVAL, "spread");
    assert_fails(ps_billiard_scatter_beam(billiard, 100, axis, -1, 0), PS_EINVAL, "width");
    assert_fails(ps_billiard_scatter_on_boundary(billiard, 9, 1, 0, 11), PS_EINVAL, "perimeter");
    assert_fails(ps_billiard_scatter_on_boundary(billiard, 9, 0, 0, 1), PS_EINVAL, "speed");
    assert_status(ps_billiard_scatter_on_boundary(billiard, SIZE_MAX, 1, 0, 1), PS_ELIMIT);
    assert_ok(ps_billiard_get_particles(billiard, 3, particles[0]));
    assert_same_bits(particles[2], axis, sizeof axis);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(starts, boundary_starts_are_uniform_in_s_and_p,
               a_beam_is_uniform_across_and_in_angle, a_refused_start_keeps_the_ensemble)

static void scatter(ps_billiard_t *billiard, bool beam, size_t count)
{
    if (beam)
        assert_ok(ps_billiard_scatter_beam(billiard, count, (double[]){0, 0, 1, 1}, 0.5, 2 * M_PI));
    else
        assert_ok(ps_billiard_scatter_on_boundary(billiard, count, 1, 0, 10));
}

START_TEST(a_part_of_an_ensemble_starts_with_the_same_bits)
{
    static double part[COUNT / 2][4];
    ps_billiard_t *billiard = subject_billiard(STADIUM, STRAIGHT);
    assert_ok(ps_billiard_set_seed(billiard, 7, 0));
    scatter(billiard, _i, COUNT);
    assert_ok(ps_billiard_get_particles(billiard, COUNT, particles[0]));
    assert_ok(ps_billiard_set_threads(billiard, 3));
    assert_ok(ps_billiard_set_seed(billiard, 7, COUNT / 2));
    scatter(billiard, _i, COUNT / 2);
    assert_ok(ps_billiard_get_particles(billiard, COUNT / 2, part[0]));
    assert_same_bits(particles[COUNT / 2], part, sizeof part);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(starts_threads, 2, a_part_of_an_ensemble_starts_with_the_same_bits)
