#include "billiard/billiards.h"

#include <stdlib.h>

static ps_billiard_t *prepared(int setup)
{
    ps_billiard_t *billiard = billiard_in(setup == 0   ? sinai()
                                          : setup == 1 ? lorentz_gas(2.5)
                                                       : cardioid());
    assert_ok(ps_billiard_set_wall_law(billiard, 0, PS_WALL_DIFFUSE));
    assert_ok(ps_billiard_add_hole(billiard, PS_ALL_WALLS, 0, 1, 0.1));
    assert_ok(ps_billiard_set_magnetic_field(billiard, setup == 1));
    return billiard;
}

static char *saved(const ps_billiard_t *billiard, size_t *size)
{
    assert_ok(ps_billiard_save(billiard, 0, NULL, size));
    char *buffer = malloc(*size);
    assert_ok(ps_billiard_save(billiard, *size, buffer, size));
    return buffer;
}

START_TEST(a_restored_run_continues_with_the_same_bits)
{
    ps_billiard_t *original = prepared(_i), *copy = prepared(_i);
    assert_ok(ps_billiard_set_seed(original, 9, 100));
    assert_ok(ps_billiard_scatter(original, 100, 1));
    assert_ok(ps_billiard_advance(original, 20));
    size_t size;
    char *buffer = saved(original, &size);
    assert_ok(ps_billiard_restore(copy, size, buffer));
    uint64_t seed, first_index;
    assert_ok(ps_billiard_get_seed(copy, &seed, &first_index));
    ck_assert(ps_billiard_time(copy) == 20 && seed == 9 && first_index == 100);
    assert_ok(ps_billiard_advance(original, 50));
    assert_ok(ps_billiard_advance(copy, 50));
    expect_same_ensembles(original, copy);
    ck_assert_uint_gt(counter(copy, PS_BILLIARD_ABSORBED), 0);
    ps_billiard_destroy(original);
    ps_billiard_destroy(copy);
    free(buffer);
}
END_TEST

REGISTER_LOOPS(billiard_restore, 3, a_restored_run_continues_with_the_same_bits)

static void expect_mismatch(ps_billiard_t *other, size_t size, const char *buffer,
                            const char *words)
{
    assert_ok(ps_billiard_scatter(other, 3, 1));
    assert_fails(ps_billiard_restore(other, size, buffer), PS_ECHECKPOINT, words);
    ck_assert(ps_billiard_particle_count(other) == 3 && ps_billiard_time(other) == 0);
    ps_billiard_destroy(other);
}

START_TEST(another_setup_is_refused)
{
    ps_billiard_t *original = billiard_in(sinai()), *other;
    assert_ok(ps_billiard_advance(original, 1));
    size_t size;
    char *buffer = saved(original, &size);
    expect_mismatch(billiard_in(stadium()), size, buffer, "number of walls");
    expect_mismatch(billiard_in(difference(rectangle(-1, -1, 1, 1), circle(0.5, 1e-6, 0))), size,
                    buffer, "another table");
    assert_ok(ps_billiard_set_gravity(other = billiard_in(sinai()), 0, -1));
    expect_mismatch(other, size, buffer, "gravity_y");
    assert_ok(ps_billiard_set_wall_law(other = billiard_in(sinai()), 2, PS_WALL_DIFFUSE));
    expect_mismatch(other, size, buffer, "wall laws");
    assert_ok(ps_billiard_add_hole(other = billiard_in(sinai()), 0, 0, -1, 0.1));
    expect_mismatch(other, size, buffer, "holes");
    expect_mismatch(billiard_in(sinai()), size - 1, buffer, "truncated");
    ps_billiard_destroy(original);
    free(buffer);
}
END_TEST

/* In the unit square with wall 3 absorbing, particles started as (0.5, 0.25, 0, 1) and (0.5, 0.5,
 * 1, 0), and were saved at time 2. */
START_TEST(a_version_1_checkpoint_continues)
{
    size_t size;
    char *buffer = read_test_file("billiard/fixtures/square.ckpt", &size);
    ps_billiard_t *billiard = billiard_in(rectangle(0, 0, 1, 1));
    assert_ok(ps_billiard_set_wall_law(billiard, 3, PS_WALL_ABSORBING));
    assert_ok(ps_billiard_restore(billiard, size, buffer));
    assert_ok(ps_billiard_advance(billiard, 5));
    double *particles = particles_of(billiard);
    assert_same_bits(particles, ((double[]){0.5, 0.75, 0, -1, 0, 0.5, -1, 0}),
                     8 * sizeof *particles);
    ck_assert(counter(billiard, PS_BILLIARD_COLLISIONS) == 7 &&
              counter(billiard, PS_BILLIARD_ABSORBED) == 1);
    ps_billiard_destroy(billiard);
    free(particles);
    free(buffer);
}
END_TEST

REGISTER_TESTS(billiard_checkpoint, another_setup_is_refused, a_version_1_checkpoint_continues)
