#include "compatibility/setups.h"

#include <math.h>
#include <stdbool.h>

const char *const billiard_names[] = {"billiard-smooth", "billiard-kinked", "billiard-obstacle"};
const char *const membrane_names[] = {"membrane-smooth", "membrane-kinked", "membrane-obstacle",
                                      "membrane-thin-wall"};
const char *const ode_names[] = {"ode-automatic", "ode-tsit5",          "ode-dop853",
                                 "ode-rodas5p",   "ode-radau",          "ode-dae",
                                 "ode-rk4",       "ode-implicit-euler", "ode-verlet"};

static double superellipse(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x * x * x - y * y * y * y;
}

static double lens(double x, double y, void *user)
{
    (void)user;
    return 0.7 * (1 - x * x) - fabs(y);
}

static ps_shape_t *callback_shape(ps_boundary_fn function)
{
    ps_shape_t *shape = NULL;
    ps_shape_create_implicit(&shape, function, NULL, -1, -1, 1, 1);
    return shape;
}

static ps_shape_t *rectangle(double xmin, double ymin, double xmax, double ymax)
{
    ps_shape_t *shape = NULL;
    ps_shape_create_rectangle(&shape, xmin, ymin, xmax, ymax);
    return shape;
}

static ps_shape_t *difference(ps_shape_t *base, ps_shape_t *obstacle)
{
    ps_shape_t *shape = NULL;
    ps_shape_create_difference(&shape, base, obstacle);
    ps_shape_destroy(base);
    ps_shape_destroy(obstacle);
    return shape;
}

/* The last has a wall between two columns of nodes. */
static ps_shape_t *make_shape(int index)
{
    if (index < 2)
        return callback_shape(index == 0 ? superellipse : lens);
    if (index == 2)
        return difference(rectangle(-1.5, -1, 1.5, 1.25), callback_shape(lens));
    return difference(rectangle(-1, -1, 1, 1), rectangle(0.05, -2, 0.07, 0.4));
}

ps_billiard_t *set_up_billiard(int index)
{
    ps_shape_t *shape = make_shape(index);
    ps_billiard_t *billiard;
    bool failed =
        ps_billiard_create(&billiard, shape) || ps_billiard_scatter(billiard, SAVED_PARTICLES, 1);
    ps_shape_destroy(shape);
    return failed ? NULL : billiard;
}

ps_membrane_t *set_up_membrane(int index)
{
    ps_shape_t *shape = make_shape(index);
    ps_membrane_t *membrane;
    bool failed = ps_membrane_create(&membrane, shape, 0.125, PS_FLOAT64) ||
                  ps_membrane_strike(membrane, -0.3, index == 2 ? 0.9 : 0.2, 0.3, 0.1);
    ps_shape_destroy(shape);
    return failed ? NULL : membrane;
}

/* Prothero and Robinson's problem, with the rate behind `user`. */
static int relaxation(double t, const double *y, double *f, void *user)
{
    f[0] = y[1];
    f[1] = -*(const double *)user * (y[1] + sin(t)) - y[0];
    return 0;
}

static int constraint(double t, const double *y, double *f, void *user)
{
    (void)user;
    f[0] = y[1];
    f[1] = y[1] + sin(t) + y[0] - cos(t);
    return 0;
}

/* The drag vanishes on the solution, but makes Verlet's last velocity matter. */
static int spring(double t, const double *q, const double *v, double *force, void *user)
{
    (void)user;
    force[0] = -q[0] - (v[0] + sin(t));
    return 0;
}

static const struct {
    ps_ode_method_t method;
    ps_ode_rhs_fn rhs;
    double rate, step, error;
} odes[SAVED_ODES] = {{PS_ODE_AUTOMATIC, relaxation, 1e5, 0, 1e-6},
                      {PS_ODE_TSIT5, relaxation, 1, 0, 1e-6},
                      {PS_ODE_DOP853, relaxation, 1, 0, 1e-6},
                      {PS_ODE_RODAS5P, relaxation, 1e5, 0, 1e-6},
                      {PS_ODE_RADAU, relaxation, 1e5, 0, 1e-6},
                      {PS_ODE_AUTOMATIC, constraint, 0, 0, 1e-6},
                      {PS_ODE_RK4, relaxation, 1, 0x1p-6, 1e-6},
                      {PS_ODE_IMPLICIT_EULER, relaxation, 1e5, 0x1p-10, 2e-3},
                      {PS_ODE_VERLET, NULL, 0, 0x1p-8, 1e-4}};

ps_ode_t *set_up_ode(int index)
{
    ps_ode_t *ode;
    ps_ode_rhs_fn rhs = odes[index].rhs;
    bool failed = (rhs ? ps_ode_create(&ode, 2, rhs, (void *)&odes[index].rate)
                       : ps_ode_create_second_order(&ode, 1, spring, NULL)) ||
                  ps_ode_set_method(ode, odes[index].method) ||
                  ps_ode_set_fixed_step(ode, odes[index].step) ||
                  ps_ode_set_tolerances(ode, 1e-8, 1e-8) ||
                  (rhs == constraint && ps_ode_set_diagonal_mass(ode, 2, (double[]){1, 0})) ||
                  ps_ode_set_state(ode, 0, 2, (double[]){1, 0});
    return failed ? NULL : ode;
}

double ode_error(int index)
{
    return odes[index].error;
}

size_t read_billiard(ps_billiard_t *billiard, double *values)
{
    values[0] = ps_billiard_time(billiard);
    bool failed = ps_billiard_get_particles(billiard, SAVED_PARTICLES, values + 1);
    return failed ? 0 : 1 + 4 * SAVED_PARTICLES;
}

size_t read_membrane(const ps_membrane_t *membrane, double *values)
{
    size_t count = ps_membrane_rows(membrane) * ps_membrane_columns(membrane);
    values[0] = ps_membrane_time(membrane);
    bool failed =
        ps_membrane_get_field(membrane, PS_FIELD_HEIGHT, count, values + 1) ||
        ps_membrane_get_field(membrane, PS_FIELD_PREVIOUS_HEIGHT, count, values + 1 + count);
    return failed ? 0 : 1 + 2 * count;
}

size_t read_ode(const ps_ode_t *ode, double *values)
{
    values[0] = ps_ode_time(ode);
    return ps_ode_get_state(ode, MOST_VALUES - 1, values + 1) ? 0 : 1 + ps_ode_size(ode);
}
