/* Derivatives against differences, and intervals against samples. */
#include "formula/expression.h"
#include "formula/random_formula.h"
#include "support/support.h"

static const char *const names[] = {"x", "y", NULL};

static psi_expression_t *read(const char *text)
{
    psi_expression_t *expression;
    assert_ok(psi_create_expression(&expression, text,
                                    &(psi_given_names_t){.variable_count = 2, .variables = names}));
    return expression;
}

static psi_enclosure_t enclose(psi_expression_t *expression, const double *center, double radius)
{
    psi_interval_t box[] = {{center[0] - radius, center[0] + radius, 0},
                            {center[1] - radius, center[1] + radius, 0}};
    return psi_expression_enclosure(expression, box);
}

static double central_difference(psi_expression_t *expression, const double *point, int axis,
                                 double step)
{
    double ahead[] = {point[0], point[1]}, behind[] = {point[0], point[1]};
    ahead[axis] += step;
    behind[axis] -= step;
    return (psi_expression_value(expression, ahead) - psi_expression_value(expression, behind)) /
           (2 * step);
}

START_TEST(gradients_match_differences_where_the_formula_is_smooth)
{
    uint64_t seed = 1;
    int compared = 0;
    for (int trial = 0; trial < 4000; trial++) {
        char text[FORMULA_ROOM];
        write_random_formula(text, &seed, 1 + trial % 3, names);
        psi_expression_t *expression = read(text);
        double point[] = {4 * next_uniform(&seed) - 2, 4 * next_uniform(&seed) - 2}, gradient[2];
        psi_interval_t range = enclose(expression, point, 1e-3).value;
        double value = psi_expression_gradient(expression, point, gradient);
        for (int axis = 0; axis < 2 && range.flags == 0 && range.high - range.low < 0.1; axis++) {
            double slope = central_difference(expression, point, axis, 1e-6);
            assert_that(fabs(gradient[axis] - slope) <= 1e-6 * (1 + fabs(value) + fabs(slope)),
                        "%s has the slope %g, not %g", text, gradient[axis], slope);
            compared++;
        }
        psi_destroy_expression(expression);
    }
    ck_assert_int_gt(compared, 5000);
}
END_TEST

static bool is_within(double value, psi_interval_t interval)
{
    return value >= interval.low - 1e-300 && value <= interval.high + 1e-300;
}

START_TEST(intervals_hold_every_sample)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 4000; trial++) {
        char text[FORMULA_ROOM];
        write_random_formula(text, &seed, 1 + trial % 4, names);
        psi_expression_t *expression = read(text);
        double center[] = {4 * next_uniform(&seed) - 2, 4 * next_uniform(&seed) - 2};
        double radius = pow(10, 0.5 - 4 * next_uniform(&seed));
        psi_enclosure_t bounds = enclose(expression, center, radius);
        for (int sample = 0; sample < 20; sample++) {
            double gradient[2], point[] = {center[0] + radius * (2 * next_uniform(&seed) - 1),
                                           center[1] + radius * (2 * next_uniform(&seed) - 1)};
            double value = psi_expression_gradient(expression, point, gradient);
            bool is_bounded = isfinite(bounds.value.high - bounds.value.low);
            assert_that(!isfinite(value) ? !is_bounded || bounds.value.flags != 0
                                         : is_within(value, bounds.value),
                        "%s is %g, outside [%g, %g]", text, value, bounds.value.low,
                        bounds.value.high);
            for (int axis = 0; axis < 2 && isfinite(value); axis++)
                assert_that(!isfinite(gradient[axis]) ||
                                is_within(gradient[axis], bounds.gradient[axis]),
                            "the slope of %s is outside its bounds", text);
        }
        psi_destroy_expression(expression);
    }
}
END_TEST

START_TEST(intervals_are_tight_and_flag_what_is_not_smooth)
{
    static const struct {
        const char *text;
        double low, high;
        unsigned flags;
    } cases[] = {{"x^2 + y^4", 0, 2, 0},
                 {"cos(x)", 0.5403023058681398, 1, 0},
                 {"abs(x) - 1", -1, 0, PSI_MAY_KINK},
                 {"max(x, y - 3)", -1, 1, 0},
                 {"where(x < 2, y, sqrt(x))", -1, 1, 0},
                 {"sqrt(x)", 0, 1, PSI_MAY_KINK | PSI_MAY_BE_UNDEFINED},
                 {"floor(x)", -1, 1, PSI_MAY_JUMP},
                 {"atan2(y, x - 2)", -M_PI, M_PI, PSI_MAY_JUMP},
                 {"atan2(y, x + 2)", -M_PI / 4, M_PI / 4, 0}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        psi_expression_t *expression = read(cases[k].text);
        psi_interval_t range =
            psi_expression_range(expression, (psi_interval_t[]){{-1, 1, 0}, {-1, 1, 0}});
        assert_near(range.low, cases[k].low, 1e-14);
        assert_near(range.high, cases[k].high, 1e-14);
        ck_assert_uint_eq(range.flags, cases[k].flags);
        psi_destroy_expression(expression);
    }
}
END_TEST

START_TEST(a_branch_that_is_not_taken_does_not_spoil_the_gradient)
{
    const char *texts[] = {"3*x + where(x > 0, sqrt(x), 0)", "3*x + sqrt(max(x, 0))",
                           "3*x + y*hypot(x + 1, y)", "3*x + max(x, 0)^0.3"};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        double gradient[2];
        psi_expression_t *expression = read(texts[k]);
        psi_expression_gradient(expression, (double[]){-1, 0}, gradient);
        assert_near(gradient[0], 3, 0);
        assert_near(gradient[1], 0, 0);
        psi_destroy_expression(expression);
    }
}
END_TEST

REGISTER_TESTS(calculus, gradients_match_differences_where_the_formula_is_smooth,
               intervals_hold_every_sample, intervals_are_tight_and_flag_what_is_not_smooth,
               a_branch_that_is_not_taken_does_not_spoil_the_gradient)
