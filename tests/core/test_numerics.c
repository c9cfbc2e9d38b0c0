/* Random numbers, roots and the floating-point mode. */
#include "support/support.h"

#include "core/call.h"
#include "core/random.h"
#include "core/root_bracket.h"

#include <float.h>
#include <stdlib.h>

/* The first two words of the known answers published with Random123. */
START_TEST(random_bits_are_philox)
{
    ck_assert_uint_eq(psi_random_bits(0, 0, 0), 0x6627e8d5e169c58d);
    ck_assert_uint_eq(psi_random_bits(UINT64_MAX, UINT64_MAX, UINT64_MAX), 0x408f276d41c83b0e);
    ck_assert_uint_eq(psi_random_bits(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88),
                      0xd16cfe0994fdcceb);
}
END_TEST

static double two_minus_square(double x, void *calls)
{
    ++*(int *)calls;
    return 2 - x * x;
}

START_TEST(a_smooth_root_takes_a_third_of_bisections_calls)
{
    int calls = 0;
    psi_bracket_t bracket = {0, 2, 2, -2};
    ck_assert(psi_narrow_bracket(&bracket, two_minus_square, &calls, 0));
    ck_assert_double_eq(bracket.outside, sqrt(2));
    ck_assert_double_eq(bracket.inside, nextafter(sqrt(2), 0));
    ck_assert_int_le(calls, 53 / 3);
}
END_TEST

static double indicator(double x, void *outside_value)
{
    return x >= 0.3 ? 0 : *(double *)outside_value;
}

START_TEST(a_jump_is_found_and_nan_is_reported)
{
    psi_bracket_t bracket = {1, 0, 0, -1};
    ck_assert(psi_narrow_bracket(&bracket, indicator, &(double){-1}, 0));
    ck_assert_double_eq(bracket.inside, 0.3);

    bracket = (psi_bracket_t){1, 0, 0, -1};
    ck_assert(!psi_narrow_bracket(&bracket, indicator, &(double){NAN}, 0));
}
END_TEST

static double half_of_least_normal(psi_subnormals_t subnormals)
{
    PSI_FLOAT_SCOPE(subnormals);
    volatile double value = DBL_MIN, sum = 1 + value;
    ck_assert(sum == 1); /* rounded to nearest */
    value = value / 2;
    return value;
}

START_TEST(a_scope_sets_the_mode_and_restores_the_callers)
{
    fesetround(FE_UPWARD);
    ck_assert(half_of_least_normal(PSI_KEEP_SUBNORMALS) == 0x1p-1023);
#if defined(__x86_64__) || defined(__aarch64__)
    ck_assert(half_of_least_normal(PSI_FLUSH_SUBNORMALS) == 0);
#endif
    volatile double one = 1, least = DBL_MIN;
    ck_assert(one + least > 1);
    ck_assert(least / 2 > 0);
    fesetround(FE_TONEAREST);
}
END_TEST

/* On x86-64 both of these follow the x87 unit, which has a mode of its own. */
START_TEST(a_scope_governs_the_c_library_too)
{
    fesetround(FE_DOWNWARD);
    {
        PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
        ck_assert_int_eq(fegetround(), FE_TONEAREST);
        ck_assert(strtod("1e-1", NULL) == 0x1.999999999999ap-4);
    }
    ck_assert_int_eq(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
}
END_TEST

REGISTER_TESTS(numerics, random_bits_are_philox, a_smooth_root_takes_a_third_of_bisections_calls,
               a_jump_is_found_and_nan_is_reported, a_scope_sets_the_mode_and_restores_the_callers,
               a_scope_governs_the_c_library_too)
