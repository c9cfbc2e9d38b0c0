#include "formula/models/models.h"

const char robertson_text[] = "param k1 = 0.04, k2 = 3e7, k3 = 1e4\n"
                              "a' = -k1*a + k3*b*c\n"
                              "b' = k1*a - k3*b*c - k2*b^2\n"
                              "c' = k2*b^2\n";

const double robertson_at_40[3] = {0.7158270687194, 9.185534764558e-6, 0.2841637457458};

ps_ode_t *model_of(const char *text, double relative, double absolute)
{
    ps_ode_t *ode;
    assert_ok(ps_ode_create_formula(&ode, text));
    assert_ok(ps_ode_set_tolerances(ode, relative, absolute));
    return ode;
}

int robertson_batch(size_t lanes, const double *t, const double *y, const double *k, double *dydt,
                    void *user)
{
    (void)t, (void)user;
    for (size_t i = 0; i < lanes; i++) {
        double a = y[i], b = y[lanes + i], c = y[2 * lanes + i];
        dydt[i] = k[2 * lanes + i] * b * c - k[i] * a;
        dydt[2 * lanes + i] = k[lanes + i] * b * b;
        dydt[lanes + i] = -dydt[i] - dydt[2 * lanes + i];
    }
    return 0;
}

int robertson_batch_jacobian(size_t lanes, const double *t, const double *y, const double *k,
                             double *dfdy, void *user)
{
    (void)t, (void)user;
    for (size_t i = 0; i < lanes; i++) {
        double b = y[lanes + i], c = y[2 * lanes + i];
        dfdy[i] = -k[i];
        dfdy[lanes + i] = k[2 * lanes + i] * c;
        dfdy[2 * lanes + i] = k[2 * lanes + i] * b;
        dfdy[7 * lanes + i] = 2 * k[lanes + i] * b;
        for (size_t j = 0; j < 3; j++)
            dfdy[(3 + j) * lanes + i] = -dfdy[j * lanes + i] - dfdy[(6 + j) * lanes + i];
    }
    return 0;
}

void solve_to(ps_ode_t *ode, double end, double *y)
{
    assert_ok(ps_ode_set_state(ode, 0, ps_ode_size(ode), y));
    assert_ok(ps_ode_advance(ode, end));
    assert_ok(ps_ode_get_state(ode, ps_ode_size(ode), y));
}

uint64_t count_of(const ps_ode_t *ode, ps_ode_counter_t counter)
{
    uint64_t value;
    assert_ok(ps_ode_get_counter(ode, counter, &value));
    return value;
}
