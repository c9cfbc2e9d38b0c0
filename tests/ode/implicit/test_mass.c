#include "ode/systems.h"

/* M times the rotation's right-hand side, where `user` is M. */
static int heavy_rotation(double t, const double *y, double *f, void *user)
{
    (void)t;
    const double *mass = user;
    f[0] = mass[0] * y[1] - mass[1] * y[0];
    f[1] = mass[2] * y[1] - mass[3] * y[0];
    return 0;
}

START_TEST(a_regular_mass_works_with_every_method)
{
    double masses[][4] = {{2, 0, 0, 1e-9}, {0, 3, -1, 2}, {1, 1e-9, 0, 1e-9}};
    for (size_t k = 0; k < COUNT_OF(masses); k++) {
        ps_ode_t *ode = start_system(2, heavy_rotation, masses[k], (double[]){0, 1}, 1e-9);
        assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)_i));
        assert_ok(k == 1 ? ps_ode_set_sparse_mass(ode, 2, (size_t[]){0, 1, 3}, 3,
                                                  (size_t[]){1, 1, 0}, (double[]){3, 2, -1})
                         : ps_ode_set_mass(ode, 2, masses[k]));
        assert_ok(ps_ode_advance(ode, 0));
        assert_that(component_of(ode, 0) == 0 && component_of(ode, 1) == 1, "the start has moved");
        assert_ok(ps_ode_advance(ode, 5));
        assert_near(component_of(ode, 0), sin(5), 1e-7);
        ps_ode_destroy(ode);
    }
}
END_TEST

typedef struct {
    bool mixed;
    double gain;
} circuit_t;

/* u' = -u and 0 = atan(z - gain u), from which undamped Newton steps run away.  Mixed, the state
 * is (u - z, z), and the equations are combined so that M = (1 1; 2 2). */
static int circuit(double t, const double *y, double *f, void *user)
{
    (void)t;
    const circuit_t *form = user;
    double u = form->mixed ? y[0] + y[1] : y[0], constraint = atan(y[1] - form->gain * u);
    f[0] = -u + (form->mixed ? constraint : 0);
    f[1] = constraint * (form->mixed ? -1 : 1) - (form->mixed ? 2 * u : 0);
    return 0;
}

static ps_ode_t *start_circuit(circuit_t *form, int method)
{
    ps_ode_t *ode = start_system(2, circuit, form, (double[]){form->mixed ? -9 : 1, 10}, 1e-9);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)method));
    assert_ok(form->mixed ? ps_ode_set_mass(ode, 2, (double[]){1, 1, 2, 2})
                          : ps_ode_set_diagonal_mass(ode, 2, (double[]){1, 0}));
    return ode;
}

static void check_circuit(ps_ode_t *ode, const circuit_t *form, double time, double start)
{
    assert_ok(ps_ode_advance(ode, time));
    double z = component_of(ode, 1), u = component_of(ode, 0) + (form->mixed ? z : 0);
    assert_near(u, exp(start - time), 1e-7);
    assert_near(z, form->gain * exp(start - time), 1e-7);
}

START_TEST(a_singular_mass_gets_a_consistent_start)
{
    for (int mixed = 0; mixed < 2; mixed++) {
        circuit_t form = {mixed, 3};
        ps_ode_t *ode = start_circuit(&form, _i);
        if (_i == PS_ODE_TSIT5 || _i == PS_ODE_DOP853) {
            assert_fails(ps_ode_advance(ode, 1), PS_ESINGULAR, "must be implicit");
            assert_ok(ps_ode_set_method(ode, PS_ODE_STIFF));
        }
        check_circuit(ode, &form, 0, 0);
        check_circuit(ode, &form, 1, 0);
        check_circuit(ode, &form, nextafter(1, 2), 0);
        form.gain = -2;
        check_circuit(ode, &form, 2, 0);
        ps_ode_destroy(ode);
    }
}
END_TEST

static double algebraic_level(double t, const double *y, void *user)
{
    (void)t, (void)user;
    return y[1] - 1;
}

/* z = 3 exp(-t) falls to 1 after each ln 3, where u is put back to 1 and z is left alone. */
START_TEST(the_state_is_made_consistent_after_an_event)
{
    circuit_t form = {false, 3};
    ps_ode_t *ode = start_circuit(&form, _i == PS_ODE_TSIT5 || _i == PS_ODE_DOP853 ? 0 : _i);
    assert_ok(ps_ode_add_event(ode, algebraic_level, NULL, PS_ODE_EITHER, 1));
    for (int k = 1; k <= 3; k++) {
        assert_status(ps_ode_advance(ode, 9), PS_EVENT);
        assert_near(ps_ode_time(ode), k * log(3), 1e-7);
        if (k < 3)
            assert_ok(ps_ode_change_state(ode, 2, (double[]){1, component_of(ode, 1)}));
    }
    check_circuit(ode, &form, 9, 2 * log(3));
    ps_ode_destroy(ode);
}
END_TEST

/* The second equation is z^2 + `user` = 0, or says nothing at all if that is NULL. */
static int unsolvable(double t, const double *y, double *f, void *user)
{
    (void)t;
    f[0] = -y[0];
    f[1] = user ? y[1] * y[1] + *(const double *)user : 0;
    return 0;
}

START_TEST(equations_without_a_solution_are_named)
{
    for (int empty = 0; empty < 2; empty++) {
        ps_ode_t *ode =
            start_system(2, unsolvable, empty ? NULL : &(double){1}, (double[]){1, 3}, 1e-6);
        assert_ok(ps_ode_set_diagonal_mass(ode, 2, (double[]){1, 0}));
        assert_fails(ps_ode_advance(ode, 1), empty ? PS_ESINGULAR : PS_ECONVERGE,
                     "algebraic equations");
        assert_near(component_of(ode, 1), 3, 0);
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(a_mass_that_is_singular_to_rounding_is_not_inverted)
{
    ps_ode_t *ode = start_system(2, rotation, NULL, (double[]){0, 1}, 1e-6);
    assert_ok(ps_ode_set_mass(ode, 2, (double[]){0.1, 0.3, -0.1 * 7, -0.3 * 7}));
    assert_ok(ps_ode_set_method(ode, PS_ODE_TSIT5));
    assert_fails(ps_ode_advance(ode, 1), PS_ESINGULAR, "mass matrix");
    assert_ok(ps_ode_set_mass(ode, 0, NULL));
    assert_ok(ps_ode_advance(ode, 1));
    assert_near(component_of(ode, 0), sin(1), 1e-5);
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(mass, PS_ODE_RADAU13 + 1, a_regular_mass_works_with_every_method,
               a_singular_mass_gets_a_consistent_start, the_state_is_made_consistent_after_an_event)
REGISTER_TESTS(bad_mass, equations_without_a_solution_are_named,
               a_mass_that_is_singular_to_rounding_is_not_inverted)
