/* Orders of convergence, on y' = g(t, y) - g(t, p) + p' with the solution y = p(t). */
#include "ode/systems.h"

static const double start = 0.3;

static void solution(double t, double *p)
{
    p[0] = 1 + cos(2 * t);
    p[1] = sin(t) + exp(-t);
}

static int equations(double t, const double *y, double *dydt, void *user)
{
    (void)user;
    double p[2];
    solution(t, p);
    dydt[0] = p[0] * p[1] - y[0] * y[1] + sin(t * y[1]) - sin(t * p[1]) - 2 * sin(2 * t);
    dydt[1] = y[0] * y[0] - p[0] * p[0] - t * (exp(y[1] / 2) - exp(p[1] / 2)) + cos(t) - exp(-t);
    return 0;
}

static int jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)user;
    dfdy[0] = -y[1];
    dfdy[1] = -y[0] + t * cos(t * y[1]);
    dfdy[2] = 2 * y[0];
    dfdy[3] = -t * exp(y[1] / 2) / 2;
    return 0;
}

/* `step` is short enough to show the order, and long enough to stay clear of rounding. */
static const struct {
    ps_ode_method_t method;
    double order, interpolant_order, step;
} methods[] = {
    {PS_ODE_EULER, 1, 1, 0x1p-7},          {PS_ODE_LINEARIZED_EULER, 1, 1, 0x1p-7},
    {PS_ODE_IMPLICIT_EULER, 1, 1, 0x1p-7}, {PS_ODE_RK4, 4, 3, 0x1p-6},
    {PS_ODE_TSIT5, 5, 4, 0x1p-5},          {PS_ODE_DOP853, 8, 7, 0x1p-3},
    {PS_ODE_RODAS5P, 5, 4, 0x1p-5},        {PS_ODE_RADAU5, 5, 3, 0x1p-4},
    {PS_ODE_RADAU9, 9, 5, 0x1p-2},         {PS_ODE_RADAU13, 13, 7, 1},
};

/* The error at `time`, after steps up to `end`. */
static double error_of(ps_ode_method_t method, double step, double end, double time)
{
    double y[2], p[2];
    solution(start, y);
    ps_ode_t *ode = start_system(2, equations, NULL, y, 3e-15);
    assert_ok(ps_ode_set_state(ode, start, 2, y));
    assert_ok(ps_ode_set_jacobian(ode, jacobian));
    assert_ok(ps_ode_set_method(ode, method));
    assert_ok(ps_ode_set_fixed_step(ode, step));
    assert_ok(ps_ode_advance(ode, end));
    assert_ok(ps_ode_interpolate(ode, time, 2, y));
    ps_ode_destroy(ode);
    solution(time, p);
    return hypot(y[0] - p[0], y[1] - p[1]);
}

START_TEST(halving_the_step_shows_the_order)
{
    double step = methods[_i].step, end = start + fmax(1, 2 * step);
    double slope = log2(error_of(methods[_i].method, step, end, end) /
                        error_of(methods[_i].method, step / 2, end, end));
    assert_near(slope, methods[_i].order, 0.1 * methods[_i].order);
}
END_TEST

/* Within one step from exact data, the error is of one order more. */
START_TEST(the_interpolant_has_its_order)
{
    double step = fmin(methods[_i].step, 0.5), order = methods[_i].interpolant_order + 1;
    double slope =
        log2(error_of(methods[_i].method, step, start + step, start + 0.7 * step) /
             error_of(methods[_i].method, step / 2, start + step / 2, start + 0.35 * step));
    assert_near(slope, order, 0.1 * order);
}
END_TEST

REGISTER_LOOPS(order, COUNT_OF(methods), halving_the_step_shows_the_order,
               the_interpolant_has_its_order)
