/* Refusals, limits, stops and threads. */
#include "spectrum/spectra.h"

static const char *const reasons[] = {"holes", "re-entrant", "re-entrant", "star-shaped",
                                      "too thin"};

static ps_status_t create_unsuited(int which, ps_shape_t **shape)
{
    switch (which) {
    case 0:
        return ps_shape_create_sinai(shape, 2, 0.5, 0, 0);
    case 1:
        return ps_shape_create_mushroom(shape, 1, 1, 1, 0, 0);
    case 2:
        return ps_shape_create_cardioid(shape, 1, 0, 0);
    case 3: /* a crescent */
        return ps_shape_create_path(shape, 2, (double[]){0, -1, 0, 1}, (double[]){4.5, -3.5});
    default:
        return ps_shape_create_rectangle(shape, 0, 0, 1e4, 1);
    }
}

START_TEST(an_unsuited_shape_is_sent_to_the_grid)
{
    ps_shape_t *shape;
    ps_spectrum_t *spectrum;
    assert_ok(create_unsuited(_i, &shape));
    assert_fails(ps_spectrum_create(&spectrum, shape), PS_EINVAL, reasons[_i]);
    ck_assert_ptr_nonnull(strstr(ps_last_error(), "ps_membrane_get_modes"));
    ck_assert_ptr_null(spectrum);
    ps_shape_destroy(shape);
}
END_TEST

START_TEST(a_refused_or_stopped_search_keeps_the_earlier_levels)
{
    double k[2];
    ps_spectrum_t *spectrum = spectrum_of(unit_disc());
    assert_ok(ps_spectrum_find_lowest(spectrum, 3));
    assert_fails(ps_spectrum_get_levels(spectrum, 2, k, NULL), PS_EINVAL, "wavenumbers");
    assert_fails(ps_spectrum_find_lowest(spectrum, 0), PS_EINVAL, "count");
    assert_fails(ps_spectrum_find_lowest(spectrum, 100001), PS_ELIMIT, "levels");
    assert_fails(ps_spectrum_find_between(spectrum, 5, 4), PS_EINVAL, "empty");
    assert_fails(ps_spectrum_find_between(spectrum, 1e5, 1e5 + 1), PS_ELIMIT, "wavelengths");
    assert_fails(ps_spectrum_find_between(spectrum, 0, 1000), PS_ELIMIT, "levels");
    assert_ok(ps_spectrum_set_progress(spectrum, always_stop, NULL));
    assert_status(ps_spectrum_find_lowest(spectrum, 50000), PS_STOPPED);
    assert_ok(ps_spectrum_set_progress(spectrum, always_fail, NULL));
    assert_ok(ps_spectrum_set_threads(spectrum, 2));
    assert_fails(ps_spectrum_find_lowest(spectrum, 50000), PS_ECALLBACK, "returned -7");
    ck_assert_uint_eq(ps_spectrum_level_count(spectrum), 3);
    assert_near(read_levels(spectrum)->k[2], disc_levels(5)->k[2], 1e-6);
    ps_spectrum_destroy(spectrum);
}
END_TEST

typedef struct {
    double k[20], errors[20], values[300];
} outcome_t;

static void search_stadium(size_t threads, outcome_t *outcome)
{
    double points[COUNT_OF(outcome->values)][2];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(points); i++)
        for (size_t axis = 0; axis < 2; axis++)
            points[i][axis] = next_uniform(&seed);
    ps_spectrum_t *spectrum = spectrum_of(bunimovich_stadium());
    assert_ok(ps_spectrum_set_threads(spectrum, threads));
    ck_assert_uint_eq(ps_spectrum_threads(spectrum), threads);
    assert_ok(ps_spectrum_find_between(spectrum, 10, 10.4));
    assert_ok(ps_spectrum_get_levels(spectrum, COUNT_OF(outcome->k), outcome->k, outcome->errors));
    assert_ok(
        ps_spectrum_get_eigenfunction(spectrum, 0, COUNT_OF(points), points[0], outcome->values));
    ps_spectrum_destroy(spectrum);
}

START_TEST(neither_threads_nor_kernels_change_a_bit)
{
    outcome_t plain = {0}, other = {0};
    cap_instruction_set(0);
    search_stadium(1, &plain);
    cap_instruction_set(_i);
    search_stadium(3, &other);
    assert_same_bits(&plain, &other, sizeof plain);
}
END_TEST

REGISTER_LOOPS(unsuited, COUNT_OF(reasons), an_unsuited_shape_is_sent_to_the_grid)
REGISTER_TESTS(stop_threads, a_refused_or_stopped_search_keeps_the_earlier_levels)
REGISTER_UNLESS(lacks_instruction_set, same_bits_threads, INSTRUCTION_SETS,
                neither_threads_nor_kernels_change_a_bit)
