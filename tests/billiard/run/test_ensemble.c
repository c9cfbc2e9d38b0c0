/* Many particles, and the promise of the same bits however they are run. */
#include "billiard/billiards.h"

#include <stdlib.h>

enum {
    SETUPS = 9,
    PARTICLES = 203
};

static ps_shape_t *shape_of_setup(int setup)
{
    switch (setup) {
    case 0:
        return stadium();
    case 1:
        return sinai();
    case 2:
        return rotated(difference(ellipse(2, 1), translated(ellipse(0.3, 0.7), 1.8, 0)), 0.4);
    case 3:
        return square_with_discs(200);
    case 4:
        return lorentz_gas(2.9);
    case 5:
        return cardioid();
    default:
        return rotated(mushroom(), 1);
    }
}

static ps_billiard_t *prepared(int setup, size_t count, uint64_t first_index)
{
    ps_billiard_t *billiard = billiard_in(shape_of_setup(setup));
    if (setup == 6) {
        assert_ok(ps_billiard_set_wall_law(billiard, 0, PS_WALL_DIFFUSE));
        assert_ok(ps_billiard_add_hole(billiard, PS_ALL_WALLS, 0, 1, 0.05));
    }
    assert_ok(ps_billiard_set_magnetic_field(billiard, setup == 7));
    assert_ok(ps_billiard_set_gravity(billiard, 0, setup == 8));
    assert_ok(ps_billiard_set_seed(billiard, 42, first_index));
    assert_ok(ps_billiard_scatter(billiard, count, 1));
    return billiard;
}

static ps_billiard_t *finished(int setup)
{
    ps_billiard_t *billiard = prepared(setup, PARTICLES, 0);
    assert_ok(ps_billiard_advance(billiard, 60));
    return billiard;
}

START_TEST(every_instruction_set_gives_the_same_bits)
{
    ps_billiard_t *best = finished(_i);
    for (int level = 0; level < INSTRUCTION_SETS; level++) {
        cap_instruction_set(level);
        ps_billiard_t *other = finished(_i);
        expect_same_ensembles(best, other);
        ps_billiard_destroy(other);
    }
    ps_billiard_destroy(best);
}
END_TEST

START_TEST(cutting_a_run_into_calls_changes_no_bit)
{
    ps_billiard_t *whole = finished(_i), *cut = prepared(_i, PARTICLES, 0);
    for (int step = 0; step <= 25; step++)
        assert_ok(ps_billiard_advance(cut, 60 * (step / 25.0) * (step / 25.0)));
    expect_same_ensembles(whole, cut);
    ps_billiard_destroy(whole);
    ps_billiard_destroy(cut);
}
END_TEST

START_TEST(a_particle_alone_gets_the_same_bits)
{
    ps_billiard_t *whole = finished(_i);
    double *all = particles_of(whole), frames[8];
    for (size_t index = 0; index < PARTICLES; index += 29) {
        ps_billiard_t *alone = prepared(_i, 1, index);
        double *start = particles_of(alone);
        size_t count;
        assert_ok(ps_billiard_trace_frames(alone, start, 60, 2, frames, &count));
        assert_ok(ps_billiard_advance(alone, 60));
        assert_ok(ps_billiard_get_particles(alone, 1, frames));
        assert_same_bits(frames, all + 4 * index, 4 * sizeof *all);
        if (_i != 4) /* an unwrapped start is rounded */
            assert_same_bits(frames + 4, frames, 4 * sizeof *all);
        ps_billiard_destroy(alone);
        free(start);
    }
    ps_billiard_destroy(whole);
    free(all);
}
END_TEST

START_TEST(a_trace_gets_the_same_bits)
{
    ps_billiard_t *billiard = prepared(_i, 1, 0);
    double *start = particles_of(billiard), end[4];
    const orbit_t *orbit = trace(billiard, start[0], start[1], start[2], start[3], 500);
    const row_t *last = &orbit->rows[orbit->count - 1];
    assert_ok(ps_billiard_set_particles(billiard, 1, start));
    assert_ok(ps_billiard_advance(billiard, last->t));
    assert_ok(ps_billiard_get_particles(billiard, 1, end));
    assert_same_bits(end, &last->x, sizeof end);
    ck_assert_uint_eq(counter(billiard, PS_BILLIARD_COLLISIONS), orbit->count - 1);
    ps_billiard_destroy(billiard);
    free(start);
}
END_TEST

REGISTER_LOOPS(same_bits, SETUPS, every_instruction_set_gives_the_same_bits,
               cutting_a_run_into_calls_changes_no_bit, a_particle_alone_gets_the_same_bits,
               a_trace_gets_the_same_bits)

START_TEST(every_thread_count_gives_the_same_bits)
{
    ps_billiard_t *single = finished(_i), *shared = prepared(_i, 1, 0);
    assert_ok(ps_billiard_set_threads(shared, 2 + (size_t)_i % 3));
    ck_assert_uint_eq(ps_billiard_threads(shared), 2 + _i % 3);
    assert_ok(ps_billiard_scatter(shared, PARTICLES, 1));
    assert_ok(ps_billiard_advance(shared, 60));
    expect_same_ensembles(single, shared);
    ps_billiard_destroy(single);
    ps_billiard_destroy(shared);
}
END_TEST

/* Reading in the middle must give the true state at the clock's time. */
START_TEST(a_stopped_run_resumes_with_the_same_bits)
{
    double end = 20000;
    ps_billiard_t *plain = prepared(_i, 40, 0), *stopped = prepared(_i, 40, 0);
    assert_ok(ps_billiard_set_threads(stopped, 2));
    assert_ok(ps_billiard_set_progress(stopped, always_stop, NULL));
    assert_status(ps_billiard_advance(stopped, end), PS_STOPPED);
    assert_ok(ps_billiard_set_progress(stopped, NULL, NULL));
    assert_ok(ps_billiard_advance(plain, ps_billiard_time(stopped)));
    expect_same_ensembles(plain, stopped);
    assert_ok(ps_billiard_set_progress(stopped, always_stop, NULL));
    while (ps_billiard_advance(stopped, end) == PS_STOPPED)
        continue;
    assert_ok(ps_billiard_advance(plain, end));
    expect_same_ensembles(plain, stopped);
    ps_billiard_destroy(plain);
    ps_billiard_destroy(stopped);
}
END_TEST

REGISTER_LOOPS(billiard_threads, SETUPS, every_thread_count_gives_the_same_bits,
               a_stopped_run_resumes_with_the_same_bits)

/* It would take 10^12 collisions to go round once. */
START_TEST(even_one_slow_orbit_can_be_stopped)
{
    ps_billiard_t *billiard = billiard_in(circle(1, 0, 0));
    double start[4] = {1, 0, -1e-12, 1}, frames[8];
    size_t count;
    assert_ok(ps_billiard_set_particles(billiard, 1, start));
    assert_ok(ps_billiard_set_progress(billiard, always_stop, NULL));
    assert_status(ps_billiard_advance(billiard, 6), PS_STOPPED);
    assert_status(ps_billiard_get_particles(billiard, 1, frames), PS_STOPPED);
    assert_status(ps_billiard_trace_frames(billiard, start, 6, 2, frames, &count), PS_STOPPED);
    ck_assert_uint_eq(count, 1);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_range_changes_nothing_else)
{
    ps_billiard_t *changed = finished(0), *plain = finished(0);
    double fresh[8] = {0, 0, 0, 1, 0.5, 0, 0, -1}, range[8];
    uint64_t before[2], after[2];
    assert_ok(ps_billiard_get_collisions(changed, 7, 2, before));
    assert_ok(ps_billiard_set_range(changed, 7, 2, fresh));
    assert_ok(ps_billiard_advance(changed, 61.5));
    assert_ok(ps_billiard_advance(plain, 61.5));
    assert_ok(ps_billiard_get_range(changed, 7, 2, range));
    assert_same_bits(range, ((double[]){0, 0.5, 0, -1, 0.5, -0.5, 0, 1}), sizeof range);
    assert_ok(ps_billiard_get_collisions(changed, 7, 2, after));
    ck_assert(after[0] == before[0] + 1 && after[1] == before[1] + 1);
    double *ours = particles_of(changed), *theirs = particles_of(plain);
    memcpy(theirs + 28, range, sizeof range);
    assert_same_bits(ours, theirs, 4 * sizeof *ours * PARTICLES);
    ps_billiard_destroy(changed);
    ps_billiard_destroy(plain);
    free(ours);
    free(theirs);
}
END_TEST

START_TEST(setting_the_state_and_clock_equals_a_fresh_handle)
{
    ps_billiard_t *used = finished(6), *fresh = finished(6);
    double *before = particles_of(used);
    assert_ok(ps_billiard_set_time(used, -5));
    double *after = particles_of(used);
    assert_same_bits(before, after, 4 * sizeof *before * PARTICLES);
    assert_ok(ps_billiard_set_time(used, 0));
    assert_ok(ps_billiard_scatter(used, PARTICLES, 1));
    assert_ok(ps_billiard_advance(used, 60));
    expect_same_ensembles(used, fresh);
    ps_billiard_destroy(used);
    ps_billiard_destroy(fresh);
    free(before);
    free(after);
}
END_TEST

/* The L's centroid is (5/6, 5/6), with a deviation of 0.56; <vx^2> is v^2 / 2, give or take 1.41.
 */
START_TEST(scattered_particles_are_uniform)
{
    const size_t count = 40000;
    ps_billiard_t *billiard = billiard_in(l_shape());
    assert_ok(ps_billiard_scatter(billiard, count, 2));
    double *particles = particles_of(billiard), sums[4] = {0};
    for (const double *row = particles; row < particles + 4 * count; row += 4) {
        assert_near(hypot(row[2], row[3]), 2, 1e-15);
        sums[0] += row[0];
        sums[1] += row[1];
        sums[2] += row[2] * row[2];
        sums[3] += row[3];
    }
    assert_near(sums[0] / count, 5.0 / 6, 4 * 0.56 / 200);
    assert_near(sums[1] / count, 5.0 / 6, 4 * 0.56 / 200);
    assert_near(sums[2] / count, 2, 4 * 1.41 / 200);
    assert_near(sums[3] / count, 0, 4 * 1.41 / 200);
    ps_billiard_destroy(billiard);
    free(particles);
}
END_TEST

REGISTER_TESTS(ensemble, even_one_slow_orbit_can_be_stopped, a_range_changes_nothing_else,
               setting_the_state_and_clock_equals_a_fresh_handle, scattered_particles_are_uniform)
