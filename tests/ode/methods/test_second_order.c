/* A chain of three masses, M q'' = -k L q - c L q', where L is the second difference. */
#include "ode/systems.h"

enum {
    MASSES = 3,
    SIZE = 6
};

typedef struct {
    double stiffness, damping;
} chain_t;

/* Its lowest mode, which L multiplies by 2 - sqrt(2) and this M by 4 + sqrt(2). */
static const double mode[MASSES] = {1, M_SQRT2, 1};
static const double mass[] = {4, 1, 0, 1, 4, 1, 0, 1, 4};

static int force(double t, const double *q, const double *v, double *result, void *user)
{
    (void)t;
    const chain_t *chain = user;
    double pull[MASSES + 2] = {0};
    for (size_t i = 0; i < MASSES; i++)
        pull[i + 1] = chain->stiffness * q[i] + chain->damping * v[i];
    for (size_t i = 0; i < MASSES; i++)
        result[i] = pull[i] - 2 * pull[i + 1] + pull[i + 2];
    return 0;
}

static int force_jacobian(double t, const double *q, const double *v, double *dfdq, double *dfdv,
                          void *user)
{
    (void)t, (void)q, (void)v;
    const chain_t *chain = user;
    for (size_t k = 0; k < 3 * (size_t)MASSES; k++) {
        dfdq[k] = chain->stiffness * (k % 3 == 1 ? -2 : 1);
        dfdv[k] = chain->damping * (k % 3 == 1 ? -2 : 1);
    }
    return 0;
}

static ps_ode_t *start_chain(chain_t *chain, ps_ode_method_t method, bool heavy, double step)
{
    ps_ode_t *ode;
    assert_ok(ps_ode_create_second_order(&ode, MASSES, force, chain));
    assert_ok(ps_ode_set_banded(ode, 1, 1));
    assert_ok(ps_ode_set_mass(ode, heavy ? MASSES : 0, mass));
    assert_ok(ps_ode_set_method(ode, method));
    assert_ok(ps_ode_set_fixed_step(ode, step));
    assert_ok(ps_ode_set_tolerances(ode, 1e-9, 1e-9));
    assert_ok(ps_ode_set_state(ode, 0, SIZE, (double[SIZE]){mode[0], mode[1], mode[2]}));
    return ode;
}

static double mode_factor(bool heavy)
{
    return (2 - M_SQRT2) / (heavy ? 4 + M_SQRT2 : 1);
}

static double amplitude(const chain_t *chain, bool heavy, double t)
{
    double decay = chain->damping * mode_factor(heavy) / 2;
    double omega = sqrt(chain->stiffness * mode_factor(heavy) - decay * decay);
    return exp(-decay * t) * (cos(omega * t) + decay / omega * sin(omega * t));
}

START_TEST(adaptive_methods_follow_a_damped_mode)
{
    chain_t chain = {30, 0.5};
    for (int variant = 0; variant < 8; variant++) {
        ps_ode_t *ode = start_chain(&chain, (ps_ode_method_t)_i, variant & 1, 0);
        assert_ok(ps_ode_set_force_jacobian(ode, variant & 2 ? force_jacobian : NULL));
        assert_ok(ps_ode_set_linear_solver(ode, variant & 4 ? PS_ODE_SOLVER_DENSE
                                                            : PS_ODE_SOLVER_BANDED));
        if (variant & 2)
            assert_ok(ps_ode_check_jacobian(ode, 1e-6, NULL, NULL, NULL));
        assert_ok(ps_ode_advance(ode, 3));
        for (size_t i = 0; i < MASSES; i++)
            assert_near(component_of(ode, i), mode[i] * amplitude(&chain, variant & 1, 3), 1e-7);
        ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 1000);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* Far past critical damping the mode creeps at the rate k / c. */
START_TEST(a_stiff_chain_turns_implicit)
{
    chain_t chain = {1e9, 1e9};
    ps_ode_t *ode = start_chain(&chain, PS_ODE_AUTOMATIC, _i, 0);
    assert_ok(ps_ode_advance(ode, 2));
    assert_near(component_of(ode, 0), exp(-2), 1e-7);
    ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 500);
    ps_ode_destroy(ode);
}
END_TEST

/* For one mode, v1 = (v0 - h k q0) / (1 + h c + h^2 k) and q1 = q0 + h v1. */
START_TEST(the_linearized_step_is_stable_on_stiff_springs)
{
    chain_t chain = {1e6, 3};
    double h = 1.0 / 30, k = chain.stiffness * mode_factor(_i), c = chain.damping * mode_factor(_i);
    double q = 1, v = 0;
    ps_ode_t *ode = start_chain(&chain, PS_ODE_LINEARIZED_EULER, _i, h);
    assert_ok(ps_ode_set_force_jacobian(ode, force_jacobian));
    for (int step = 0; step < 3; step++) {
        v = (v - h * k * q) / (1 + h * c + h * h * k);
        q += h * v;
        assert_ok(ps_ode_step(ode, 1));
        assert_near(component_of(ode, 0), q, 1e-14);
        assert_near(component_of(ode, MASSES), v, 1e-12);
    }
    ps_ode_destroy(ode);
}
END_TEST

/* Its solution is cos(n a), with sin(a / 2) = omega h / 2, at one evaluation a step. */
START_TEST(verlet_keeps_its_amplitude)
{
    chain_t chain = {30, 0};
    const double h = 0.1, steps = 10000;
    ps_ode_t *ode = start_chain(&chain, PS_ODE_VERLET, _i, h);
    assert_ok(ps_ode_advance(ode, steps * h));
    double angle = 2 * asin(sqrt(chain.stiffness * mode_factor(_i)) * h / 2);
    assert_near(component_of(ode, 0), cos(steps * angle), 1e-10);
    ck_assert_uint_eq(counter_of(ode, PS_ODE_EVALUATIONS), steps + 1);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(verlet_has_order_two_with_damping_however_it_is_cut)
{
    chain_t chain = {30, 2};
    double errors[2];
    for (int level = 0; level < 2; level++) {
        ps_ode_t *whole = start_chain(&chain, PS_ODE_VERLET, _i, 0.01 / (1 + level));
        ps_ode_t *cut = start_chain(&chain, PS_ODE_VERLET, _i, 0.01 / (1 + level));
        assert_ok(ps_ode_advance(whole, 1));
        for (int part = 1; part <= 7; part++)
            assert_ok(ps_ode_advance(cut, part / 7.0));
        assert_same_state(whole, cut);
        errors[level] = component_of(whole, 0) - amplitude(&chain, _i, 1);
        ps_ode_destroy(whole);
        ps_ode_destroy(cut);
    }
    assert_near(log2(errors[0] / errors[1]), 2, 0.1);
}
END_TEST

REGISTER_LOOPS(second_order, PS_ODE_RADAU13 + 1, adaptive_methods_follow_a_damped_mode)
REGISTER_LOOPS(chain, 2, a_stiff_chain_turns_implicit,
               the_linearized_step_is_stable_on_stiff_springs, verlet_keeps_its_amplitude,
               verlet_has_order_two_with_damping_however_it_is_cut)
