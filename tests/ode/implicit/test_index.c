/* Systems of index 2 and 3. */
#include "ode/systems.h"

/* x' = z and 0 = x - sin t. */
static int tracking(double t, const double *y, double *f, void *user)
{
    (void)user;
    f[0] = y[1];
    f[1] = y[0] - sin(t);
    return 0;
}

START_TEST(index_two_is_refused_until_it_is_declared)
{
    ps_ode_t *ode = start_system(2, tracking, NULL, (double[]){0, 1}, pow(10, -4 - 2 * _i));
    assert_ok(ps_ode_set_diagonal_mass(ode, 2, (double[]){1, 0}));
    assert_fails(ps_ode_advance(ode, 10), PS_ESINGULAR, "declare the index");
    assert_fails(ps_ode_set_index(ode, 2, (size_t[]){1, 4}), PS_EINVAL, "index[1] is 4");
    assert_ok(ps_ode_set_index(ode, 2, (size_t[]){1, 2}));
    assert_ok(ps_ode_advance(ode, 10));
    assert_near(component_of(ode, 1), cos(10), 100 * pow(10, -4 - 2 * _i));
    assert_ok(ps_ode_set_method(ode, PS_ODE_BDF));
    assert_fails(ps_ode_advance(ode, 11), PS_EINVAL, "Radau");
    ps_ode_destroy(ode);
}
END_TEST

/* Position, velocity and tension, with a length and a gravity of 1. */
static int pendulum(double t, const double *y, double *f, void *user)
{
    (void)t, (void)user;
    f[0] = y[2];
    f[1] = y[3];
    f[2] = -y[4] * y[0];
    f[3] = -y[4] * y[1] - 1;
    f[4] = y[0] * y[0] + y[1] * y[1] - 1;
    return 0;
}

/* From the horizontal, a quarter of a swing takes K(1/2), and the tension is then 3. */
START_TEST(a_pendulum_has_its_period)
{
    double tolerance = pow(10, -4 - 2 * _i);
    ps_ode_t *ode = start_system(5, pendulum, NULL, (double[]){1, 0, 0, 0, 0}, tolerance);
    assert_ok(ps_ode_set_diagonal_mass(ode, 5, (double[]){1, 1, 1, 1, 0}));
    assert_fails(ps_ode_advance(ode, 1), PS_ESINGULAR, "declare the index");
    assert_ok(ps_ode_set_index(ode, 5, (size_t[]){1, 1, 2, 2, 3}));
    assert_ok(ps_ode_advance(ode, 5 * 1.8540746773013719));
    assert_near(component_of(ode, 0), 0, 300 * tolerance);
    assert_near(component_of(ode, 4), 3, 10 * sqrt(tolerance));
    ps_ode_destroy(ode);
}
END_TEST

static const double wheel = 5e-4;

/* The car axis of the Test Set for IVP Solvers: two wheels, their velocities, two multipliers. */
static int car_axis(double t, const double *y, double *f, void *user)
{
    (void)user;
    double lift = 0.1 * sin(10 * t), road[] = {sqrt(1 - lift * lift), lift};
    double left = hypot(y[0], y[1]), right = hypot(y[2] - road[0], y[3] - road[1]);
    memcpy(f, y + 4, 4 * sizeof *f);
    for (size_t k = 0; k < 2; k++) {
        double axis = 2 * y[9] * (y[k] - y[2 + k]);
        f[4 + k] = (0.5 / left - 1) * y[k] + y[8] * road[k] + axis - k * wheel;
        f[6 + k] = (0.5 / right - 1) * (y[2 + k] - road[k]) - axis - k * wheel;
    }
    f[8] = road[0] * y[0] + road[1] * y[1];
    f[9] = pow(y[0] - y[2], 2) + pow(y[1] - y[3], 2) - 1;
    return 0;
}

START_TEST(the_car_axis_reaches_its_published_position)
{
    const double published[] = {0.0493455784275, 0.496989460230, 1.04174252489, 0.373911027265};
    double tolerance = pow(10, -4 - 2 * _i);
    ps_ode_t *ode =
        start_system(10, car_axis, NULL, (double[10]){0, 0.5, 1, 0.5, -0.5, 0, -0.5}, tolerance);
    assert_ok(
        ps_ode_set_diagonal_mass(ode, 10, (double[10]){1, 1, 1, 1, wheel, wheel, wheel, wheel}));
    assert_ok(ps_ode_set_index(ode, 10, (size_t[]){1, 1, 1, 1, 2, 2, 2, 2, 3, 3}));
    assert_ok(ps_ode_advance(ode, 3));
    for (size_t i = 0; i < 4; i++)
        assert_near(component_of(ode, i), published[i], 300 * tolerance);
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(higher_index, 3, index_two_is_refused_until_it_is_declared,
               a_pendulum_has_its_period, the_car_axis_reaches_its_published_position)
