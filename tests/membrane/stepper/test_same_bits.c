/* The wavefront, the threads and the instruction sets must not show in the results. */
#include "membrane/drums.h"

#include <float.h>

/* Plain leapfrog with the exported matrices, on vectors of the free nodes. */
static void step_plainly(const ps_membrane_t *drum, double *heights, int steps)
{
    size_t nodes = free_nodes(drum);
    double *masses = masses_of(drum), *forces = calloc(nodes, sizeof *forces);
    double *changes = calloc(nodes, sizeof *changes), step = ps_membrane_time_step(drum);
    for (int n = 0; n < steps; n++) {
        apply_stiffness(drum, heights, forces);
        for (size_t i = 0; i < nodes; i++) {
            changes[i] -= step * step * forces[i] / masses[i] / (n == 0 ? 2 : 1);
            heights[i] += changes[i];
        }
    }
    free(masses);
    free(forces);
    free(changes);
}

static double *packed_heights(const ps_membrane_t *drum)
{
    double *heights = field_of(drum, PS_FIELD_HEIGHT);
    int64_t *numbers = node_map_of(drum);
    for (size_t i = 0; i < grid_size(drum); i++) {
        if (numbers[i] >= 0)
            heights[numbers[i]] = heights[i];
        else
            assert_near(heights[i], 0, 0);
    }
    free(numbers);
    return heights;
}

static double blotches(double x, double y, void *phases)
{
    const double *phase = phases;
    return 0.9 + sin(x / 7 + 6 * phase[0]) * cos(y / 3 + 6 * phase[1]) + sin(x * y / 90) / 2;
}

START_TEST(the_kernel_agrees_with_plain_steps_on_random_shapes)
{
    uint64_t seed = (uint64_t)_i;
    double phases[2] = {next_uniform(&seed), next_uniform(&seed)};
    double width = 4 + 70 * next_uniform(&seed), height = 4 + 40 * next_uniform(&seed);
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, blotches, phases, 0, 0, width, height));
    cap_instruction_set(_i % INSTRUCTION_SETS);
    ps_membrane_t *drum = drum_of(shape, 1, (ps_precision_t)(_i % 2));
    assert_ok(ps_membrane_set_tension(drum, 1, 0.1 + 3 * next_uniform(&seed)));
    randomize_heights(drum, seed);
    double *expected = packed_heights(drum);
    step_plainly(drum, expected, 17 + _i);
    assert_ok(ps_membrane_step(drum, 17 + _i));
    double *found = packed_heights(drum);
    assert_near(largest_difference(free_nodes(drum), found, expected), 0, _i % 2 ? 3e-5 : 1e-13);
    free(found);
    free(expected);
    ps_membrane_destroy(drum);
}
END_TEST

/* Bit 0 of the variant chooses the precision, bit 1 a varying medium, and bit 2 the busier drum. */
static ps_membrane_t *variant_drum(int cells, int variant)
{
    return (variant & 4 ? busier_drum : busy_drum)(cells, (ps_precision_t)(variant % 2),
                                                   variant & 2);
}

START_TEST(cutting_a_run_does_not_change_the_bits)
{
    ps_membrane_t *whole = variant_drum(24, _i), *cut = variant_drum(24, _i);
    double expected[120], found[120];
    uint64_t probe = BUSY_PROBE;
    assert_ok(ps_membrane_process(whole, 120, 0, NULL, NULL, 1, &probe, expected));
    for (size_t length = 1, done = 0; done < 120; done += length++) {
        assert_ok(ps_membrane_process(cut, length, 0, NULL, NULL, 1, &probe, found + done));
        free(field_of(cut, PS_FIELD_VELOCITY));
        energy_of(cut);
        assert_ok(ps_membrane_set_gravity(cut, 2));
    }
    assert_same_bits(found, expected, sizeof found);
    assert_same_state(whole, cut);
    for (uint64_t contact = 1; contact <= 5; contact++)
        ck_assert_double_ne(property_of(whole, contact, PS_PROPERTY_IMPULSE), 0);
    ps_membrane_destroy(whole);
    ps_membrane_destroy(cut);
}
END_TEST

START_TEST(the_instruction_set_does_not_change_the_bits)
{
    ps_membrane_t *drums[INSTRUCTION_SETS];
    double omega[INSTRUCTION_SETS][3];
    for (int level = 0; level < INSTRUCTION_SETS; level++) {
        cap_instruction_set(level);
        drums[level] = variant_drum(18, _i);
        assert_ok(ps_membrane_pluck(drums[level], 0, 0, 0.1, 0.02));
        assert_ok(ps_membrane_step(drums[level], 150));
        assert_ok(ps_membrane_get_modes(drums[level], 3, omega[level], 0, NULL));
        assert_same_state(drums[0], drums[level]);
        assert_same_bits(omega[0], omega[level], sizeof omega[0]);
    }
    for (int level = 0; level < INSTRUCTION_SETS; level++)
        ps_membrane_destroy(drums[level]);
}
END_TEST

START_TEST(underflow_is_the_same_for_every_instruction_set)
{
    ps_membrane_t *drums[INSTRUCTION_SETS];
    for (int level = 0; level < INSTRUCTION_SETS; level++) {
        cap_instruction_set(level);
        drums[level] = bare_busy_drum(18, (ps_precision_t)(_i % 2));
        assert_ok(ps_membrane_set_drag(drums[level], 4));
        assert_ok(ps_membrane_strike(drums[level], 0, 0, 0.2, (_i % 2 ? FLT_MIN : DBL_MIN) * 1e4));
        assert_ok(ps_membrane_step(drums[level], 20 + 100 * (uint64_t)_i));
        assert_same_state(drums[0], drums[level]);
    }
    for (int level = 0; level < INSTRUCTION_SETS; level++)
        ps_membrane_destroy(drums[level]);
}
END_TEST

START_TEST(a_state_that_is_set_equals_a_fresh_one)
{
    ps_membrane_t *drums[2] = {variant_drum(12, _i), variant_drum(12, _i)};
    assert_ok(ps_membrane_set_tension(drums[0], 3, 1));
    assert_ok(ps_membrane_step(drums[0], 33));
    for (int i = 0; i < 2; i++) {
        assert_ok(ps_membrane_set_tension(drums[i], 2, 1.5));
        for (uint64_t id = BUSY_MALLET; _i & 4 && id < BUSY_MALLET + 3; id++)
            assert_ok(ps_membrane_throw_mallet(drums[i], id, 0.1 * (double)id - 1, 0, 0.5, -1));
        randomize_heights(drums[i], 4);
        assert_ok(ps_membrane_fill_field(drums[i], PS_FIELD_VELOCITY, lowest_square_mode, NULL));
        assert_ok(ps_membrane_set_time(drums[i], -3));
        assert_ok(ps_membrane_advance(drums[i], -1));
    }
    assert_same_state(drums[0], drums[1]);
    ps_membrane_destroy(drums[0]);
    ps_membrane_destroy(drums[1]);
}
END_TEST

/* Large enough for several bands, with attachments across their edges. */
START_TEST(the_thread_count_does_not_change_the_bits)
{
    ps_membrane_t *single = variant_drum(100, _i);
    assert_ok(ps_membrane_step(single, 43));
    for (size_t threads = 2; threads <= 5; threads += 3) {
        ps_membrane_t *shared = variant_drum(100, _i);
        assert_ok(ps_membrane_set_threads(shared, threads));
        ck_assert_uint_eq(ps_membrane_threads(shared), threads);
        assert_ok(ps_membrane_step(shared, 7));
        assert_ok(ps_membrane_step(shared, 36));
        assert_same_state(single, shared);
        ps_membrane_destroy(shared);
    }
    ps_membrane_destroy(single);
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, random_shapes, 24,
                the_kernel_agrees_with_plain_steps_on_random_shapes)
REGISTER_LOOPS(underflow, 4, underflow_is_the_same_for_every_instruction_set)
REGISTER_LOOPS(same_bits, 8, cutting_a_run_does_not_change_the_bits,
               the_instruction_set_does_not_change_the_bits, a_state_that_is_set_equals_a_fresh_one)
REGISTER_LOOPS(threads, 8, the_thread_count_does_not_change_the_bits)
