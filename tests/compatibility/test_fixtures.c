/* Released checkpoints open with the state that their release read, and continue as theory or an
 * uninterrupted run says. */
#include "compatibility/setups_1_1.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static double values[MOST_VALUES], expected[MOST_VALUES];

static char *read_fixture(const char *name, const char *ending, size_t *size)
{
    char path[128];
    snprintf(path, sizeof path, "compatibility/fixtures/%s.%s", name, ending);
    return read_test_file(path, size);
}

static void assert_as_saved(const char *name, size_t count)
{
    size_t size;
    char *text = read_fixture(name, "txt", &size), *next = text;
    for (size_t i = 0; i < count; i++)
        assert_near(values[i], strtod(next, &next), 1e-15);
    assert_that(strcmp(next, "\n") == 0, "%s has more than %zu values", name, count);
    free(text);
}

static ps_billiard_t *open_billiard(const char *name, ps_billiard_t *billiard)
{
    size_t size;
    char *bytes = read_fixture(name, "ckpt", &size);
    assert_ok(ps_billiard_restore(billiard, size, bytes));
    assert_as_saved(name, read_billiard(billiard, values));
    free(bytes);
    return billiard;
}

static ps_membrane_t *open_membrane(const char *name, ps_membrane_t *membrane)
{
    size_t size;
    char *bytes = read_fixture(name, "ckpt", &size);
    assert_ok(ps_membrane_restore(membrane, size, bytes));
    assert_as_saved(name, read_membrane(membrane, values));
    free(bytes);
    return membrane;
}

static ps_ode_t *open_ode(const char *name, ps_ode_t *ode)
{
    size_t size;
    char *bytes = read_fixture(name, "ckpt", &size);
    assert_ok(ps_ode_restore(ode, size, bytes));
    assert_as_saved(name, read_ode(ode, values));
    free(bytes);
    return ode;
}

START_TEST(a_billiard_opens_and_keeps_its_particles)
{
    ps_billiard_t *billiard = open_billiard(billiard_names[_i], set_up_billiard(_i));
    uint64_t flying;
    assert_ok(ps_billiard_advance(billiard, 50));
    assert_ok(ps_billiard_get_counter(billiard, PS_BILLIARD_FLYING, &flying));
    ck_assert_uint_eq(flying, SAVED_PARTICLES);
    assert_ok(ps_billiard_get_particles(billiard, SAVED_PARTICLES, values));
    for (size_t i = 0; i < SAVED_PARTICLES; i++)
        assert_near(hypot(values[4 * i + 2], values[4 * i + 3]), 1, 1e-12);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_membrane_opens_and_keeps_its_energy)
{
    ps_membrane_t *membrane = open_membrane(membrane_names[_i], set_up_membrane(_i));
    double before, after;
    assert_ok(ps_membrane_get_energy(membrane, &before));
    assert_ok(ps_membrane_advance(membrane, 20));
    assert_ok(ps_membrane_get_energy(membrane, &after));
    assert_near(after / before, 1, 1e-11);
    ps_membrane_destroy(membrane);
}
END_TEST

START_TEST(an_ode_opens_and_follows_its_solution)
{
    ps_ode_t *ode = open_ode(ode_names[_i], set_up_ode(_i));
    assert_ok(ps_ode_advance(ode, 4));
    assert_ok(ps_ode_get_state(ode, 2, values));
    assert_near(values[0], cos(4), ode_error(_i));
    assert_near(values[1], -sin(4), ode_error(_i));
    ps_ode_destroy(ode);
}
END_TEST

static void assert_as_expected(size_t count, double tolerance)
{
    ck_assert_uint_gt(count, 0);
    for (size_t i = 0; i < count; i++)
        assert_near(values[i], expected[i], tolerance);
}

/* The tolerance allows for the last bits of fitted walls, which a few collisions magnify. */
START_TEST(a_billiard_continues_as_an_uninterrupted_run)
{
    const billiard_setup_t *setup = &billiards_1_1[_i];
    ps_billiard_t *restored = open_billiard(setup->name, setup->create()), *fresh = setup->create();
    assert_ok(ps_billiard_advance(restored, SAVE_TIME_1_1 + 2));
    assert_ok(ps_billiard_advance(fresh, SAVE_TIME_1_1 + 2));
    read_billiard(fresh, expected);
    assert_as_expected(read_billiard(restored, values), 1e-8);
    for (int counter = PS_BILLIARD_COLLISIONS; counter <= PS_BILLIARD_ESCAPED; counter++) {
        uint64_t found, wanted;
        assert_ok(ps_billiard_get_counter(restored, counter, &found));
        assert_ok(ps_billiard_get_counter(fresh, counter, &wanted));
        ck_assert_uint_eq(found, wanted);
    }
    ps_billiard_destroy(restored);
    ps_billiard_destroy(fresh);
}
END_TEST

START_TEST(a_membrane_continues_as_an_uninterrupted_run)
{
    const membrane_setup_t *setup = &membranes_1_1[_i];
    ps_membrane_t *restored = open_membrane(setup->name, setup->create()), *fresh = setup->create();
    assert_ok(setup->run_to_save(fresh));
    assert_ok(ps_membrane_advance(restored, SAVE_TIME_1_1 + 2));
    assert_ok(ps_membrane_advance(fresh, SAVE_TIME_1_1 + 2));
    read_membrane(fresh, expected);
    assert_as_expected(read_membrane(restored, values), 1e-10);
    ps_membrane_destroy(restored);
    ps_membrane_destroy(fresh);
}
END_TEST

START_TEST(an_ode_continues_to_its_exact_solution)
{
    const ode_setup_t *setup = &odes_1_1[_i];
    ps_ode_t *ode = open_ode(setup->name, setup->create());
    ck_assert_double_lt(ps_ode_time(ode), 3.5);
    assert_ok(ps_ode_advance(ode, 4));
    size_t size = ps_ode_size(ode);
    assert_ok(ps_ode_get_state(ode, MOST_VALUES, values));
    for (size_t i = 0; i < size; i++)
        expected[i] = setup->solution(4, i, size);
    assert_as_expected(size, setup->error);
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(saved_billiards, SAVED_BILLIARDS, a_billiard_opens_and_keeps_its_particles)
REGISTER_LOOPS(saved_membranes, SAVED_MEMBRANES, a_membrane_opens_and_keeps_its_energy)
REGISTER_LOOPS(saved_odes, SAVED_ODES, an_ode_opens_and_follows_its_solution)
REGISTER_LOOPS(billiards_of_1_1, BILLIARDS_1_1, a_billiard_continues_as_an_uninterrupted_run)
REGISTER_LOOPS(membranes_of_1_1, MEMBRANES_1_1, a_membrane_continues_as_an_uninterrupted_run)
REGISTER_LOOPS(odes_of_1_1, ODES_1_1, an_ode_continues_to_its_exact_solution)
