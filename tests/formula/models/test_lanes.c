/* Sweeps in vector lanes. */
#include "formula/models/models.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MEMBERS = 70,
    MOST_SIZE = 3,
    MOST_TIMES = 40
};

typedef struct {
    double initial[MEMBERS][MOST_SIZE], parameters[MEMBERS * 3];
    size_t time_count;
    double times[MOST_TIMES];
} inputs_t;

typedef struct {
    double states[MEMBERS * MOST_TIMES * MOST_SIZE], ends[MEMBERS * (1 + MOST_SIZE)];
    ps_status_t statuses[MEMBERS];
} results_t;

/* The members share a start.  The first parameter grows by the factor `range` along them. */
static inputs_t spread(const ps_ode_t *ode, const double *y, double range, double end, size_t count)
{
    inputs_t inputs = {.time_count = count};
    size_t n = ps_ode_size(ode), width = ps_ode_parameter_count(ode);
    for (size_t m = 0; m < MEMBERS; m++) {
        memcpy((double *)inputs.initial + m * n, y, n * sizeof *y);
        assert_ok(ps_ode_get_parameters(ode, width, inputs.parameters + m * width));
        inputs.parameters[m * width] *= pow(range, m / (MEMBERS - 1.));
    }
    for (size_t k = 0; k < count; k++)
        inputs.times[k] = count > 1 ? end * k / (count - 1) : end;
    return inputs;
}

static ps_status_t sweep_part(ps_ode_t *ode, const inputs_t *inputs, size_t first, size_t end,
                              results_t *results)
{
    size_t n = ps_ode_size(ode);
    return ps_ode_sweep_parameters(ode, 0, end - first, (const double *)inputs->initial + first * n,
                                   inputs->parameters + first * ps_ode_parameter_count(ode),
                                   inputs->time_count, inputs->times,
                                   results->states + first * inputs->time_count * n,
                                   results->ends + first * (1 + n), results->statuses + first);
}

static const ps_ode_method_t methods[] = {PS_ODE_AUTOMATIC, PS_ODE_STIFF, PS_ODE_TSIT5,
                                          PS_ODE_DOP853, PS_ODE_RADAU};

/* y' = -k (y - sin t) + cos t has y = sin t + exp(-k t), and z is its integral. */
START_TEST(outputs_follow_the_exact_solution_stiff_or_not)
{
    static results_t results;
    cap_instruction_set(_i);
    for (size_t way = 0; way < 2 * COUNT_OF(methods); way++) {
        bool is_explicit = way / 2 == 2 || way / 2 == 3, goes_back = way % 2;
        double tolerance = goes_back ? 1e-4 : 1e-8;
        ps_ode_t *ode =
            model_of("param k = 0.1; y' = -k*(y - sin(t)) + cos(t); z' = y", tolerance, tolerance);
        assert_ok(ps_ode_set_method(ode, methods[way / 2]));
        assert_ok(ps_ode_set_parameters(ode, 1, &(double){goes_back ? -0.1 : 0.1}));
        inputs_t inputs =
            spread(ode, (double[]){1, 0}, is_explicit ? 1e3 : 1e7, goes_back ? -7 : 7, MOST_TIMES);
        assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &results));
        for (size_t row = 0; row < (size_t)MEMBERS * MOST_TIMES; row++) {
            double k = inputs.parameters[row / MOST_TIMES], t = inputs.times[row % MOST_TIMES];
            assert_near(results.states[2 * row], sin(t) + exp(-k * t), 30 * tolerance);
            assert_near(results.states[2 * row + 1], 1 - cos(t) - expm1(-k * t) / k,
                        30 * tolerance);
        }
        assert_near(results.ends[3 * MEMBERS - 3], inputs.times[MOST_TIMES - 1], 0);
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(a_member_does_not_depend_on_its_lane_the_split_or_the_threads)
{
    static results_t whole, parts;
    const char *text = "param mu = 0.1; x' = v; v' = mu*((1 - x^2)*v - x) + sin(t)";
    double tolerance = _i == 0 ? 1e-4 : 1e-8; /* for Tsit5, and for series */
    unsetenv("PHYSSIM_JIT");
    ps_ode_t *ode = model_of(text, tolerance, 1e-7);
    inputs_t inputs = spread(ode, (double[]){2, 0}, 1e6, 5, 7);
    assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &whole));
    ps_ode_destroy(ode);
    setenv("PHYSSIM_JIT", "0", 1);
    ode = model_of(text, tolerance, 1e-7);
    assert_ok(ps_ode_set_threads(ode, 3));
    assert_ok(sweep_part(ode, &inputs, 4, MEMBERS, &parts));
    assert_ok(sweep_part(ode, &inputs, 1, 4, &parts));
    assert_ok(sweep_part(ode, &inputs, 0, 1, &parts));
    assert_same_bits(&whole, &parts, sizeof whole);
    ps_ode_destroy(ode);
}
END_TEST

/* With x = k t + 0.1, y' = k g(x) has y = G(x) - G(0.1).  The last g has a kink. */
static const struct {
    const char *slope, *integral;
} integrals[] = {{"x^3 - k*t*x", "x^4/4 - x^3/3 + x^2/20"},
                 {"1/(1 + x^2)", "atan(x)"},
                 {"x^0.7", "x^1.7/1.7"},
                 {"x/sqrt(1 + x^2)", "sqrt(1 + x^2)"},
                 {"cbrt(x)", "0.75*x*cbrt(x)"},
                 {"log(x) + log1p(x)", "x*log(x) + (1 + x)*log1p(x) - 2*x"},
                 {"sin(9*x)*cos(9*(k*t + 0.1))", "sin(9*x)^2/18"},
                 {"tan(x)", "-log(cos(x))"},
                 {"atan(x) + asin(x)", "x*(atan(x) + asin(x)) - log1p(x^2)/2 + sqrt(1 - x^2)"},
                 {"sqrt((x - 0.5)^2)", "(x - 0.5)*abs(x - 0.5)/2"}};

/* The right side of a model, which is evaluated by one step of Euler's method. */
static double value_at(const char *formula, double x)
{
    char text[200];
    double y[2] = {x, 0};
    snprintf(text, sizeof text, "x' = 0; y' = %s", formula);
    ps_ode_t *ode = model_of(text, 1e-6, 1e-6);
    assert_ok(ps_ode_set_method(ode, PS_ODE_EULER));
    assert_ok(ps_ode_set_fixed_step(ode, 1));
    assert_ok(ps_ode_set_state(ode, 0, 2, y));
    assert_ok(ps_ode_advance(ode, 1));
    assert_ok(ps_ode_get_state(ode, 2, y));
    ps_ode_destroy(ode);
    return y[1];
}

START_TEST(series_give_known_integrals)
{
    static results_t results, by_stages;
    cap_instruction_set(_i);
    for (size_t k = 0; k < COUNT_OF(integrals); k++) {
        char text[200];
        snprintf(text, sizeof text, "param k = 1; x' = k; y' = k*(%s)", integrals[k].slope);
        ps_ode_t *ode = model_of(text, 1e-12, 1e-12);
        double sign = k % 2 ? -1 : 1;
        assert_ok(ps_ode_set_parameters(ode, 1, &sign));
        inputs_t inputs = spread(ode, (double[]){0.1, 0}, 0.5, 0.8 * sign, 5);
        assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &results));
        double start = value_at(integrals[k].integral, 0.1);
        for (size_t row = 0; row < (size_t)MEMBERS * 5; row += 7) {
            double x = 0.1 + inputs.parameters[row / 5] * inputs.times[row % 5];
            double error = results.states[2 * row + 1] - value_at(integrals[k].integral, x) + start;
            assert_that(fabs(error) < 1e-10, "%s is out by %g at %g", text, error, x);
        }
        assert_ok(ps_ode_set_method(ode, PS_ODE_DOP853));
        assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &by_stages));
        assert_that(memcmp((char *)&results, (char *)&by_stages, sizeof results) != 0,
                    "no series for %s", text);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* A series sees nothing of the first two from afar, and does not exist at the start of the third.
 * The last grows from far below the absolute tolerance. */
START_TEST(what_a_series_cannot_see_is_not_passed_over)
{
    static const struct {
        const char *text;
        double start[2], end, expected;
    } cases[] = {{"param k = 1; x' = v; v' = 6*k/x^7", {1000, -1}, 3000, 1},
                 {"param k = 1; x' = v; v' = 2*k*x*exp(-x^2)", {10, -1}, 30, 1},
                 {"param k = 1; x' = 1 - x; v' = k*(x^1.3 - v)", {0, 0}, 40, 1},
                 {"param k = 1; x' = 0; v' = k*v*(1 - v)", {0, 1e-30}, 100, 1}};
    static results_t results;
    for (size_t way = 0; way < 2 * COUNT_OF(cases); way++) {
        double tolerance = way % 2 ? 1e-11 : 6e-12;
        ps_ode_t *ode = model_of(cases[way / 2].text, tolerance, tolerance);
        inputs_t inputs = spread(ode, cases[way / 2].start, 2, cases[way / 2].end, 1);
        assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &results));
        for (size_t m = 0; m < MEMBERS; m++)
            assert_that(fabs(results.states[2 * m + 1] - cases[way / 2].expected) < 1e3 * tolerance,
                        "way %zu, member %zu ends at %g", way, m, results.states[2 * m + 1]);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* Each has a final value that a step across a pole, or over an ignition, would miss. */
START_TEST(steps_that_error_control_cannot_see_are_caught)
{
    static const struct {
        const char *text;
        double start[2], range, end, expected, tolerance;
    } cases[] = {
        {"param K = 1e-5; g = 0.5*x*s/(K + s); x' = g; s' = -2*g", {0.01, 10}, 1e4, 24, 5.01, 0.03},
        {"param K = 1e-7; y' = 1e-3 - y/(K + y); z' = 0", {1, 0}, 100, 10, 0, 1e-5},
        {"param K = 1e-4; a' = (1 - a)/(K + 1 - a) - 0.1*a/(K + a); z' = 0",
         {0.1, 0},
         100,
         9,
         1,
         5e-3},
        {"param k = 100; r = (1e-6 + k*x)*y; x' = r; y' = -r", {0, 1}, 100, 1, 1, 1e-2},
        {"param k = 1; h' = 1 - sqrt(h); z' = k", {0, 0}, 2, 50, 1, 1e-2},
        {"param k = 1; u' = k*(998*u + 1998*v); v' = -k*(999*u + 1999*v)", {1, 0}, 9, 30, 0, 1e-5}};
    static results_t results;
    for (size_t way = 0; way < 4 * COUNT_OF(cases); way++) {
        size_t k = way / 4;
        ps_ode_t *ode =
            model_of(cases[k].text, way % 4 < 2 ? 1e-3 : 1e-6, way % 4 < 2 ? 1e-6 : 1e-9);
        assert_ok(ps_ode_set_method(ode, methods[way % 2]));
        inputs_t inputs = spread(ode, cases[k].start, cases[k].range, cases[k].end, 1);
        assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &results));
        for (size_t m = 0; m < MEMBERS; m++)
            assert_that(fabs(results.states[2 * m] - cases[k].expected) < cases[k].tolerance,
                        "way %zu, member %zu ends at %g", way, m, results.states[2 * m]);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* y = 1 / (1 - k t) blows up at 1 / k. */
START_TEST(a_member_that_fails_gets_its_own_status)
{
    static results_t results;
    ps_ode_t *ode = model_of("param k = 0.25; y' = k*y^2", 1e-8, 1e-8);
    inputs_t inputs = spread(ode, (double[]){1}, 16, 1, 3);
    assert_fails(sweep_part(ode, &inputs, 0, MEMBERS, &results), PS_EOVERFLOW, "member 35");
    for (size_t m = 0; m < MEMBERS; m++) {
        double k = inputs.parameters[m];
        ck_assert_int_eq(results.statuses[m], k < 1 ? PS_OK : PS_EOVERFLOW);
        assert_near(results.ends[2 * m], fmin(1, 1 / k), 1e-5);
        ck_assert(k < 1 ? fabs(results.states[3 * m + 2] * (1 - k) - 1) < 1e-5
                        : isnan(results.states[3 * m + 2]));
    }
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(events_see_each_members_parameters_on_all_threads)
{
    static results_t results;
    ps_ode_t *ode = model_of("param level = 0.01; y' = -y", 1e-9, 1e-12);
    assert_ok(ps_ode_add_formula_event(ode, "y - level", PS_ODE_EITHER, 1));
    assert_ok(ps_ode_set_threads(ode, 3));
    inputs_t inputs = spread(ode, (double[]){1}, 50, 10, 2);
    assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &results));
    for (size_t m = 0; m < MEMBERS; m++) {
        ck_assert_int_eq(results.statuses[m], PS_EVENT);
        assert_near(results.ends[2 * m], -log(inputs.parameters[m]), 1e-7);
    }
    ps_ode_destroy(ode);
}
END_TEST

static int counting_batch(size_t lanes, const double *t, const double *y, const double *k,
                          double *dydt, void *user)
{
    ((size_t *)user)[lanes > 1]++;
    return robertson_batch(lanes, t, y, k, dydt, NULL);
}

START_TEST(batch_callbacks_run_in_lanes_if_they_can)
{
    static results_t results;
    for (int has_jacobian = 0; has_jacobian < 2; has_jacobian++) {
        ps_ode_t *ode;
        size_t calls[2] = {0};
        assert_ok(ps_ode_create_batch(&ode, 3, 3, counting_batch,
                                      has_jacobian ? robertson_batch_jacobian : NULL, calls));
        assert_ok(ps_ode_set_parameters(ode, 3, (double[]){0.004, 3e7, 1e4}));
        inputs_t inputs = spread(ode, (double[]){1, 0, 0}, 10, 40, 1);
        assert_ok(sweep_part(ode, &inputs, 0, MEMBERS, &results));
        for (size_t i = 0; i < 3; i++)
            assert_near(results.states[(size_t)3 * (MEMBERS - 1) + i], robertson_at_40[i],
                        1e-4 * robertson_at_40[i]);
        ck_assert(calls[1] > 0 && (calls[0] == 0) == has_jacobian);
        ps_ode_destroy(ode);
    }
}
END_TEST

static int refuse_large_rates(size_t lanes, const double *t, const double *y, const double *k,
                              double *dydt, void *user)
{
    (void)t, (void)user;
    for (size_t lane = 0; lane < lanes; lane++) {
        if (k[lane] > 2)
            return -3;
        dydt[lane] = -k[lane] * y[lane];
    }
    return 0;
}

START_TEST(a_batch_that_refuses_fails_only_the_members_at_fault)
{
    static results_t results;
    ps_ode_t *ode;
    assert_ok(ps_ode_create_batch(&ode, 1, 1, refuse_large_rates, NULL, NULL));
    assert_ok(ps_ode_set_parameters(ode, 1, &(double){1}));
    inputs_t inputs = spread(ode, (double[]){1}, 4, 1, 1);
    assert_fails(sweep_part(ode, &inputs, 0, MEMBERS, &results), PS_ECALLBACK, "member 35");
    for (size_t m = 0; m < 35; m++)
        assert_near(results.states[m], exp(-inputs.parameters[m]), 1e-5);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(a_long_sweep_can_be_stopped)
{
    static results_t results;
    ps_ode_t *ode = model_of("param w = 1; x' = w*v; v' = -w*x", 1e-9, 1e-9);
    assert_ok(ps_ode_set_step_limit(ode, UINT64_MAX));
    assert_ok(ps_ode_set_progress(ode, always_stop, NULL));
    inputs_t inputs = spread(ode, (double[]){1, 0}, 2, 1e12, 1);
    assert_status(sweep_part(ode, &inputs, 0, MEMBERS, &results), PS_STOPPED);
    for (size_t m = 0; m < MEMBERS; m++)
        ck_assert(results.statuses[m] == PS_STOPPED && isnan(results.states[2 * m]));
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, lane_kernels, INSTRUCTION_SETS,
                outputs_follow_the_exact_solution_stiff_or_not, series_give_known_integrals)
REGISTER_TESTS(lanes, what_a_series_cannot_see_is_not_passed_over,
               steps_that_error_control_cannot_see_are_caught,
               a_member_that_fails_gets_its_own_status, batch_callbacks_run_in_lanes_if_they_can,
               a_batch_that_refuses_fails_only_the_members_at_fault, a_long_sweep_can_be_stopped)
REGISTER_LOOPS(lane_bits_threads, 2, a_member_does_not_depend_on_its_lane_the_split_or_the_threads)
REGISTER_TESTS(lane_threads, events_see_each_members_parameters_on_all_threads)
