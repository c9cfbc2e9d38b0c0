/* Periodic tables. */
#include "billiard/billiards.h"

#include <stdlib.h>

static ps_billiard_t *square_gas(double radius)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_lorentz_gas(&shape, radius, 1, 0, 5, 1));
    return billiard_in(shape);
}

static void apply_force(ps_billiard_t *billiard, int kind)
{
    assert_ok(ps_billiard_set_magnetic_field(billiard, kind == 1 ? 0.4 : 0));
    assert_ok(ps_billiard_set_gravity(billiard, kind == 2 ? 0.1 : 0, kind == 2 ? -0.2 : 0));
}

/* A box with the same discs, away from (0, 0), goes through none of the lattice's code. */
START_TEST(a_lattice_acts_like_the_same_discs_in_a_box)
{
    double discs[31 * 31][3];
    for (int i = 0; i < 31 * 31; i++)
        memcpy(discs[i], (double[]){i % 31 + 5, floor(i / 31.0) - 45, 0.2}, sizeof discs[i]);
    ps_shape_t *box = rectangle(4.5, -45.5, 35.5, -14.5), *shape;
    assert_ok(ps_shape_create_with_discs(&shape, box, COUNT_OF(discs), discs[0]));
    ps_billiard_t *finite = billiard_in(shape), *gas = square_gas(0.2);
    apply_force(finite, _i);
    apply_force(gas, _i);
    for (int k = 0; k < 100; k++) {
        const orbit_t *orbit = trace(finite, 20.4, -29.7, cos(k), sin(k), 2);
        row_t expected = orbit->rows[2];
        if (orbit->walls[1] > 3 && orbit->walls[2] > 3)
            expect_row(&trace(gas, 20.4, -29.7, cos(k), sin(k), 2)->rows[2], expected, 1e-9);
    }
    ps_billiard_destroy(finite);
    ps_billiard_destroy(gas);
    ps_shape_destroy(box);
}
END_TEST

REGISTER_LOOPS(lattice_forces, 3, a_lattice_acts_like_the_same_discs_in_a_box)

START_TEST(a_corridor_is_endless)
{
    ps_billiard_t *billiard = square_gas(0.25);
    ck_assert_uint_eq(trace(billiard, 0, 0.5, 1, 0, 1)->count, 1);
    ck_assert_uint_eq(trace(billiard, 0, 0.5, -1, 1, 1)->count, 1);
    double particle[4] = {0, 0.5, 1, 0};
    assert_ok(ps_billiard_set_particles(billiard, 1, particle));
    assert_ok(ps_billiard_set_gravity(billiard, 2, 0));
    assert_ok(ps_billiard_advance(billiard, 1e4));
    assert_ok(ps_billiard_get_particles(billiard, 1, particle));
    assert_same_bits(particle, ((double[]){1e8 + 1e4, 0.5, 2e4 + 1, 0}), sizeof particle);
    ps_billiard_destroy(billiard);
}
END_TEST

/* The line y = 1/2 + s x reaches the tops of the discs, y = 3/4, at x = 1 / 4 s. */
START_TEST(a_slight_slant_ends_a_flight_down_a_corridor)
{
    ps_billiard_t *billiard = square_gas(0.25);
    const orbit_t *orbit = trace(billiard, 0, 0.5, 1, 0.25 / (1e7 - 0.5), 1);
    ck_assert_uint_eq(orbit->count, 2);
    assert_near(orbit->rows[1].x, 1e7, 1e-3);
    assert_near(orbit->rows[1].y, 0.75, 1e-7);
    ps_billiard_destroy(billiard);
}
END_TEST

/* It drifts the 1/4 to the discs in the time 2.5e4, and has then fallen past 3.125e8 of them. */
START_TEST(a_long_fall_down_a_corridor_ends_too)
{
    ps_billiard_t *billiard = square_gas(0.25);
    assert_ok(ps_billiard_set_gravity(billiard, 0, -1));
    const orbit_t *orbit = trace(billiard, 0.5, 0.5, 1e-5, 0, 1);
    ck_assert_uint_eq(orbit->count, 2);
    assert_near(orbit->rows[1].y, -3.125e8, 1);
    ck_assert_uint_eq(trace(billiard, 0.5, 0.5, 0, 0, 1)->count, 1);
    ps_billiard_destroy(billiard);
}
END_TEST

/* Checked against every column of the lattice in turn. */
START_TEST(a_sparse_gas_misses_no_disc)
{
    const double radius = 1e-4;
    ps_billiard_t *billiard = square_gas(radius);
    uint64_t seed = 3;
    for (int trial = 0; trial < 50; trial++) {
        double slope = next_uniform(&seed), height = next_uniform(&seed), column = 1;
        while (fabs(remainder(height + slope * (column - 0.5), 1)) > radius * hypot(1, slope))
            column++;
        assert_near(trace(billiard, 0.5, height, 1, slope, 1)->rows[1].x, column, radius);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_far_start_on_a_disc_is_accepted)
{
    ps_billiard_t *billiard = square_gas(0.25);
    for (int k = 0; k < 50; k++) {
        double x = 1e6 + cos(k) / 4, y = sin(k) / 4 - 1e6;
        const orbit_t *orbit = trace(billiard, x, y, -cos(k), -sin(k), 1);
        expect_row(&orbit->rows[1], (row_t){0, x, y, cos(k), sin(k)}, 1e-8);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(lattice, a_corridor_is_endless, a_slight_slant_ends_a_flight_down_a_corridor,
               a_long_fall_down_a_corridor_ends_too, a_sparse_gas_misses_no_disc,
               a_far_start_on_a_disc_is_accepted)
