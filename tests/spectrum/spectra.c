#include "spectrum/spectra.h"

#include <stdlib.h>

ps_spectrum_t *spectrum_of(ps_shape_t *shape)
{
    ps_spectrum_t *spectrum;
    assert_ok(ps_spectrum_create(&spectrum, shape));
    ps_shape_destroy(shape);
    return spectrum;
}

ps_shape_t *turned(ps_shape_t *shape, double angle)
{
    ps_shape_t *result;
    assert_ok(ps_shape_create_rotated(&result, shape, angle, 3, -1));
    ps_shape_destroy(shape);
    return result;
}

ps_shape_t *unit_disc(void)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_circle(&shape, 1, 0, 0));
    return shape;
}

ps_shape_t *rectangle_of(double width, double height)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, width, height));
    return shape;
}

ps_shape_t *bunimovich_stadium(void)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_stadium(&shape, 1, 2, 0, 0));
    return shape;
}

const levels_t *read_levels(const ps_spectrum_t *spectrum)
{
    static levels_t levels;
    levels.count = ps_spectrum_level_count(spectrum);
    assert_ok(ps_spectrum_get_levels(spectrum, MOST_LEVELS, levels.k, levels.errors));
    return &levels;
}

void append_level(levels_t *levels, double k)
{
    assert_that(levels->count < MOST_LEVELS, "there are too many levels");
    levels->k[levels->count++] = k;
}

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void sort_levels(levels_t *levels)
{
    qsort(levels->k, levels->count, sizeof *levels->k, compare_doubles);
}

/* The zeros lie above the order, and more than 1 apart. */
void append_bessel_zeros(levels_t *levels, int order, double highest)
{
    for (int start = order; start < highest; start++) {
        double low = start, high = start + 1;
        if (jn(order, low) * jn(order, high) >= 0)
            continue;
        for (int i = 0; i < 50; i++) {
            double middle = (low + high) / 2;
            *(jn(order, middle) * jn(order, low) > 0 ? &low : &high) = middle;
        }
        append_level(levels, low);
    }
}

const levels_t *disc_levels(double highest)
{
    static levels_t levels;
    levels.count = 0;
    for (int order = -(int)highest; order < highest; order++)
        append_bessel_zeros(&levels, abs(order), highest);
    sort_levels(&levels);
    return &levels;
}

void expect_lowest(ps_spectrum_t *spectrum, size_t count, const levels_t *exact, double tolerance)
{
    assert_ok(ps_spectrum_find_lowest(spectrum, count));
    const levels_t *found = read_levels(spectrum);
    ck_assert_uint_eq(found->count, count);
    ck_assert_uint_ge(exact->count, count);
    for (size_t i = 0; i < count; i++) {
        assert_near(found->k[i], exact->k[i], tolerance * exact->k[i]);
        assert_near(found->k[i], exact->k[i], 10 * found->errors[i]);
        assert_near(found->errors[i], 0, 1e-6 * exact->k[i]);
    }
    ps_spectrum_destroy(spectrum);
}
