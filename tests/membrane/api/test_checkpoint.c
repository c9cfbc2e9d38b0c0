#include "membrane/drums.h"

START_TEST(a_restored_membrane_continues_with_the_same_bits)
{
    ps_precision_t precision = (ps_precision_t)(_i % 2);
    ps_membrane_t *(*make)(int, ps_precision_t, bool) = _i & 8 ? busier_drum : busy_drum;
    ps_membrane_t *drum = make(12, precision, _i & 2), *copy = make(12, precision, !(_i & 2));
    assert_ok(ps_membrane_step(drum, 41));
    assert_ok(ps_membrane_move(drum, BUSY_ROD, -0.3, 0.2));
    assert_ok(ps_membrane_remove(drum, 2));
    assert_ok(ps_membrane_set_constant(drum, BUSY_FORCE + 1, 2));
    if (_i & 4)
        assert_ok(ps_membrane_set_tension(drum, 3, 0.5));
    size_t size;
    void *bytes = checkpoint_of(drum, &size);
    assert_ok(ps_membrane_step(copy, 5));
    assert_ok(ps_membrane_restore(copy, size, bytes));
    assert_ok(ps_membrane_step(drum, 60));
    assert_ok(ps_membrane_step(copy, 60));
    assert_same_state(drum, copy);
    free(bytes);
    ps_membrane_destroy(drum);
    ps_membrane_destroy(copy);
}
END_TEST

START_TEST(a_bare_membrane_needs_only_the_callbacks)
{
    ps_membrane_t *drum = busy_drum(12, PS_FLOAT64, true), *copy = bare_busy_drum(12, PS_FLOAT64);
    assert_ok(ps_membrane_step(drum, 30));
    size_t size;
    void *bytes = checkpoint_of(drum, &size);
    assert_ok(ps_membrane_restore(copy, size, bytes));
    assert_fails(ps_membrane_step(copy, 1), PS_EINVAL, "attachment 6 had a callback");
    assert_ok(ps_membrane_set_signal(copy, BUSY_FORCE, wobble, NULL));
    assert_ok(ps_membrane_step(drum, 30));
    assert_ok(ps_membrane_step(copy, 30));
    assert_same_state(drum, copy);
    free(bytes);
    ps_membrane_destroy(drum);
    ps_membrane_destroy(copy);
}
END_TEST

static void assert_refuses(ps_membrane_t *other, size_t size, const void *bytes, const char *words)
{
    assert_fails(ps_membrane_restore(other, size, bytes), PS_ECHECKPOINT, words);
    ps_membrane_destroy(other);
}

static ps_membrane_t *rectangle_drum(double width)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, width, 1));
    return drum_of(shape, 0.125, PS_FLOAT64);
}

START_TEST(another_set_up_is_refused)
{
    ps_membrane_t *drum = square_drum(8, PS_FLOAT64);
    size_t size;
    void *bytes = checkpoint_of(drum, &size);
    assert_refuses(square_drum(8, PS_FLOAT32), size, bytes, "precision");
    assert_refuses(square_drum(9, PS_FLOAT64), size, bytes, "spacing");
    assert_refuses(rectangle_drum(2), size, bytes, "columns");
    assert_refuses(rectangle_drum(0.999), size, bytes, "another shape");
    assert_refuses(drum, size - 1, bytes, "truncated");
    free(bytes);
}
END_TEST

static ps_membrane_t *trefoil_drum(double center_x)
{
    ps_shape_t *shape;
    assert_ok(
        ps_shape_create_polar_formula(&shape, "1 + cos(3*phi + 1)/9", center_x, 0, 0, NULL, NULL));
    return drum_of(shape, 0.125, PS_FLOAT64);
}

/* A fitted rim's bounds differ in their last bits from one libm to another. */
START_TEST(the_origin_need_only_match_to_rounding)
{
    ps_membrane_t *drum = trefoil_drum(0), *nudged = trefoil_drum(1e-14);
    size_t size;
    void *bytes = checkpoint_of(drum, &size);
    assert_ok(ps_membrane_restore(nudged, size, bytes));
    assert_refuses(trefoil_drum(1e-3), size, bytes, "origin");
    ps_membrane_destroy(drum);
    ps_membrane_destroy(nudged);
    free(bytes);
}
END_TEST

static ps_membrane_t *pond(ps_rim_t bottom, ps_rim_t top)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, 1, 1));
    return rimmed_drum(shape, 0.125, PS_FLOAT64, 4,
                       (ps_rim_t[]){bottom, PS_RIM_FREE, top, PS_RIM_FREE});
}

START_TEST(another_rim_is_refused)
{
    ps_membrane_t *drum = pond(PS_RIM_FREE, PS_RIM_ABSORBING);
    size_t size;
    void *bytes = checkpoint_of(drum, &size);
    assert_refuses(pond(PS_RIM_FREE, PS_RIM_FREE), size, bytes, "kind of rim");
    assert_refuses(pond(PS_RIM_ABSORBING, PS_RIM_FREE), size, bytes, "kind of rim");
    assert_refuses(pond(PS_RIM_FIXED, PS_RIM_ABSORBING), size, bytes, "kind of rim");
    assert_ok(ps_membrane_restore(drum, size, bytes));
    ps_membrane_destroy(drum);
    free(bytes);
}
END_TEST

/* Replace the CRC-32 at the end. */
static void mend_checksum(size_t size, unsigned char *bytes)
{
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size - 4; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    }
    for (size_t i = 0; i < 4; i++)
        bytes[size - 4 + i] = (unsigned char)(~sum >> 8 * i);
}

START_TEST(a_forged_checkpoint_is_refused_whole_or_is_usable)
{
    ps_membrane_t *drum = busier_drum(3, PS_FLOAT32, true),
                  *copy = busier_drum(3, PS_FLOAT32, true);
    size_t size, refused = 0;
    unsigned char *good = checkpoint_of(drum, &size), *bytes = checkpoint_of(drum, &size);
    for (size_t at = 24; at < size - 4; at++) {
        memcpy(bytes, good, size);
        memset(bytes + at, 0xff, at % 3 == 0 ? 1 : 2);
        mend_checksum(size, bytes);
        ps_status_t status = ps_membrane_restore(copy, size, bytes);
        if (status == PS_OK) {
            if (ps_membrane_step(copy, 3) == PS_OK)
                assert_that(isfinite(height_at(copy, 0, 0)), "byte %zu gave no finite height", at);
            assert_ok(ps_membrane_restore(copy, size, good));
            assert_ok(ps_membrane_set_signal(copy, BUSY_FORCE, wobble, NULL));
        } else {
            assert_status(status, PS_ECHECKPOINT);
            refused++;
        }
        assert_same_state(drum, copy);
    }
    ck_assert_uint_gt(refused, 300);
    free(good);
    free(bytes);
    ps_membrane_destroy(drum);
    ps_membrane_destroy(copy);
}
END_TEST

/* The unit square's lowest mode, with drag 1 and backward damping, 40 steps of 0.02 from rest.  It
 * has a probe at the centre, and a ceiling and a rod that it never reaches. */
START_TEST(the_version_1_fixture_continues_to_the_exact_value)
{
    size_t size;
    char *bytes = read_test_file("membrane/fixtures/square-v1.ckpt", &size);
    ps_membrane_t *drum = square_drum(32, PS_FLOAT64);
    assert_ok(ps_membrane_restore(drum, size, bytes));
    assert_ok(ps_membrane_advance(drum, 2));
    ck_assert_uint_eq(steps_taken(drum), 100);
    assert_near(property_of(drum, 1, PS_PROPERTY_VALUE), -0.2884772978904, 1e-12);
    assert_near(property_of(drum, 3, PS_PROPERTY_VALUE), -5 + sin(3 * 2), 1e-14);
    free(bytes);
    ps_membrane_destroy(drum);
}
END_TEST

/* Release 1.0.0 took the nodes on this wall's face as free.  It saved the height
 * sin(pi x / 2) sin(pi y) / 2, the density 1 + x, and a floor at x y / 100 - 1. */
START_TEST(a_version_1_checkpoint_opens_without_the_nodes_on_a_thin_wall)
{
    ps_shape_t *hall, *wall, *rooms;
    assert_ok(ps_shape_create_rectangle(&hall, 0, 0, 2, 1));
    assert_ok(ps_shape_create_rectangle(&wall, 1, -1, 1.02, 2));
    assert_ok(ps_shape_create_difference(&rooms, hall, wall));
    ps_shape_destroy(hall);
    ps_shape_destroy(wall);
    ps_membrane_t *drum = drum_of(rooms, 0.125, PS_FLOAT64);
    size_t size;
    char *bytes = read_test_file("membrane/fixtures/wall-on-nodes-v1.ckpt", &size);
    assert_ok(ps_membrane_restore(drum, size, bytes));
    double *density = field_of(drum, PS_FIELD_DENSITY);
    assert_near(density[4 * 17 + 12], 2.5, 1e-15);
    assert_near(height_at(drum, 1.5, 0.5), sqrt(0.125), 1e-15);
    assert_near(height_at(drum, 1, 0.5), 0, 0);
    assert_ok(ps_membrane_set_constant(drum, 1, 5));
    assert_ok(ps_membrane_step(drum, 1));
    assert_near(height_at(drum, 1.5, 0.5), 5.0075, 1e-15);
    free(density);
    free(bytes);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_LOOPS(restore, 16, a_restored_membrane_continues_with_the_same_bits)
REGISTER_TESTS(checkpoint, a_bare_membrane_needs_only_the_callbacks, another_set_up_is_refused,
               the_origin_need_only_match_to_rounding, another_rim_is_refused,
               a_forged_checkpoint_is_refused_whole_or_is_usable,
               the_version_1_fixture_continues_to_the_exact_value,
               a_version_1_checkpoint_opens_without_the_nodes_on_a_thin_wall)
