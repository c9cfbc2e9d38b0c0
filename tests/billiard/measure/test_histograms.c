#include "billiard/measure/subjects.h"

/* One particle runs along y = 0.5 and one along x = -0.5, each seen at +-0.25 and +-0.75. */
START_TEST(positions_fall_into_their_cells_and_layers)
{
    ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
    assert_ok(ps_billiard_set_particles(square, 2, (double[]){0.25, 0.5, 1, 0, -0.5, 0.25, 0, 1}));
    ps_survey_t *survey = survey_of(square, 0);
    uint64_t counts[2][2][3] = {0};
    const uint64_t expected[2][2][3] = {{{0, 0, 0}, {20, 20, 20}}, {{0, 0, 0}, {0, 0, 0}}};
    assert_ok(ps_survey_count_positions(survey, 40, 0.5, (double[]){-0.499, -1, 1.001, 1}, 2, 2, 3,
                                        counts[0][0]));
    assert_same_bits(counts, expected, sizeof counts);

    const uint64_t more[2][2][3] = {{{0, 0, 0}, {40, 60, 40}}, {{40, 0, 0}, {40, 0, 0}}};
    assert_ok(ps_survey_count_positions(survey, 80, 0.5, (double[]){-1, -1, 1, 1}, 2, 2, 3,
                                        counts[0][0]));
    assert_same_bits(counts, more, sizeof counts);
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(an_absorbed_particle_is_counted_no_more)
{
    ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
    assert_ok(ps_billiard_set_wall_law(square, 3, PS_WALL_ABSORBING));
    ps_survey_t *survey = survey_of_one(square, (double[]){0.1, 0, 1, 0}, 0);
    uint64_t count = 0;
    assert_ok(
        ps_survey_count_positions(survey, 50, 0.25, (double[]){-2, -2, 2, 2}, 1, 1, 1, &count));
    ck_assert_uint_eq(count, 11);
    assert_near(quantity_of(survey, PS_QUANTITY_FATE, 0), PS_ABSORBED, 0);
    assert_near(quantity_of(survey, PS_QUANTITY_TIME, 0), 2.9, 1e-15);
    assert_near(quantity_of(survey, PS_QUANTITY_COLLISIONS, 0), 2, 0);
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(positions_in_a_lattice_are_folded_into_the_cell)
{
    ps_shape_t *shape = subject_shape(GAS);
    double bounds[4];
    assert_ok(ps_shape_get_bounds(shape, bounds));
    ps_billiard_t *gas = billiard_in(shape);
    assert_ok(ps_billiard_scatter(gas, 10, 1));
    ps_survey_t *survey = survey_of(gas, 0);
    uint64_t counts[3][3] = {0}, total = 0;
    assert_ok(ps_survey_count_positions(survey, 500, 1, bounds, 1, 3, 3, counts[0]));
    for (int i = 0; i < 9; i++)
        total += counts[i / 3][i % 3];
    ck_assert_uint_eq(total, 5000);
    ck_assert_uint_eq(counts[1][1], 0); /* it lies within the disc */
    ps_survey_destroy(survey);
}
END_TEST

/* The inscribed square has p = cos(pi / 4), at s = pi / 4, 3 pi / 4 and so on. */
START_TEST(collisions_fall_into_their_cells)
{
    const double start[4] = {0, sqrt(0.5), -1, 0};
    ps_survey_t *survey = survey_of_one(subject_billiard(CIRCLE, STRAIGHT), start, 0);
    uint64_t counts[3][4] = {0};
    const uint64_t expected[3][4] = {{0}, {0}, {10, 11, 10, 10}};
    assert_ok(ps_survey_count_collisions(survey, INFINITY, 41, 1, 3, 4, counts[0]));
    assert_same_bits(counts, expected, sizeof counts);
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(bad_histograms_are_refused)
{
    ps_survey_t *survey =
        survey_of_one(subject_billiard(CIRCLE, STRAIGHT), (double[]){0, 0, 1, 0}, 0);
    const double bounds[4] = {-1, -1, 1, 1};
    uint64_t count = 0;
    assert_fails(ps_survey_count_collisions(survey, 1, 1, 1, 0, 1, &count), PS_EINVAL, "rows");
    assert_status(ps_survey_count_collisions(survey, 1, 1, 1 << 30, 1 << 30, 16, &count),
                  PS_ELIMIT);
    assert_status(ps_survey_count_positions(survey, 1, 1e-30, bounds, 1, 1, 1, &count), PS_ELIMIT);
    assert_fails(ps_survey_count_positions(survey, 1, 0, bounds, 1, 1, 1, &count), PS_EINVAL,
                 "interval");
    assert_status(ps_survey_count_positions(survey, 1, 1, (double[]){1, 0, 0, 1}, 1, 1, 1, &count),
                  PS_EINVAL);
    assert_near(quantity_of(survey, PS_QUANTITY_TIME, 0), 0, 0);
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(many_samples_in_one_flight_can_be_stopped)
{
    ps_survey_t *survey =
        survey_of_one(subject_billiard(CIRCLE, STRAIGHT), (double[]){0, 0, 1, 0}, 0);
    const double bounds[4] = {-1, -1, 1, 1};
    uint64_t count = 0;
    assert_ok(ps_survey_set_progress(survey, always_stop, NULL));
    assert_status(ps_survey_count_positions(survey, 0.5, 0x1p-40, bounds, 1, 1, 1, &count),
                  PS_STOPPED);
    assert_near(quantity_of(survey, PS_QUANTITY_TIME, 0), 0x1p-40 * (double)count, 0);
    ps_survey_destroy(survey);
}
END_TEST

REGISTER_TESTS(histograms, positions_fall_into_their_cells_and_layers,
               an_absorbed_particle_is_counted_no_more,
               positions_in_a_lattice_are_folded_into_the_cell, collisions_fall_into_their_cells,
               bad_histograms_are_refused, many_samples_in_one_flight_can_be_stopped)
