/* Each failure is prompt and named, and keeps the last good state. */
#include "ode/systems.h"

static ps_ode_t *start_with(ps_ode_rhs_fn rhs, void *user, int method)
{
    ps_ode_t *ode = start_system(1, rhs, user, (double[]){1}, 1e-8);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)method));
    return ode;
}

static int squaring(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = y[0] * y[0];
    return 0;
}

START_TEST(a_pole_is_a_blow_up)
{
    ps_ode_t *ode = start_with(squaring, NULL, _i);
    assert_fails(ps_ode_advance(ode, 2), PS_EOVERFLOW, "blows up");
    assert_near(ps_ode_time(ode), 1, 1e-6);
    assert_that(isfinite(component_of(ode, 0)), "the state is lost");
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(exponential_growth_is_a_blow_up)
{
    ps_ode_t *ode = start_with(growth, &(double){1}, _i);
    assert_fails(ps_ode_advance(ode, 1000), PS_EOVERFLOW, "at t = ");
    assert_that(ps_ode_time(ode) > 690, "it gave up early");
    assert_near(log(component_of(ode, 0)), ps_ode_time(ode), 1e-4);
    ps_ode_destroy(ode);
}
END_TEST

typedef struct {
    double from, value;
    int answer, times;
} trouble_t;

/* y' = -y, but so many times after `from` it gives another value and answer. */
static int troubled(double t, const double *y, double *dydt, void *user)
{
    trouble_t *trouble = user;
    dydt[0] = -y[0];
    if (t <= trouble->from || trouble->times-- <= 0)
        return 0;
    dydt[0] = trouble->value;
    return trouble->answer;
}

START_TEST(passing_trouble_shortens_the_step_or_can_be_resumed)
{
    const trouble_t troubles[] = {
        {0.5, NAN, 0, 1}, {0.5, INFINITY, 0, 3}, {0.5, 0, 1, 3}, {0.5, NAN, -7, 1}};
    for (size_t k = 0; k < COUNT_OF(troubles); k++) {
        trouble_t trouble = troubles[k];
        ps_ode_t *ode = start_with(troubled, &trouble, _i);
        if (trouble.answer < 0)
            assert_fails(ps_ode_advance(ode, 2), PS_ECALLBACK, "returned -7");
        assert_ok(ps_ode_advance(ode, 2));
        assert_near(component_of(ode, 0), exp(-2), 1e-7);
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(lasting_trouble_is_approached_and_named)
{
    for (int answer = 0; answer < 2; answer++) {
        trouble_t trouble = {0.5, NAN, answer, 100000};
        ps_ode_t *ode = start_with(troubled, &trouble, _i);
        assert_fails(ps_ode_advance(ode, 2), PS_ESTEPSIZE, answer ? "asks for a shorter" : "NaN");
        assert_near(ps_ode_time(ode), 0.5, 1e-12);
        assert_near(component_of(ode, 0), exp(-0.5), 1e-7);
        trouble.from = -1;
        assert_fails(ps_ode_advance(ode, 2), answer ? PS_ECALLBACK : PS_EINVAL, "right-hand side");
        trouble.times = 0;
        assert_ok(ps_ode_advance(ode, 2));
        assert_near(component_of(ode, 0), exp(-2), 1e-7);
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(the_step_limit_can_be_resumed)
{
    ps_ode_t *whole = start_with(growth, &(double){1}, _i),
             *cut = start_with(growth, &(double){1}, _i);
    assert_ok(ps_ode_advance(whole, 20));
    assert_ok(ps_ode_set_step_limit(cut, 3));
    assert_fails(ps_ode_advance(cut, 20), PS_ESTEPLIMIT, "limit of 3 steps");
    while (ps_ode_advance(cut, 20) == PS_ESTEPLIMIT)
        continue;
    assert_same_state(whole, cut);
    ps_ode_destroy(whole);
    ps_ode_destroy(cut);
}
END_TEST

START_TEST(a_tolerance_below_rounding_is_refused_where_it_bites)
{
    ps_ode_t *ode = start_with(growth, &(double){1}, _i);
    assert_ok(ps_ode_set_tolerances(ode, 1e-17, 1e-30));
    assert_fails(ps_ode_advance(ode, 1), PS_ETOLERANCE, "at t = 0,");
    assert_ok(ps_ode_set_tolerances(ode, 0, 1e-10));
    assert_fails(ps_ode_advance(ode, 20), PS_ETOLERANCE, "rounding");
    assert_near(ps_ode_time(ode), log(1e-10 / 2.2e-15), 0.5);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(extreme_spans_end)
{
    const double ends[] = {1e-320, 1e-200, 1e308};
    ps_ode_t *ode = start_with(growth, &(double){-1}, _i);
    assert_ok(ps_ode_set_step_limit(ode, 5000));
    for (size_t k = 0; k < COUNT_OF(ends); k++) {
        bool is_explicit = _i == PS_ODE_TSIT5 || _i == PS_ODE_DOP853;
        assert_status(ps_ode_advance(ode, ends[k]), is_explicit && k == 2 ? PS_ESTEPLIMIT : PS_OK);
        assert_near(component_of(ode, 0), k < 2, 1e-7);
    }
    ps_ode_destroy(ode);
}
END_TEST

static int unit_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)y;
    dfdy[0] = t > 0.5 ? NAN : *(const double *)user;
    return 0;
}

START_TEST(matrix_failures_are_named)
{
    ps_ode_t *ode = start_with(growth, &(double){2}, PS_ODE_RODAS5P);
    assert_ok(ps_ode_set_jacobian(ode, unit_jacobian));
    assert_fails(ps_ode_advance(ode, 2), PS_ECALLBACK, "entry (0, 0) of the Jacobian");
    assert_ok(ps_ode_set_state(ode, 0, 1, (double[]){1}));
    assert_ok(ps_ode_set_method(ode, PS_ODE_LINEARIZED_EULER));
    assert_ok(ps_ode_set_fixed_step(ode, 0.5));
    assert_fails(ps_ode_advance(ode, 2), PS_ESINGULAR, "singular");
    assert_ok(ps_ode_set_state(ode, 1e17, 1, (double[]){1}));
    assert_fails(ps_ode_advance(ode, 2e17), PS_ESTEPSIZE, "advance the time");
    ps_ode_destroy(ode);
}
END_TEST

static int reentering(double t, const double *y, double *dydt, void *user)
{
    ps_ode_t *ode = *(ps_ode_t **)user;
    dydt[0] = y[0];
    return ps_ode_advance(ode, t) == PS_EBUSY && ps_ode_destroy(ode) == PS_EBUSY ? 0 : -1;
}

START_TEST(bad_arguments_are_refused)
{
    ps_ode_t *ode;
    assert_fails(ps_ode_create(&ode, 0, growth, NULL), PS_EINVAL, "n is 0");
    assert_fails(ps_ode_create(&ode, SIZE_MAX, growth, NULL), PS_ELIMIT, "equations");
    assert_ok(ps_ode_create(&ode, 1, reentering, &ode));
    assert_fails(ps_ode_advance(ode, 1), PS_EINVAL, "no state");
    assert_fails(ps_ode_set_state(ode, 0, 1, (double[]){NAN}), PS_EINVAL, "y[0]");
    assert_fails(ps_ode_set_state(ode, 0, 2, (double[]){1, 1}), PS_EINVAL, "needs 1");
    assert_fails(ps_ode_set_tolerances(ode, 0, 0), PS_EINVAL, "both");
    assert_fails(ps_ode_set_method(ode, PS_ODE_VERLET), PS_EINVAL, "second-order");
    assert_fails(ps_ode_set_banded(ode, 1, 0), PS_EINVAL, "below n");
    assert_fails(ps_ode_set_nonnegative(ode, 1, (size_t[]){1}), PS_EINVAL, "components[0]");
    assert_ok(ps_ode_set_state(ode, 0, 1, (double[]){1}));
    assert_fails(ps_ode_advance(ode, INFINITY), PS_EINVAL, "inf");
    assert_ok(ps_ode_advance(ode, 1));
    assert_near(component_of(ode, 0), M_E, 1e-5);
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(failure, PS_ODE_RADAU13 + 1, a_pole_is_a_blow_up, exponential_growth_is_a_blow_up,
               passing_trouble_shortens_the_step_or_can_be_resumed,
               lasting_trouble_is_approached_and_named, the_step_limit_can_be_resumed,
               a_tolerance_below_rounding_is_refused_where_it_bites, extreme_spans_end)
REGISTER_TESTS(refusal, matrix_failures_are_named, bad_arguments_are_refused)
