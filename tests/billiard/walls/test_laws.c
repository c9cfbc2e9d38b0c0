/* Walls that are not mirrors. */
#include "billiard/billiards.h"

#include <stdlib.h>

START_TEST(an_absorbing_wall_stops_a_particle)
{
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 1, 1));
    assert_ok(ps_billiard_set_wall_law(billiard, 3, PS_WALL_ABSORBING));
    const orbit_t *orbit = trace(billiard, 0.5, 0.5, 1, 0, 9);
    ck_assert(orbit->count == 3 && orbit->flags[2] == PS_COLLISION_ABSORBED);
    double particles[8] = {0.5, 0.5, 1, 0, 0.5, 0.5, 0, 1}, times[2];
    assert_ok(ps_billiard_set_particles(billiard, 2, particles));
    assert_ok(ps_billiard_advance(billiard, 10));
    uint8_t fates[2];
    int64_t walls[2];
    assert_ok(ps_billiard_get_fates(billiard, 0, 2, fates, times, walls));
    ck_assert(fates[0] == PS_ABSORBED && times[0] == 1.5 && walls[0] == 3);
    ck_assert(fates[1] == PS_FLYING && times[1] == INFINITY && walls[1] == PS_NO_WALL);
    assert_ok(ps_billiard_get_particles(billiard, 2, particles));
    assert_same_bits(particles, ((double[]){0, 0.5, -1, 0, 0.5, 0.5, 0, 1}), sizeof particles);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_hole_covers_part_of_one_wall)
{
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 1, 1));
    assert_ok(ps_billiard_add_hole(billiard, 0, 0.1, 0, 0.6));
    ck_assert_int_eq(trace(billiard, 0.39, 0.5, 0, -1, 1)->flags[1], PS_COLLISION_ABSORBED);
    ck_assert_int_eq(trace(billiard, 0.41, 0.5, 0, -1, 1)->flags[1], 0);
    ck_assert_int_eq(trace(billiard, 0.5, 0.1, -1, 0, 1)->flags[1], 0);
    assert_ok(ps_billiard_add_hole(billiard, PS_ALL_WALLS, 0.1, 0, 0.6));
    ck_assert_int_eq(trace(billiard, 0.5, 0.1, -1, 0, 1)->flags[1], PS_COLLISION_ABSORBED);
    assert_fails(ps_billiard_add_hole(billiard, 2, 0.1, 0, 0.6), PS_EINVAL, "does not reach");
    assert_ok(ps_billiard_clear_holes(billiard));
    ck_assert_int_eq(trace(billiard, 0.39, 0.5, 0, -1, 1)->flags[1], 0);
    ps_billiard_destroy(billiard);
}
END_TEST

/* Keeps half of the normal speed, and checks what it is given. */
static int lose_half(uint64_t particle, int64_t wall, size_t count, const double *impact,
                     double *velocity, void *user)
{
    (void)user;
    assert_that(particle >= 7 && wall == 0 && count > PS_IMPACT_RANDOM_3, "wrong arguments");
    assert_that(impact[PS_IMPACT_Y] == 0 && impact[PS_IMPACT_NORMAL_Y] == 1, "wrong impact");
    assert_that(impact[PS_IMPACT_RANDOM_0] != impact[PS_IMPACT_RANDOM_3], "the draws repeat");
    velocity[1] *= -0.5;
    return 0;
}

/* The flights last 1, then 1, 1/2, 1/4 and so on. */
START_TEST(an_inelastic_ball_comes_to_rest_in_finite_time)
{
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 9, 9));
    assert_ok(ps_billiard_set_seed(billiard, 1, 7));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -1));
    assert_ok(ps_billiard_set_reflection(billiard, 0, lose_half, NULL));
    assert_ok(ps_billiard_set_particles(billiard, 2, (double[]){1, 0.5, 1, 0, 1, 8, 1, 0}));
    assert_ok(ps_billiard_advance(billiard, 5));
    uint8_t fates[2];
    double times[2], frames[8];
    assert_ok(ps_billiard_get_fates(billiard, 0, 2, fates, times, NULL));
    ck_assert(fates[0] == PS_STUCK && fates[1] == PS_FLYING);
    assert_near(times[0], 3, 1e-13);
    size_t count;
    ps_fate_t fate;
    assert_ok(ps_billiard_trace_frames(billiard, (double[]){1, 0.5, 1, 0}, 5, 2, frames, &count));
    assert_ok(ps_billiard_get_orbit_fate(billiard, &fate, &times[1]));
    ck_assert(fate == PS_STUCK && times[1] == times[0] && fabs(frames[4] - 4) < 1e-13);
    ps_billiard_destroy(billiard);
}
END_TEST

static int obey(uint64_t particle, int64_t wall, size_t count, const double *impact,
                double *velocity, void *user)
{
    (void)particle, (void)wall, (void)count, (void)impact;
    const double *orders = user;
    velocity[0] = orders[1];
    return (int)orders[0];
}

START_TEST(a_reflection_callback_can_absorb_or_fail)
{
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 1, 1));
    double orders[2] = {-1, -1}, particle[4] = {0.5, 0.5, 1, 0};
    assert_ok(ps_billiard_set_reflection(billiard, 1, obey, orders));
    assert_ok(ps_billiard_set_particles(billiard, 1, particle));
    assert_fails(ps_billiard_advance(billiard, 1), PS_ECALLBACK, "returned -1");
    memcpy(orders, (double[]){0, NAN}, sizeof orders);
    assert_fails(ps_billiard_advance(billiard, 1), PS_ECALLBACK, "NaN");
    orders[1] = 1;
    assert_fails(ps_billiard_get_particles(billiard, 1, particle), PS_ECALLBACK, "into the wall");
    orders[1] = -0.5;
    assert_ok(ps_billiard_get_particles(billiard, 1, particle));
    ck_assert(particle[0] == 0.75 && counter(billiard, PS_BILLIARD_COLLISIONS) == 1);
    orders[0] = 1;
    assert_ok(ps_billiard_advance(billiard, 9));
    ck_assert_uint_eq(counter(billiard, PS_BILLIARD_ABSORBED), 1);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(laws, an_absorbing_wall_stops_a_particle, a_hole_covers_part_of_one_wall,
               an_inelastic_ball_comes_to_rest_in_finite_time,
               a_reflection_callback_can_absorb_or_fail)

/* By the cosine law the sine p is uniform: <p> = 0 and <p^2> = 1/3, with deviations 0.58 and 0.30.
 */
START_TEST(a_diffuse_wall_follows_the_cosine_law)
{
    enum {
        ROWS = 200000
    };
    ps_billiard_t *billiard = billiard_in(circle(1, 0, 0));
    assert_ok(ps_billiard_set_wall_law(billiard, PS_ALL_WALLS, PS_WALL_DIFFUSE));
    row_t *rows = malloc(ROWS * sizeof *rows);
    size_t count;
    assert_status(ps_billiard_trace(billiard, (double[]){0, 0, 2, 0}, INFINITY, ROWS, &rows->t,
                                    NULL, NULL, &count),
                  PS_FULL);
    double sum = 0, squares = 0;
    for (size_t i = 1; i < ROWS; i++) {
        double sine = (rows[i].x * rows[i].vy - rows[i].y * rows[i].vx) / 2;
        sum += sine;
        squares += sine * sine;
    }
    assert_near(sum / ROWS, 0, 4 * 0.58 / sqrt(ROWS));
    assert_near(squares / ROWS, 1.0 / 3, 4 * 0.30 / sqrt(ROWS));
    assert_near(hypot(rows[ROWS - 1].vx, rows[ROWS - 1].vy), 2, 1e-10);
    ps_billiard_destroy(billiard);
    free(rows);
}
END_TEST

/* An independent simulation gave a survival of 0.377(1) at the time pi A / h. */
START_TEST(particles_escape_through_a_hole_at_the_known_rate)
{
    ps_billiard_t *billiard = billiard_in(sinai());
    assert_ok(ps_billiard_add_hole(billiard, 0, 0.3, -1, 0.1));
    assert_ok(ps_billiard_scatter(billiard, 50000, 1));
    assert_ok(ps_billiard_advance(billiard, 100.99));
    assert_near(counter(billiard, PS_BILLIARD_FLYING) / 50000.0, 0.377, 0.009);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(slow_laws, a_diffuse_wall_follows_the_cosine_law,
               particles_escape_through_a_hole_at_the_known_rate)

/* Dropped from a height of 1/2, a ball's bounces last 2 e^n, and end at (1 + e) / (1 - e). */
START_TEST(a_ball_with_restitution_comes_to_rest)
{
    ps_billiard_t *billiard = billiard_in(rectangle(-1, 0, 9, 1));
    assert_fails(ps_billiard_set_restitution(billiard, 0, 1.1), PS_EINVAL, "restitution");
    assert_ok(ps_billiard_set_restitution(billiard, 0, 0.75));
    assert_ok(ps_billiard_set_gravity(billiard, 0, -1));
    const orbit_t *orbit = trace(billiard, 0, 0.5, 0.5, 0, 2000);
    expect_row(&orbit->rows[1], (row_t){1, 0.5, 0, 0.5, 0.75}, 1e-15);
    expect_row(&orbit->rows[3], (row_t){3.625, 1.8125, 0, 0.5, 0.421875}, 1e-14);
    ck_assert_int_eq(orbit->flags[orbit->count - 1], PS_COLLISION_STUCK);
    expect_row(&orbit->rows[orbit->count - 1], (row_t){7, 3.5, 0, 0.5, 0}, 1e-10);
    ps_billiard_destroy(billiard);
}
END_TEST

/* Rays from the centre of a circle, against a loop over all holes.  The last is wide. */
START_TEST(each_of_many_holes_absorbs_what_hits_it)
{
    enum {
        HOLES = 1500,
        RAYS = 2000
    };
    static double holes[HOLES][3];
    static uint8_t fates[RAYS];
    uint64_t seed = 3;
    ps_billiard_t *billiard = billiard_in(circle(1, 0, 0));
    for (int i = 0; i < HOLES; i++) {
        double angle = 2 * M_PI * next_uniform(&seed);
        double width = i == HOLES - 1 ? 0.7 : 0.02 * pow(next_uniform(&seed), 8) + 1e-9;
        memcpy(holes[i], (double[]){cos(angle), sin(angle), width}, sizeof holes[i]);
        assert_ok(ps_billiard_add_hole(billiard, 0, holes[i][0], holes[i][1], width));
    }
    assert_ok(ps_billiard_scatter_beam(billiard, RAYS, (double[]){0, 0, 1, 0}, 0, 2 * M_PI));
    double *rows = particles_of(billiard);
    assert_ok(ps_billiard_advance(billiard, 2));
    assert_ok(ps_billiard_get_fates(billiard, 0, RAYS, fates, NULL, NULL));
    for (int i = 0; i < RAYS; i++) {
        bool inside = false;
        for (int j = 0; j < HOLES; j++) {
            double x = rows[4 * i + 2] - holes[j][0], y = rows[4 * i + 3] - holes[j][1];
            inside |= 4 * (x * x + y * y) < holes[j][2] * holes[j][2];
        }
        assert_that(fates[i] == (inside ? PS_ABSORBED : PS_FLYING), "ray %d", i);
    }
    free(rows);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(restitution_and_holes, a_ball_with_restitution_comes_to_rest,
               each_of_many_holes_absorbs_what_hits_it)
