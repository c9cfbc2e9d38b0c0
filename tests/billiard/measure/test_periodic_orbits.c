/* An orbit of two bounces, l apart on walls of curvatures K and K', has the trace
 * 4 (1 - K l) (1 - K' l) - 2. */
#include "billiard/measure/subjects.h"

typedef struct {
    double particles[8][4], length, duration, monodromy[4];
} found_t;

/* It destroys the billiard. */
static found_t find(ps_billiard_t *billiard, const double guess[4], size_t period)
{
    found_t found;
    assert_ok(ps_billiard_find_periodic_orbit(billiard, guess, period, found.particles[0],
                                              &found.length, &found.duration, found.monodromy));
    const double *first = found.particles[0], *m = found.monodromy;
    const row_t *last =
        &trace(billiard, first[0], first[1], first[2], first[3], period)->rows[period];
    expect_row(last, (row_t){found.duration, first[0], first[1], first[2], first[3]}, 1e-9);
    assert_near(m[0] * m[3] - m[1] * m[2], 1, 1e-8);
    ps_billiard_destroy(billiard);
    return found;
}

START_TEST(orbits_of_two_bounces_have_their_traces)
{
    const struct {
        subject_t subject;
        double guess[4], length, trace;
    } cases[] = {{STADIUM, {0, 0.01, 1, 0.004}, 8, 34},
                 {ELLIPSE, {0, 0.002, 1, -0.001}, 8, 194},
                 {CALLBACK_ELLIPSE, {0, 0.002, 1, -0.001}, 8, 194},
                 {ELLIPSE, {0.1, 0, 0.1, 1}, 4, -1},
                 {SINAI, {0.7, 0.02, 1, 0.03}, 1, 6},
                 {STADIUM, {0.2, 0, 0.01, 1}, 4, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        found_t found = find(subject_billiard(cases[i].subject, STRAIGHT), cases[i].guess, 2);
        assert_near(found.length, cases[i].length, 1e-11);
        assert_near(found.monodromy[0] + found.monodromy[3], cases[i].trace,
                    cases[i].subject == CALLBACK_ELLIPSE ? 1e-5 : 1e-10);
    }
}
END_TEST

/* The circle's is one of a family, and the stadium's diamond joins its four outermost points. */
START_TEST(longer_orbits_have_their_lengths)
{
    found_t found = find(subject_billiard(CIRCLE, STRAIGHT), (double[]){0, 0.51, 2, 0}, 3);
    assert_near(found.length, 3 * sqrt(3), 1e-12);
    assert_near(found.duration, 1.5 * sqrt(3), 1e-12);
    found = find(subject_billiard(STADIUM, STRAIGHT), (double[]){0, -1, 2, 1.01}, 4);
    assert_near(found.length, 4 * sqrt(5), 1e-12);
}
END_TEST

/* A ball that rises by h from the bottom of a bowl has the trace 2 - 8 K h. */
START_TEST(a_bouncing_ball_keeps_its_energy)
{
    ps_billiard_t *billiard = billiard_in(circle(1, 0, 0));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -2));
    found_t found = find(billiard, (double[]){0.02, -0.7, 0, 0}, 1);
    assert_near(found.length, 0.6, 1e-12);
    assert_near(found.duration, 2 * sqrt(0.3), 1e-12);
    assert_near(found.monodromy[0] + found.monodromy[3], 2 - 8 * 0.3, 1e-10);
}
END_TEST

/* Reflections in a rectangle turn a direction back only after an even number. */
START_TEST(a_guess_that_leads_nowhere_is_refused)
{
    ps_billiard_t *billiard = subject_billiard(SQUARE, STRAIGHT);
    const double guess[4] = {0.1, 0.2, 0.8, 0.6};
    found_t found;
    for (size_t period = 0; period <= 3; period += 3)
        assert_fails(ps_billiard_find_periodic_orbit(billiard, guess, period, found.particles[0],
                                                     &found.length, &found.duration,
                                                     found.monodromy),
                     period ? PS_ECONVERGE : PS_EINVAL, "period");
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(periodic_orbits, orbits_of_two_bounces_have_their_traces,
               longer_orbits_have_their_lengths, a_bouncing_ball_keeps_its_energy,
               a_guess_that_leads_nowhere_is_refused)
