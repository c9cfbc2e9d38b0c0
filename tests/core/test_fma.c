/* The software multiply-add that Windows uses, against the processor's. */
#include "support/support.h"

#include "core/system/fma.h"

#include <float.h>

#ifdef PSI_HAVE_SOFTWARE_FMA

/* Few set bits make ties, where a second rounding goes wrong. */
static double random_number(uint64_t *state, int digits, int widest_exponent)
{
    double value = 1;
    if (next_uniform(state) < 0.3)
        value += next_uniform(state);
    for (int bit = 0; bit < 2; bit++)
        value +=
            ldexp(next_uniform(state) < 0.5 ? -1 : 1, -2 - (int)(digits * next_uniform(state)));
    value = ldexp(value, (int)(widest_exponent * (2 * next_uniform(state) - 1)));
    return next_uniform(state) < 0.5 ? -value : value;
}

__attribute__((target("fma"))) static void compare(double a, double b, double c)
{
    double found = psi_software_fma(a, b, c), wanted = __builtin_fma(a, b, c);
    assert_that(isnan(wanted) ? isnan(found)
                              : found == wanted && !signbit(found) == !signbit(wanted),
                "%a * %a + %a is %a, not %a", a, b, c, wanted, found);
}

__attribute__((target("fma"))) static void compare_floats(float a, float b, float c)
{
    float found = psi_software_fmaf(a, b, c), wanted = __builtin_fmaf(a, b, c);
    assert_that(isnan(wanted) ? isnan(found)
                              : found == wanted && !signbit(found) == !signbit(wanted),
                "%a * %a + %a is %a, not %a", a, b, c, wanted, found);
}

START_TEST(sums_round_once)
{
    uint64_t state = 1;
    for (int k = 0; k < 200000; k++) {
        int widest = k % 2 ? 4 : 600;
        double a = random_number(&state, 52, widest), b = random_number(&state, 52, widest);
        compare(a, b, a * b * random_number(&state, 52, 110));
        compare(a, b, -a * b);
        float x = (float)random_number(&state, 23, widest / 4 + 1);
        float y = (float)random_number(&state, 23, 4);
        compare_floats(x, y, x * y * (float)random_number(&state, 23, 50));
        compare_floats(x, y, -x * y);
    }
}
END_TEST

START_TEST(special_values_are_as_in_ieee_754)
{
    const double sizes[] = {0, DBL_TRUE_MIN, DBL_MIN, FLT_TRUE_MIN, 0.5, 1,
                            3, FLT_MAX,      DBL_MAX, INFINITY,     NAN};
    double values[2 * COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i % 2 ? -sizes[i / 2] : sizes[i / 2];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        for (size_t j = 0; j < COUNT_OF(values); j++)
            for (size_t k = 0; k < COUNT_OF(values); k++) {
                compare(values[i], values[j], values[k]);
                compare_floats((float)values[i], (float)values[j], (float)values[k]);
            }
}
END_TEST

static const char *lacks_fma(int index)
{
    (void)index;
    __builtin_cpu_init(); /* tests are registered by constructors */
    return __builtin_cpu_supports("fma") ? NULL : "FMA";
}

REGISTER_UNLESS(lacks_fma, fma, 1, sums_round_once, special_values_are_as_in_ieee_754)

#endif
