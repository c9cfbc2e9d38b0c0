/* Released checkpoints open with the state that their release read, and go on as theory says. */
#include "compatibility/setups.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static double values[MOST_VALUES];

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

START_TEST(a_billiard_opens_and_keeps_its_particles)
{
    size_t size;
    char *bytes = read_fixture(billiard_names[_i], "ckpt", &size);
    ps_billiard_t *billiard = set_up_billiard(_i);
    assert_ok(ps_billiard_restore(billiard, size, bytes));
    assert_as_saved(billiard_names[_i], read_billiard(billiard, values));

    uint64_t flying;
    assert_ok(ps_billiard_advance(billiard, 50));
    assert_ok(ps_billiard_get_counter(billiard, PS_BILLIARD_FLYING, &flying));
    ck_assert_uint_eq(flying, SAVED_PARTICLES);
    assert_ok(ps_billiard_get_particles(billiard, SAVED_PARTICLES, values));
    for (size_t i = 0; i < SAVED_PARTICLES; i++)
        assert_near(hypot(values[4 * i + 2], values[4 * i + 3]), 1, 1e-12);
    ps_billiard_destroy(billiard);
    free(bytes);
}
END_TEST

START_TEST(a_membrane_opens_and_keeps_its_energy)
{
    size_t size;
    char *bytes = read_fixture(membrane_names[_i], "ckpt", &size);
    ps_membrane_t *membrane = set_up_membrane(_i);
    assert_ok(ps_membrane_restore(membrane, size, bytes));
    assert_as_saved(membrane_names[_i], read_membrane(membrane, values));

    double before, after;
    assert_ok(ps_membrane_get_energy(membrane, &before));
    assert_ok(ps_membrane_advance(membrane, 20));
    assert_ok(ps_membrane_get_energy(membrane, &after));
    assert_near(after / before, 1, 1e-11);
    ps_membrane_destroy(membrane);
    free(bytes);
}
END_TEST

START_TEST(an_ode_opens_and_follows_its_solution)
{
    size_t size;
    char *bytes = read_fixture(ode_names[_i], "ckpt", &size);
    ps_ode_t *ode = set_up_ode(_i);
    assert_ok(ps_ode_restore(ode, size, bytes));
    assert_as_saved(ode_names[_i], read_ode(ode, values));

    assert_ok(ps_ode_advance(ode, 4));
    assert_ok(ps_ode_get_state(ode, 2, values));
    assert_near(values[0], cos(4), ode_error(_i));
    assert_near(values[1], -sin(4), ode_error(_i));
    ps_ode_destroy(ode);
    free(bytes);
}
END_TEST

REGISTER_LOOPS(saved_billiards, SAVED_BILLIARDS, a_billiard_opens_and_keeps_its_particles)
REGISTER_LOOPS(saved_membranes, SAVED_MEMBRANES, a_membrane_opens_and_keeps_its_energy)
REGISTER_LOOPS(saved_odes, SAVED_ODES, an_ode_opens_and_follows_its_solution)
