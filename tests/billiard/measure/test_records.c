#include "billiard/measure/subjects.h"

enum {
    DEPTH = 400
};

static double rows[DEPTH][4];

static size_t crossings(ps_billiard_t *billiard, const double start[4], const double line[4],
                        double duration)
{
    ps_survey_t *survey = survey_of_one(billiard, start, 0);
    size_t filled = 0;
    assert_ok(ps_survey_list_crossings(survey, duration, line, 1, DEPTH, rows[0], &filled));
    ps_survey_destroy(survey);
    return filled;
}

static void assert_row(size_t row, double time, double distance, double along, double across)
{
    for (int i = 0; i < 4; i++)
        assert_near(rows[row][i], ((double[]){time, distance, along, across})[i], 1e-12);
}

/* In the unit circle p is kept, and s steps by 2 acos(p) in a time of 2 sqrt(1 - p^2). */
START_TEST(a_circles_collisions_step_evenly)
{
    ps_survey_t *survey =
        survey_of_one(subject_billiard(CIRCLE, STRAIGHT), (double[]){1, 0, -0.8, 0.6}, 0);
    double listed[7][3];
    for (size_t total = 0, filled = 0; total < 21; total += filled, filled = 0) {
        assert_status(
            ps_survey_list_collisions(survey, INFINITY, UINT64_MAX, 1, 7, listed[0], &filled),
            PS_FULL);
        for (size_t i = 0; i < 7; i++) {
            double n = (double)(total + i + 1);
            assert_near(listed[i][0], 1.6 * n, 1e-13);
            assert_near(listed[i][1], fmod(2 * acos(0.6) * n, 2 * M_PI), 1e-13);
            assert_near(listed[i][2], 0.6, 1e-14);
        }
    }
    ps_survey_destroy(survey);
}
END_TEST

START_TEST(a_straight_orbit_crosses_in_both_directions)
{
    const double start[4] = {0, 0, 1, 0.25}, line[4] = {0.5, -1, 0, 7};
    ck_assert_uint_eq(crossings(subject_billiard(SQUARE, STRAIGHT), start, line, 5), 3);
    assert_row(0, 0.5, 1.125, 0.25, -1);
    assert_row(1, 1.5, 1.375, 0.25, 1);
    assert_row(2, 4.5, 1.875, -0.25, -1);
}
END_TEST

START_TEST(a_free_circle_crosses_twice_a_turn)
{
    ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
    assert_ok(ps_billiard_set_magnetic_field(square, -2)); /* clockwise about (0, 0) */
    const double start[4] = {0, 0.5, 1, 0}, line[4] = {0, 0.25, 1, 0};
    ck_assert_uint_eq(crossings(square, start, line, 100 * M_PI), 200);
    assert_row(198, 99 * M_PI + M_PI / 6, sqrt(3) / 4, 0.5, -sqrt(3) / 2);
    assert_row(199, 100 * M_PI - M_PI / 6, -sqrt(3) / 4, 0.5, sqrt(3) / 2);
}
END_TEST

START_TEST(a_parabola_crosses_on_its_way_up_and_down)
{
    ps_billiard_t *square = subject_billiard(SQUARE, STRAIGHT);
    assert_ok(ps_billiard_set_gravity(square, 0, -2));
    ck_assert_uint_eq(crossings(square, (double[]){0, -1, 0.1, 2}, (double[]){0, -0.25, 1, 0}, 3),
                      3);
    assert_row(0, 0.5, 0.05, 0.1, 1);
    assert_row(1, 1.5, 0.15, 0.1, -1);
    assert_row(2, 2.5, 0.25, 0.1, 1);
}
END_TEST

START_TEST(a_collision_on_the_line_crosses_once_or_not_at_all)
{
    /* The inscribed square meets this diagonal at two of its corners. */
    const double start[4] = {0, sqrt(0.5), -1, 0}, diagonal[4] = {0, 0, 1, 1};
    ck_assert_uint_eq(crossings(subject_billiard(CIRCLE, STRAIGHT), start, diagonal, 40 * sqrt(2)),
                      20);
    for (size_t i = 0; i < 20; i++)
        assert_near(rows[i][0], sqrt(2) * (1.5 + 2 * (double)i), 1e-12);

    ps_shape_t *square = subject_shape(SQUARE), *turned;
    assert_ok(ps_shape_create_rotated(&turned, square, 0.3, 0, 0));
    ps_shape_destroy(square);
    const double wall[4] = {cos(0.3), sin(0.3), -sin(0.3), cos(0.3)};
    ck_assert_uint_eq(crossings(billiard_in(turned), (double[]){0, 0, 1, 0.77}, wall, 300), 0);
}
END_TEST

START_TEST(starting_on_the_line_or_flying_along_it_is_no_crossing)
{
    const double axis[4] = {0, 0, 1, 0};
    ck_assert_uint_eq(crossings(subject_billiard(SQUARE, STRAIGHT), axis, axis, 100), 0);
    ck_assert_uint_eq(
        crossings(subject_billiard(SQUARE, STRAIGHT), (double[]){0, 0, 0, 1}, axis, 3), 1);
    assert_row(0, 2, 0, 0, -1);
}
END_TEST

START_TEST(bad_lists_are_refused)
{
    const double axis[4] = {0, 0, 1, 0};
    ps_survey_t *survey = survey_of_one(subject_billiard(CIRCLE, STRAIGHT), axis, 0);
    size_t filled[2] = {0}, over = 5;
    assert_fails(ps_survey_list_crossings(survey, 1, (double[4]){0}, 1, 4, rows[0], filled),
                 PS_EINVAL, "direction");
    assert_fails(ps_survey_list_crossings(survey, INFINITY, axis, 1, 4, rows[0], filled), PS_EINVAL,
                 "duration");
    assert_fails(ps_survey_list_collisions(survey, 1, 1, 2, 4, rows[0], filled), PS_EINVAL,
                 "count");
    assert_fails(ps_survey_list_collisions(survey, 1, 1, 1, 4, rows[0], &over), PS_EINVAL,
                 "filled");
    assert_status(ps_survey_list_collisions(survey, 1, 1, 1, SIZE_MAX, rows[0], filled), PS_ELIMIT);
    ps_survey_destroy(survey);
}
END_TEST

REGISTER_TESTS(lists, a_circles_collisions_step_evenly, a_straight_orbit_crosses_in_both_directions,
               a_free_circle_crosses_twice_a_turn, a_parabola_crosses_on_its_way_up_and_down,
               a_collision_on_the_line_crosses_once_or_not_at_all,
               starting_on_the_line_or_flying_along_it_is_no_crossing, bad_lists_are_refused)

static size_t crossings_one_by_one(ps_survey_t *survey, const double line[4], double (*listed)[4])
{
    size_t total = 0;
    for (int leg = 1; leg <= 100; leg++)
        for (ps_status_t status = PS_FULL; status == PS_FULL;) {
            size_t filled = 0;
            status = ps_survey_list_crossings(survey, leg, line, 1, 1, listed[total], &filled);
            assert_that(status >= 0 && total + 1 < DEPTH, "%s", ps_last_error());
            total += filled;
        }
    return total;
}

/* Frames of the same orbit change sides where the section says, and nowhere else. */
START_TEST(crossings_are_where_the_orbit_changes_sides)
{
    enum {
        FRAMES = 20001
    };
    static double frames[FRAMES][4], pieced[DEPTH][4];
    const double start[4] = {0.55, 0.6, 0.6, -0.8}, far[4] = {1.1, 0.6, 0.6, -0.8};
    const double line[4] = {0.6, 0.3, 0.28, 0.96}, interval = M_PI / 629; /* off any crossing */
    subject_t subject = _i / MOTION_COUNT;
    const double *from = subject == GAS ? far : start;
    ps_billiard_t *billiard = subject_billiard(subject, _i % MOTION_COUNT);
    size_t count, passed = 0;
    assert_ok(ps_billiard_trace_frames(billiard, from, interval, FRAMES, frames[0], &count));
    count = crossings(billiard, from, line, 100);

    bool left = 0.28 * (from[1] - 0.3) > 0.96 * (from[0] - 0.6);
    for (size_t i = 0; i < FRAMES; i++) {
        for (; passed < count && rows[passed][0] <= interval * (double)i; passed++) {
            left = !left;
            assert_that(left == (rows[passed][3] > 0), "crossing %zu goes the wrong way", passed);
        }
        assert_that(left == (0.28 * (frames[i][1] - 0.3) > 0.96 * (frames[i][0] - 0.6)),
                    "frame %zu is on the wrong side", i);
    }
    ps_survey_t *survey = survey_of_one(subject_billiard(subject, _i % MOTION_COUNT), from, 0);
    ck_assert_uint_eq(crossings_one_by_one(survey, line, pieced), count);
    assert_same_bits(rows, pieced, count * sizeof rows[0]);
    ps_survey_destroy(survey);
}
END_TEST

REGISTER_LOOPS(lists_on_each_table, SUBJECT_COUNT *MOTION_COUNT,
               crossings_are_where_the_orbit_changes_sides)

/* Arcs with and without a table, fitted pieces of low and of high degree, and segments. */
static ps_shape_t *portrait_table(int kind)
{
    const char *const formulas[] = {"1.5 - ((x-1)^2 + y^2) * ((x+1)^2 + y^2)",
                                    "min(1 - x^10 - y^10, 0.9 - x)"};
    if (kind == 0)
        return difference(difference(ellipse(3, 1), translated(ellipse(0.05, 0.6), 1, 0)),
                          circle(1, -3, 0));
    ps_shape_t *shape;
    assert_ok(ps_shape_create_formula(&shape, formulas[kind - 1], -2, -2, 2, 2));
    return shape;
}

/* A survey reads arc lengths from tables, and the conversion computes each one. */
START_TEST(a_portrait_has_the_places_and_normals_of_the_orbit)
{
    enum {
        ROWS = 300
    };
    static double records[ROWS][5], orbit[ROWS + 1][5], normals[ROWS + 1][2];
    ps_billiard_t *billiard = billiard_in(rotated(portrait_table(_i), 0.4));
    const double start[4] = {0, 0, 0.6, 0.8};
    size_t filled = 0, count;
    ps_survey_t *survey;
    assert_ok(ps_billiard_set_particles(billiard, 1, start));
    assert_ok(ps_survey_create(&survey, billiard, 0));
    assert_status(
        ps_survey_list_collisions_detailed(survey, INFINITY, ROWS, 1, ROWS, records[0], &filled),
        PS_FULL);
    assert_status(ps_billiard_trace_detailed(billiard, start, INFINITY, ROWS + 1, orbit[0], NULL,
                                             NULL, normals[0], &count),
                  PS_FULL);
    for (int i = 0; i < ROWS; i++) {
        double place[2];
        assert_ok(ps_billiard_to_birkhoff(billiard, 1, orbit[i + 1] + 1, place, NULL));
        assert_near(records[i][1], place[0], 2e-14);
        assert_near(records[i][2], place[1], 1e-11);
        assert_same_bits(records[i] + 3, normals[i + 1], sizeof normals[0]);
    }
    ps_survey_destroy(survey);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(portraits, 3, a_portrait_has_the_places_and_normals_of_the_orbit)

START_TEST(the_joints_of_a_stadium_are_listed)
{
    ps_billiard_t *billiard = billiard_in(stadium());
    double lengths[4];
    size_t count;
    assert_fails(ps_billiard_get_joints(billiard, 3, lengths, &count), PS_EINVAL, "lengths");
    assert_ok(ps_billiard_get_joints(billiard, 4, lengths, &count));
    ck_assert_uint_eq(count, 4);
    for (int i = 0; i < 4; i++)
        assert_near(lengths[i], ((double[]){0, 2, 2 + M_PI, 4 + M_PI})[i], 1e-14);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(portrait_details, the_joints_of_a_stadium_are_listed)
