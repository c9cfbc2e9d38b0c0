/* A first program that uses each simulator, in the common part of C99 and C++. */
#include <physsim/physsim.h>

#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s (%s)\n", what, ps_last_error());
        exit(EXIT_FAILURE);
    }
}

#define RUN(call) require((call) == PS_OK, #call)

static double squircle(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x * x * x - y * y * y * y;
}

static int decay(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = -y[0];
    dydt[1] = -1000 * y[1];
    return 0;
}

static int decay_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t, (void)y, (void)user;
    dfdy[0] = -1;
    dfdy[3] = -1000;
    return 0;
}

static void bounce(const ps_shape_t *shape)
{
    ps_billiard_t *billiard;
    double particle[4] = {0.1, 0.2, 0.8, 0.6};
    RUN(ps_billiard_create(&billiard, shape));
    RUN(ps_billiard_set_particles(billiard, 1, particle));
    RUN(ps_billiard_advance(billiard, 10));
    RUN(ps_billiard_get_particles(billiard, 1, particle));
    printf("particle at (%.6f, %.6f)\n", particle[0], particle[1]);
    require(squircle(particle[0], particle[1], NULL) >= 0, "the particle is inside");
    RUN(ps_billiard_destroy(billiard));
}

static void sag(const ps_shape_t *shape)
{
    ps_membrane_t *drum;
    double height;
    RUN(ps_membrane_create(&drum, shape, 1.0 / 64, PS_FLOAT64));
    RUN(ps_membrane_set_gravity(drum, 9.81));
    RUN(ps_membrane_advance(drum, 2));
    RUN(ps_membrane_sample(drum, 0, 0, &height));
    printf("drum's centre at %.6f\n", height);
    require(height < 0, "the drum sags");
    RUN(ps_membrane_destroy(drum));
}

static void relax(void)
{
    ps_ode_t *ode;
    double y[2] = {100, 100};
    RUN(ps_ode_create(&ode, 2, decay, NULL));
    RUN(ps_ode_set_jacobian(ode, decay_jacobian));
    RUN(ps_ode_set_tolerances(ode, 1e-8, 1e-12));
    RUN(ps_ode_set_state(ode, 0, 2, y));
    RUN(ps_ode_advance(ode, 1));
    RUN(ps_ode_get_state(ode, 2, y));
    printf("y(1) = (%.6f, %.6f)\n", y[0], y[1]);
    require(y[0] > 36.78794 && y[0] < 36.78795, "y[0] is 100 / e");
    RUN(ps_ode_destroy(ode));
}

int main(void)
{
    ps_shape_t *shape;
    RUN(ps_shape_create_implicit(&shape, squircle, NULL, -1, -1, 1, 1));
    bounce(shape);
    sag(shape);
    relax();
    RUN(ps_shape_destroy(shape));
    return 0;
}
