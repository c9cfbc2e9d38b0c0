#include "billiard/measure/subjects.h"

START_TEST(a_diameter_is_counted_exactly)
{
    ps_survey_t *survey =
        survey_of_one(subject_billiard(CIRCLE, STRAIGHT), (double[]){0, 0, 2, 0}, 0);
    assert_ok(ps_survey_run(survey, 10.25, UINT64_MAX));
    assert_near(quantity_of(survey, PS_QUANTITY_TIME, 0), 10.25, 0);
    assert_near(quantity_of(survey, PS_QUANTITY_COLLISIONS, 0), 10, 0);
    assert_near(quantity_of(survey, PS_QUANTITY_DISTANCE, 0), 20.5, 1e-13);
    assert_near(quantity_of(survey, PS_QUANTITY_SQUARE_DISPLACEMENT, 0), 0.25, 1e-13);

    assert_ok(ps_survey_run(survey, 5, UINT64_MAX));
    assert_ok(ps_survey_run(survey, 20, 3));
    assert_near(quantity_of(survey, PS_QUANTITY_TIME, 0), 10.25, 0);
    assert_ok(ps_survey_run(survey, 100, 15));
    assert_near(quantity_of(survey, PS_QUANTITY_TIME, 0), 14.5, 1e-13);
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(corners_are_counted_and_stretch_nothing)
{
    ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
    ps_survey_t *survey = survey_of_one(square, (double[]){0, 0, 1, 1}, PS_SURVEY_TANGENTS);
    assert_ok(ps_survey_run(survey, 20, UINT64_MAX));
    assert_near(quantity_of(survey, PS_QUANTITY_CORNERS, 0), 10, 0);
    double offset = sqrt(2) * 20 / 2; /* of a free ray, in units of the table's size */
    assert_near(quantity_of(survey, PS_QUANTITY_STRETCH, 0), log(hypot(offset, 1)), 1e-13);
    ps_survey_destroy(survey);
}
END_TEST

/* From its apex, a parabola of speed u has the length (u^2 / 2 g) (w sqrt(1 + w^2) + asinh w),
 * where w = g t / u. */
START_TEST(the_distance_follows_a_parabola)
{
    static const double pulls[] = {1, 1e-3, 1e-12}, speeds[] = {0.5, 1e-30};
    for (size_t i = 0; i < COUNT_OF(pulls) * COUNT_OF(speeds); i++) {
        double g = pulls[i / 2], u = speeds[i % 2], w = g / u;
        ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
        assert_ok(ps_billiard_set_gravity(square, 0, -g));
        ps_survey_t *survey = survey_of_one(square, (double[]){-0.5, 0, u, g}, 0);
        assert_ok(ps_survey_run(survey, 2, UINT64_MAX));
        double length = u * u / g * (w * hypot(1, w) + asinh(w));
        assert_near(quantity_of(survey, PS_QUANTITY_DISTANCE, 0), length, 1e-13 * length);
        ps_survey_destroy(survey);
    }
}
END_TEST

START_TEST(a_free_orbit_flies_for_a_duration_but_waits_for_collisions)
{
    ps_billiard_t *circle = subject_billiard(CIRCLE, STRAIGHT);
    assert_ok(ps_billiard_set_magnetic_field(circle, 4));
    ps_survey_t *survey = survey_of_one(circle, (double[]){0, 0, 1, 0}, 0);
    assert_ok(ps_survey_run(survey, INFINITY, 10));
    assert_near(quantity_of(survey, PS_QUANTITY_FREE, 0), 1, 0);
    assert_near(quantity_of(survey, PS_QUANTITY_TIME, 0), 0, 0);
    assert_ok(ps_survey_run(survey, 100.25 * M_PI, UINT64_MAX));
    assert_near(quantity_of(survey, PS_QUANTITY_SQUARE_DISPLACEMENT, 0), 0.25, 1e-13);
    ps_survey_destroy(survey);
}
END_TEST

static int fail_once(uint64_t particle, int64_t wall, size_t count, const double *impact,
                     double *velocity, void *user)
{
    (void)particle, (void)wall, (void)count, (void)impact;
    velocity[0] = -velocity[0];
    return --*(int *)user == 0 ? -1 : 0;
}

START_TEST(a_failed_callback_loses_nothing)
{
    int countdown = 5;
    ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
    assert_ok(ps_billiard_set_reflection(square, PS_ALL_WALLS, fail_once, &countdown));
    ps_survey_t *survey = survey_of_one(square, (double[]){0, 0.5, 1, 0}, 0);
    const double bounds[4] = {-1, -1, 1, 1};
    uint64_t samples = 0;
    assert_status(ps_survey_count_positions(survey, 20, 0.25, bounds, 1, 1, 1, &samples),
                  PS_ECALLBACK);
    assert_ok(ps_survey_count_positions(survey, 20, 0.25, bounds, 1, 1, 1, &samples));
    ck_assert_uint_eq(samples, 80);
    assert_near(quantity_of(survey, PS_QUANTITY_COLLISIONS, 0), 10, 0);
    assert_near(quantity_of(survey, PS_QUANTITY_DISTANCE, 0), 20, 0);
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(bad_limits_and_requests_are_refused)
{
    ps_billiard_t *circle = subject_billiard(CIRCLE, STRAIGHT);
    ps_survey_t *survey;
    assert_fails(ps_survey_create(&survey, circle, 2), PS_EINVAL, "options");
    survey = survey_of_one(circle, (double[]){0, 0, 1, 0}, 0);
    double value;
    assert_fails(ps_survey_run(survey, INFINITY, UINT64_MAX), PS_EINVAL, "limit");
    assert_fails(ps_survey_run(survey, -1, 5), PS_EINVAL, "duration");
    assert_fails(ps_survey_run(survey, NAN, 5), PS_EINVAL, "duration");
    assert_status(ps_survey_run(survey, 1e308, UINT64_MAX), PS_ELIMIT);
    assert_fails(ps_survey_get_quantity(survey, PS_QUANTITY_STRETCH, 0, 1, &value), PS_EINVAL,
                 "PS_SURVEY_TANGENTS");
    assert_fails(ps_survey_get_quantity(survey, 99, 0, 1, &value), PS_EINVAL, "99");
    assert_status(ps_survey_get_quantity(survey, PS_QUANTITY_TIME, SIZE_MAX, 2, &value), PS_EINVAL);
    ps_survey_destroy(survey);
}
END_TEST

REGISTER_TESTS(survey, a_diameter_is_counted_exactly, corners_are_counted_and_stretch_nothing,
               the_distance_follows_a_parabola,
               a_free_orbit_flies_for_a_duration_but_waits_for_collisions,
               a_failed_callback_loses_nothing, bad_limits_and_requests_are_refused)

enum {
    COUNT = 50
};

/* Over many collisions of a chaotic table, only the same bits can agree. */
START_TEST(a_survey_follows_the_orbits_that_the_ensemble_will)
{
    ps_billiard_t *billiard = subject_billiard(_i / MOTION_COUNT, _i % MOTION_COUNT);
    assert_ok(ps_billiard_set_wall_law(billiard, 0, _i % 2 ? PS_WALL_DIFFUSE : PS_WALL_MIRROR));
    assert_ok(ps_billiard_set_seed(billiard, 3, 100));
    assert_ok(ps_billiard_scatter(billiard, COUNT, 1));
    assert_ok(ps_billiard_advance(billiard, 8));
    double before[COUNT][4], after[COUNT][4];
    uint64_t earlier[COUNT], later[COUNT];
    assert_ok(ps_billiard_get_particles(billiard, COUNT, before[0]));
    assert_ok(ps_billiard_get_collisions(billiard, 0, COUNT, earlier));

    ps_survey_t *survey;
    assert_ok(ps_survey_create(&survey, billiard, 0));
    assert_ok(ps_survey_run(survey, 100, UINT64_MAX));
    assert_ok(ps_billiard_advance(billiard, 108));
    assert_ok(ps_billiard_get_particles(billiard, COUNT, after[0]));
    assert_ok(ps_billiard_get_collisions(billiard, 0, COUNT, later));
    for (size_t i = 0; i < COUNT; i++) {
        double distance = hypot(after[i][0] - before[i][0], after[i][1] - before[i][1]);
        assert_near(quantity_of(survey, PS_QUANTITY_COLLISIONS, i), later[i] - earlier[i], 0);
        assert_near(sqrt(quantity_of(survey, PS_QUANTITY_SQUARE_DISPLACEMENT, i)), distance, 1e-11);
    }
    ps_survey_destroy(survey);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(survey_on_each_table, SUBJECT_COUNT *MOTION_COUNT,
               a_survey_follows_the_orbits_that_the_ensemble_will)

typedef struct {
    uint64_t positions[3][8][8], collisions[3][8][8];
    double quantities[PS_QUANTITY_FREE + 1][COUNT];
} findings_t;

/* Returns how often the work was stopped. */
static int find(motion_t motion, double scale, size_t threads, bool interrupted,
                findings_t *findings)
{
    ps_billiard_t *billiard = subject_billiard(CALLBACK_SINAI, motion);
    assert_ok(ps_billiard_add_hole(billiard, 0, 0.3, -1, 0.2 / scale));
    assert_ok(ps_billiard_scatter(billiard, COUNT, 1));
    ps_survey_t *survey = survey_of(billiard, PS_SURVEY_TANGENTS);
    assert_ok(ps_survey_set_threads(survey, threads));
    ck_assert_uint_eq(ps_survey_threads(survey), threads);
    assert_ok(ps_survey_set_progress(survey, interrupted ? always_stop : NULL, NULL));

    const double bounds[4] = {-1, -1, 1, 1};
    int stops = 0;
    for (int leg = interrupted ? 1 : 7; leg <= 7; leg++)
        while (ps_survey_count_positions(survey, scale * leg, 0.3, bounds, 3, 8, 8,
                                         findings->positions[0][0]) == PS_STOPPED)
            stops++;
    while (ps_survey_count_collisions(survey, 40 * scale, (uint64_t)(15 * scale), 3, 8, 8,
                                      findings->collisions[0][0]) == PS_STOPPED)
        stops++;
    for (int quantity = 0; quantity <= PS_QUANTITY_FREE; quantity++)
        assert_ok(
            ps_survey_get_quantity(survey, quantity, 0, COUNT, findings->quantities[quantity]));
    ps_survey_destroy(survey);
    return stops;
}

START_TEST(threads_stops_and_cuts_change_no_bit)
{
    findings_t plain = {0}, threaded = {0}, stopped;
    double scale = 5;
    for (int stops = 0; stops <= 2;) { /* which come by the clock */
        scale *= 2;
        stopped = (findings_t){0};
        stops = find(_i, scale, 1, true, &stopped);
    }
    find(_i, scale, 1, false, &plain);
    find(_i, scale, 3, false, &threaded);
    assert_that(plain.positions[2][1][1] > 0 && plain.collisions[2][4][4] > 0, "nothing was seen");
    assert_same_bits(&plain, &threaded, sizeof plain);
    assert_same_bits(&plain, &stopped, sizeof plain);
}
END_TEST

REGISTER_LOOPS(survey_threads, MOTION_COUNT, threads_stops_and_cuts_change_no_bit)
