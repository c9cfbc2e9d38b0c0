/* The calls that may run in an audio callback.  The linker routes the library's allocation and
 * locking through the counters here. */
#include "membrane/drums.h"

#include <pthread.h>

static int calls;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define COUNT_CALLS(result, name, parameters, arguments) \
    result __real_##name parameters;                     \
    result __wrap_##name parameters;                     \
    result __wrap_##name parameters                      \
    {                                                    \
        calls++;                                         \
        return __real_##name arguments;                  \
    }

COUNT_CALLS(void *, malloc, (size_t size), (size))
COUNT_CALLS(void *, calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(void *, realloc, (void *block, size_t size), (block, size))
COUNT_CALLS(int, posix_memalign, (void **block, size_t unit, size_t size), (block, unit, size))
COUNT_CALLS(int, pthread_mutex_lock, (pthread_mutex_t * lock), (lock))
/* NOLINTEND(bugprone-reserved-identifier) */

static void play_block(ps_membrane_t *drum)
{
    float inputs[64] = {1}, outputs[64];
    uint64_t force = BUSY_FORCE, probe = BUSY_PROBE;
    assert_ok(ps_membrane_process_float(drum, 64, 1, &force, inputs, 1, &probe, outputs));
}

static void retune(ps_membrane_t *drum)
{
    size_t steps;
    assert_ok(ps_membrane_set_tension(drum, 3, 2));
    assert_ok(ps_membrane_set_density(drum, 2));
    assert_ok(ps_membrane_set_drag(drum, 1));
    assert_ok(ps_membrane_set_decay_times(drum, 1, 50, 10, 5));
    assert_ok(ps_membrane_set_viscosity(drum, 1e-3));
    assert_ok(ps_membrane_set_gravity(drum, 0));
    assert_ok(ps_membrane_set_damping(drum, PS_DAMPING_BACKWARD));
    assert_ok(ps_membrane_set_sample_rate(drum, 100, &steps));
    assert_ok(ps_membrane_set_time_step(drum, 0.02));
    assert_ok(ps_membrane_set_automatic_step(drum));
    assert_ok(ps_membrane_set_time(drum, 4));
    assert_ok(ps_membrane_set_constant(drum, BUSY_FLOOR, -1));
    assert_ok(ps_membrane_set_sinusoid(drum, BUSY_FORCE, 0, 1, 2, 3));
    assert_ok(ps_membrane_set_signal(drum, BUSY_ROD, wobble, NULL));
}

START_TEST(real_time_calls_never_allocate_or_lock)
{
    ps_membrane_t *drum = busier_drum(10, (ps_precision_t)_i, true);
    int before = calls;
    assert_ok(ps_membrane_move(drum, BUSY_ROD, 0, 0));
    assert_that(calls > before, "the counters do not see the library");

    float velocity;
    before = calls;
    play_block(drum);
    assert_ok(ps_membrane_strike(drum, 0, 0, 0.3, 1));
    assert_ok(ps_membrane_get_window_float(drum, PS_FIELD_VELOCITY, 5, 5, 1, 1, 1, 1, &velocity));
    assert_that(energy_of(drum) > 0 && height_at(drum, 0, 0) < 1, "the state is wrong");
    for (int k = 0; k < 40; k++) {
        assert_ok(ps_membrane_throw_mallet(drum, BUSY_MALLET, -0.025 * k, -0.013 * k, 0.1, -1));
        play_block(drum);
    }
    retune(drum);
    play_block(drum);
    assert_ok(ps_membrane_reset(drum));
    assert_ok(ps_membrane_advance(drum, 1));
    assert_that(calls == before, "there were %d calls", calls - before);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_LOOPS(real_time, 2, real_time_calls_never_allocate_or_lock)
