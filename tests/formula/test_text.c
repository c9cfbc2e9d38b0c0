/* The language: what a text means, and what its faults are called. */
#include "formula/expression.h"
#include "formula/text/characters.h"
#include "formula/text/parser.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const variables[] = {"x", "phi"};
static const psi_given_names_t given = {.variable_count = 2, .variables = variables};

/* At x = 3 and phi = 1/2. */
static double value_with(const char *text, const psi_given_names_t *names)
{
    psi_expression_t *expression;
    assert_ok(psi_create_expression(&expression, text, names));
    double value = psi_expression_value(expression, (double[]){3, 0.5});
    psi_destroy_expression(expression);
    return value;
}

typedef struct {
    const char *text;
    double value;
} meaning_t;

static void check_meanings(const meaning_t *cases, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        double value = value_with(cases[k].text, &given);
        assert_that(fabs(value - cases[k].value) <= 1e-15 * fabs(cases[k].value),
                    "%s is %.17g, not %.17g", cases[k].text, value, cases[k].value);
    }
}

START_TEST(operators_bind_as_in_mathematics)
{
    const meaning_t cases[] = {{"-x^2", -9},
                               {"2^x^2", 512},
                               {"2**-x", 0.125},
                               {"2^-1*x", 1.5},
                               {"1 - x - 2", -4},
                               {"12/x/2", 2},
                               {"2*-x + +1", -5},
                               {"[1 + x]*(2 - phi)", 6},
                               {"(-x)^3", -27},
                               {"x^-1.5", pow(3, -1.5)},
                               {"1e-3 + .5 + 2. + 1E+1", 12.501},
                               {"0.000000000000000000000000000001e30", 1},
                               {"where(1 < x <= 3 and not phi > 1, 7, 8)", 7},
                               {"where(4 > x > 3.5 | x == 2, 7, 8)", 8},
                               {"min(x, 2, phi) + max(x, 4) + sign(-x) + mod(-x, 2)", 4.5},
                               {"b*a; a = b + 1; param b = 2*pi/pi, c = min(1, 2)", 6},
                               {"r = x + 1", 4},
                               {"sin = 2; sin*sin(x)", 2 * sin(3)},
                               {"x^2 <= 10", 1},
                               {"x > 1 & ~(phi > 1)", 0.5}};
    check_meanings(cases, COUNT_OF(cases));
}
END_TEST

START_TEST(text_is_read_as_people_type_it)
{
    const meaning_t cases[] = {{"\xef\xbb\xbf# area\r\na = 2\r\n\r\n\ta*x # caf\xe9\r\n", 6},
                               {"a = 2\ra*x", 6},
                               {"1\u00a0\u2212\u2009x\u00d72 \u00b7 1e\u22121", 0.4},
                               {"x\u00b2 \u2013 2\u207b\u00b9", 8.5},
                               {"param \u00b5 = 2; \u03c9\u2080 = 3; \u03bc*\u03c9\u2080", 6},
                               {"cos(2*\u03c0*\u03d5)", -1},
                               {"where(x \u2265 3, 1, 0)", 1},
                               {"(1 +  # first\n\n x) + \\\n 2", 6}};
    check_meanings(cases, COUNT_OF(cases));
}
END_TEST

START_TEST(what_sympy_prints_is_read)
{
    const meaning_t cases[] = {
        {"-x**(3/2)/2 + Abs(1 - x)*E", -pow(3, 1.5) / 2 + 2 * M_E},
        {"Max(0, Min(1, x)) + ceiling(phi) + Heaviside(x - 3) + Mod(x, 2)", 3.5},
        {"Piecewise((1, x < 0), (2, (x > 1) & (phi < 1)), (3, True))", 2},
        {"Piecewise((1, Eq(x, 2) | Ne(phi, 1/2)), (x**2, True))", 9},
        {"log(x, 2) + sec(phi) + acot(x) + sinc(x - 3)",
         log2(3) + 1 / cos(0.5) + atan(1 / 3.) + 1}};
    check_meanings(cases, COUNT_OF(cases));
    ck_assert(isnan(value_with("Piecewise((1, x < 0))", &given)));
}
END_TEST

START_TEST(given_parameters_are_declared_and_replace_defaults)
{
    psi_expression_t *expression;
    psi_given_names_t names = {2, variables, 2, (const char *[]){"a", "b"}, (double[]){5, 7}};
    assert_near(value_with("param a = 1, c = 2*a; a*x + b + c", &names), 32, 0);
    assert_fails(psi_create_expression(&expression, "a = 1; a", &names), PS_EINVAL,
                 "'a' is already a parameter");
    names.parameters = (const char *[]){"a", "x"};
    assert_fails(psi_create_expression(&expression, "a", &names), PS_EINVAL, "already");
    names.parameters = (const char *[]){"a", "2b"};
    assert_fails(psi_create_expression(&expression, "a", &names), PS_EINVAL, "letter");
}
END_TEST

START_TEST(a_fault_is_named_with_its_place)
{
    const char *cases[][2] = {
        {"", "line 1, column 1: expected an expression"},
        {"1 +", "line 1, column 4: expected a number, a name or '(', but found the end"},
        {"2x", "column 2: expected an operator, such as '*',"},
        {"a = (1 + x\r\nb = 2\r\na", "line 1, column 11: expected an operator or ')'"},
        {"\u03b1 = 1\n\u03b1 \u2212 ph",
         "line 2, column 5: unknown name 'ph'; did you mean 'phi'?"},
        {"sqtr(x)", "unknown function 'sqtr'; did you mean 'sqrt'?"},
        {"sin x", "column 4: expected '(' after the function 'sin'"},
        {"atan2(x)", "column 8: expected ',', since atan2 takes 2 arguments"},
        {"sin(x, 1)", "column 6: expected ')', since sin takes 1 argument"},
        {"a = b; b = a + 1; a", "column 12: 'a' is defined in terms of itself"},
        {"a = 1; a = 2; a", "column 8: 'a' is already defined"},
        {"x = 1", "'x' is already a variable"},
        {"param k; x", "expected '=' and the parameter's default"},
        {"param k = x; k", "expected a constant"},
        {"1 - x\n- phi", "line 2, column 1: expected only one expression"},
        {"x == 1", "equality"},
        {"1,5*x", "column 2"},
        {"z' = 1", "differential equation"},
        {"1e999", "too large"},
        {"x \u20ac", "(U+20AC)"},
        {"x + \xe9", "not UTF-8"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        psi_expression_t *expression;
        assert_fails(psi_create_expression(&expression, cases[k][0], &given), PS_EINVAL,
                     cases[k][1]);
    }
}
END_TEST

START_TEST(nesting_and_length_have_limits)
{
    psi_expression_t *expression;
    char *text = calloc(PSI_MAX_TEXT_BYTES + 2, 1);
    memset(text, '(', PSI_MAX_NESTING);
    text[PSI_MAX_NESTING] = 'x';
    memset(text + PSI_MAX_NESTING + 1, ')', PSI_MAX_NESTING);
    assert_near(value_with(text, &given), 3, 0);
    for (const char *opening = "(-~"; *opening; opening++) {
        memset(text, *opening, 100000);
        assert_fails(psi_create_expression(&expression, text, &given), PS_ELIMIT, "nesting");
    }
    memset(text, ' ', PSI_MAX_TEXT_BYTES + 1);
    assert_fails(psi_create_expression(&expression, text, &given), PS_ELIMIT, "longer than");
    free(text);
}
END_TEST

START_TEST(a_long_chain_of_later_definitions_needs_no_stack)
{
    enum {
        LENGTH = 50000
    };
    char *text = malloc((size_t)32 * LENGTH), *end = stpcpy(text, "a0\n");
    for (int k = 0; k < LENGTH; k++)
        end += sprintf(end, "a%d = a%d + x\n", k, k + 1);
    sprintf(end, "a%d = 0", LENGTH);
    assert_near(value_with(text, &given), 3.0 * LENGTH, 0);
    free(text);
}
END_TEST

REGISTER_TESTS(text, operators_bind_as_in_mathematics, text_is_read_as_people_type_it,
               what_sympy_prints_is_read, given_parameters_are_declared_and_replace_defaults,
               a_fault_is_named_with_its_place, nesting_and_length_have_limits,
               a_long_chain_of_later_definitions_needs_no_stack)
