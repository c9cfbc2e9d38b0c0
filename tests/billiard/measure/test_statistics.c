/* Exact averages, and Lyapunov exponents from an independent simulation.  A result may be off by
 * four standard errors, which are themselves bounded so that the test can fail. */
#include "billiard/measure/subjects.h"

enum {
    COUNT = 1000
};

typedef struct {
    double value, error;
} estimate_t;

static void assert_agrees(estimate_t found, estimate_t expected, double precision)
{
    assert_that(found.error < precision * fabs(expected.value), "the error of %g is %g",
                found.value, found.error);
    assert_near(found.value, expected.value, 4 * hypot(found.error, expected.error));
}

static estimate_t ratio(const double *top, const double *bottom)
{
    double above = 0, below = 0, squares = 0;
    for (size_t i = 0; i < COUNT; i++) {
        above += top[i];
        below += bottom[i];
    }
    for (size_t i = 0; i < COUNT; i++)
        squares += pow(top[i] - above / below * bottom[i], 2);
    return (estimate_t){above / below, sqrt(squares) / below};
}

typedef double gains_t[PS_QUANTITY_STRETCH + 1][COUNT];

/* What each particle gains from collision `from` to collision `to`.  It destroys the billiard. */
static void find_gains(ps_billiard_t *billiard, uint64_t from, uint64_t to, gains_t gains)
{
    ps_survey_t *survey = survey_of(billiard, PS_SURVEY_TANGENTS);
    assert_ok(ps_survey_run(survey, INFINITY, from));
    for (int quantity = 0; quantity <= PS_QUANTITY_STRETCH; quantity++)
        assert_ok(ps_survey_get_quantity(survey, quantity, 0, COUNT, gains[quantity]));
    assert_ok(ps_survey_run(survey, INFINITY, to));
    for (size_t i = 0; i < COUNT; i++) {
        assert_near(quantity_of(survey, PS_QUANTITY_FATE, i), PS_FLYING, 0);
        for (int quantity = 0; quantity <= PS_QUANTITY_STRETCH; quantity++)
            gains[quantity][i] = quantity_of(survey, quantity, i) - gains[quantity][i];
    }
    ps_survey_destroy(survey);
}

static estimate_t per_collision(gains_t gains, ps_quantity_t quantity)
{
    return ratio(gains[quantity], gains[PS_QUANTITY_COLLISIONS]);
}

static const struct {
    subject_t subject;
    uint64_t collisions;
    double path;                        /* pi A / P */
    estimate_t per_collision, per_time; /* Lyapunov exponents, where they are known */
} tables[] = {
    {STADIUM, 2000, 2.1818118, {0.9375, 2e-4}, {0.4297, 1e-4}},
    {SINAI, 1000, 0.9064206, {0.7791, 1e-4}, {0.8595, 1e-4}},
    {CALLBACK_SINAI, 400, 0.9064206, {0.7791, 1e-4}, {0.8595, 1e-4}},
    {CARDIOID, 300, 1.8505508, {0.65285, 5e-5}, {0.35279, 3e-5}},
    {GAS, 500, 1 / 1.904816, {0, 0}, {2.1045, 1e-4}},
    {WIDE_GAS, 500, 1 / 1.389196, {0, 0}, {1.7596, 1e-4}},
    {LSHAPE, 100, 1.1780972, {0, 0}, {0, 0}},
    {MUSHROOM, 100, 1.1308955, {0, 0}, {0, 0}},
};

START_TEST(free_paths_and_lyapunov_exponents_are_right)
{
    static gains_t gains;
    subject_t subject = tables[_i].subject;
    ps_billiard_t *billiard = subject_billiard(subject, STRAIGHT);
    assert_ok(ps_billiard_scatter_on_boundary(billiard, COUNT, 1, 0, subject_perimeter(subject)));
    find_gains(billiard, 40, 40 + tables[_i].collisions, gains);

    estimate_t path = {tables[_i].path, 0};
    double precision = tables[_i].per_time.value ? 0.004 : 0.015;
    assert_agrees(per_collision(gains, PS_QUANTITY_DISTANCE), path, precision);
    if (tables[_i].per_collision.value)
        assert_agrees(per_collision(gains, PS_QUANTITY_STRETCH), tables[_i].per_collision,
                      precision);
    if (tables[_i].per_time.value)
        assert_agrees(ratio(gains[PS_QUANTITY_STRETCH], gains[PS_QUANTITY_TIME]),
                      tables[_i].per_time, precision);
}
END_TEST

REGISTER_LOOPS(slow_tables, COUNT_OF(tables), free_paths_and_lyapunov_exponents_are_right)

START_TEST(a_polygon_stretches_only_linearly)
{
    ps_billiard_t *billiard = subject_billiard(LSHAPE, STRAIGHT);
    ps_survey_t *survey =
        survey_of_one(billiard, (double[]){0.1, 0.2, cos(1), sin(1)}, PS_SURVEY_TANGENTS);
    assert_ok(ps_survey_run(survey, 1e4, UINT64_MAX));
    assert_near(quantity_of(survey, PS_QUANTITY_STRETCH, 0), log(hypot(1e4 / 2, 1)), 1e-9);
    ps_survey_destroy(survey);
}
END_TEST

/* p is uniform, and a wall is hit in proportion to its length. */
START_TEST(collisions_have_the_invariant_measure)
{
    enum {
        DEPTH = 1200
    };
    static double records[COUNT][DEPTH][3], squares[COUNT], arcs[COUNT], totals[COUNT];
    for (subject_t subject = STADIUM; subject <= SINAI; subject++) {
        ps_billiard_t *billiard = subject_billiard(subject, STRAIGHT);
        assert_ok(
            ps_billiard_scatter_on_boundary(billiard, COUNT, 1, 0, subject_perimeter(subject)));
        ps_survey_t *survey = survey_of(billiard, 0);
        size_t filled[COUNT] = {0};
        assert_status(ps_survey_list_collisions(survey, INFINITY, UINT64_MAX, COUNT, DEPTH,
                                                records[0][0], filled),
                      PS_FULL);
        for (size_t i = 0; i < COUNT; i++) {
            squares[i] = arcs[i] = 0;
            totals[i] = DEPTH;
            for (size_t j = 0; j < DEPTH; j++) {
                double s = records[i][j][1], p = records[i][j][2];
                squares[i] += p * p;
                arcs[i] += subject == SINAI ? s >= 8 : fmod(s, 2 + M_PI) >= 2;
            }
        }
        double share = subject == SINAI ? M_PI / (8 + M_PI) : M_PI / (2 + M_PI);
        assert_agrees(ratio(squares, totals), (estimate_t){1.0 / 3, 0}, 0.005);
        assert_agrees(ratio(arcs, totals), (estimate_t){share, 0}, 0.005);
        ps_survey_destroy(survey);
    }
}
END_TEST

/* It is pi (A - A0) / P, where A0 is the area of the centres of circles that touch no wall. */
START_TEST(the_mean_arc_in_a_magnetic_field_is_right)
{
    static gains_t gains;
    static const double radii[] = {2, 0.4}, arcs[] = {M_PI / 2, M_PI * (1 - 0.36) / 2};
    for (int i = 0; i < 2; i++) {
        ps_billiard_t *circle = subject_billiard(CIRCLE, STRAIGHT);
        assert_ok(ps_billiard_set_magnetic_field(circle, 1 / radii[i]));
        assert_ok(ps_billiard_scatter_on_boundary(circle, COUNT, 1, 0, 2 * M_PI));
        find_gains(circle, 0, 3, gains);
        assert_agrees(per_collision(gains, PS_QUANTITY_DISTANCE), (estimate_t){arcs[i], 0}, 0.02);
    }
}
END_TEST

/* Walls at 60 degrees to the vertical, unit gravity and unit energy. */
START_TEST(the_wedge_has_its_mean_time_and_exponent)
{
    static gains_t gains;
    ps_shape_t *shape;
    assert_ok(
        ps_shape_create_polygon(&shape, 3, (double[]){0, 0, 2 * sqrt(3), 2, -2 * sqrt(3), 2}));
    ps_billiard_t *wedge = billiard_in(shape);
    assert_ok(ps_billiard_set_gravity(wedge, 0, -1));
    assert_ok(ps_billiard_scatter_beam(wedge, COUNT, (double[]){0.1, 0.5, 1, 0}, 0, 2 * M_PI));
    find_gains(wedge, 100, 1100, gains);
    estimate_t time = {3 * M_PI * sin(M_PI / 3) / (4 * sqrt(2)), 0};
    assert_agrees(per_collision(gains, PS_QUANTITY_TIME), time, 0.002);
    assert_agrees(per_collision(gains, PS_QUANTITY_STRETCH), (estimate_t){0.613, 1e-3}, 0.002);
}
END_TEST

REGISTER_TESTS(slow_statistics, a_polygon_stretches_only_linearly,
               collisions_have_the_invariant_measure, the_mean_arc_in_a_magnetic_field_is_right,
               the_wedge_has_its_mean_time_and_exponent)
