#include "ode/systems.h"

#include <stdlib.h>

enum {
    ROOM = 1 << 15
};

static unsigned char saved[ROOM], other[ROOM];

static size_t save(const ps_ode_t *ode, unsigned char *buffer)
{
    size_t size;
    assert_ok(ps_ode_save(ode, ROOM, buffer, &size));
    return size;
}

static const struct {
    const char *problem;
    double tolerance, step;
    ps_ode_method_t method;
    bool with_jacobian, sparse;
} runs[] = {
    {"vdpol", 1e-4, 0, PS_ODE_AUTOMATIC, true, false},
    {"vdpol", 1e-9, 0, PS_ODE_AUTOMATIC, false, false},
    {"hires", 1e-8, 0, PS_ODE_RADAU, false, true},
    {"pollu", 1e-5, 0, PS_ODE_RODAS5P, true, true},
    {"rober_dae", 1e-7, 0, PS_ODE_AUTOMATIC, false, true},
    {"rober_dae", 1e-5, 0, PS_ODE_BDF, true, false},
    {"hires", 1e-4, 0, PS_ODE_BDF, false, true},
    {"decay", 1e-4, 0, PS_ODE_RKC, false, false},
    {"arenstorf", 1e-7, 0, PS_ODE_DOP853, false, false},
    {"decay", 1e-6, 1e-4, PS_ODE_RK4, false, false},
    {"prothero", 1e-6, 0.3, PS_ODE_RADAU9, true, false},
    {"rober_dae", 1e-6, 1, PS_ODE_IMPLICIT_EULER, true, false},
};

static ps_ode_t *start_run(int index)
{
    ps_ode_t *ode = start_problem(problem_named(runs[index].problem), runs[index].tolerance,
                                  runs[index].with_jacobian);
    assert_ok(ps_ode_set_method(ode, runs[index].method));
    assert_ok(ps_ode_set_fixed_step(ode, runs[index].step));
    assert_ok(ps_ode_add_event(ode, height, NULL, PS_ODE_EITHER, 2));
    if (runs[index].sparse && ps_has_feature("klu"))
        assert_ok(ps_ode_set_linear_solver(ode, PS_ODE_SOLVER_SPARSE));
    return ode;
}

/* The cuts fall after every other attempt, rejected ones included. */
START_TEST(a_restored_run_continues_with_the_same_bits)
{
    double end = problem_named(runs[_i].problem)->ends[0];
    ps_ode_t *whole = start_run(_i), *cut = start_run(_i);
    while (ps_ode_advance(whole, end) == PS_EVENT)
        continue;
    ps_status_t status;
    do {
        size_t size = save(cut, saved);
        ps_ode_destroy(cut);
        cut = start_run(_i);
        assert_ok(ps_ode_restore(cut, size, saved));
        assert_that(save(cut, other) == size && memcmp(saved, other, size) == 0,
                    "saving again differs");
        assert_ok(ps_ode_set_step_limit(cut, 2));
        status = ps_ode_advance(cut, end);
    } while (status == PS_ESTEPLIMIT || status == PS_EVENT);
    assert_ok(status);
    assert_same_state(whole, cut);
    ck_assert_uint_eq(counter_of(whole, PS_ODE_EVENTS), counter_of(cut, PS_ODE_EVENTS));
    ps_ode_destroy(whole);
    ps_ode_destroy(cut);
}
END_TEST

/* The CRC-32 of zlib, bit by bit. */
static void seal(unsigned char *bytes, size_t size)
{
    uint32_t sum = UINT32_MAX;
    for (size_t k = 0; k + 4 < size; k++) {
        sum ^= bytes[k];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    }
    for (size_t k = 0; k < 4; k++)
        bytes[size - 4 + k] = (unsigned char)(~sum >> 8 * k);
}

START_TEST(a_forged_checkpoint_is_refused_or_harmless)
{
    uint64_t seed = (uint64_t)_i;
    double end = problem_named(runs[_i].problem)->ends[0];
    ps_ode_t *ode = start_run(_i);
    assert_that(ps_ode_advance(ode, 0.6 * end) >= 0, "%s", ps_last_error());
    assert_ok(ps_ode_set_step_limit(ode, 10));
    size_t size = save(ode, saved);
    for (int trial = 0; trial < 300; trial++) {
        assert_ok(ps_ode_restore(ode, size, saved));
        memcpy(other, saved, size);
        other[(size_t)(next_uniform(&seed) * (size - 4))] ^= 1 + (int)(255 * next_uniform(&seed));
        seal(other, size);
        ps_status_t status = ps_ode_restore(ode, size, other);
        if (status != PS_OK) {
            assert_status(status, PS_ECHECKPOINT);
            assert_that(save(ode, other) == size && memcmp(saved, other, size) == 0, "it changed");
        }
        ps_ode_advance(ode, end);
        assert_that(isfinite(component_of(ode, 0)), "the state is lost");
    }
    ps_ode_destroy(ode);
}
END_TEST

static ps_ode_t *start_fixture(void)
{
    ps_ode_t *ode = start_system(2, rotation, NULL, (double[]){0, 1}, 1e-10);
    assert_ok(ps_ode_set_method(ode, PS_ODE_RADAU));
    assert_ok(ps_ode_add_event(ode, height, NULL, PS_ODE_EITHER, 2));
    return ode;
}

/* It was saved at t = 4, after one zero.  Renaming its history makes it an unknown section. */
START_TEST(version_one_continues_with_or_without_its_history)
{
    size_t size, count;
    double times[2];
    char *bytes = read_test_file("ode/fixtures/version1.ckpt", &size);
    for (int pass = 0; pass < 2; pass++) {
        ps_ode_t *ode = start_fixture();
        assert_ok(ps_ode_restore(ode, size, bytes));
        assert_near(ps_ode_time(ode), 4, 0);
        assert_status(ps_ode_advance(ode, 9), PS_EVENT);
        assert_near(component_of(ode, 1), 1, 1e-8);
        assert_ok(ps_ode_take_events(ode, 2, NULL, times, NULL, &count));
        assert_near(times[0], M_PI, 1e-8);
        assert_near(times[1], 2 * M_PI, 1e-8);
        ps_ode_destroy(ode);
        char *tag = memmem(bytes, size, "hist", 4);
        assert_that((tag != NULL) == (pass == 0), "the history is not where it should be");
        if (tag)
            tag[0] = 'm';
        seal((unsigned char *)bytes, size);
    }
    free(bytes);
}
END_TEST

START_TEST(another_set_up_is_refused_by_name)
{
    ps_ode_t *ode = start_fixture();
    size_t size = save(ode, saved);
    assert_fails(ps_ode_restore(ode, size - 1, saved), PS_ECHECKPOINT, "truncated");
    assert_ok(ps_ode_set_diagonal_mass(ode, 2, (double[]){1, 2}));
    assert_fails(ps_ode_restore(ode, size, saved), PS_ECHECKPOINT, "mass matrix");
    assert_ok(ps_ode_set_tolerances(ode, 1e-10, 1e-11));
    assert_fails(ps_ode_restore(ode, size, saved), PS_ECHECKPOINT, "tolerances");
    assert_ok(ps_ode_clear_events(ode));
    assert_fails(ps_ode_restore(ode, size, saved), PS_ECHECKPOINT, "number of events");
    assert_ok(ps_ode_set_method(ode, PS_ODE_TSIT5));
    assert_fails(ps_ode_restore(ode, size, saved), PS_ECHECKPOINT, "method");
    ps_ode_destroy(ode);
    ode = start_system(1, growth, NULL, (double[]){1}, 1e-10);
    assert_fails(ps_ode_restore(ode, size, saved), PS_ECHECKPOINT, "size is 2");
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(restore, COUNT_OF(runs), a_restored_run_continues_with_the_same_bits,
               a_forged_checkpoint_is_refused_or_harmless)
REGISTER_TESTS(checkpoint, version_one_continues_with_or_without_its_history,
               another_set_up_is_refused_by_name)
