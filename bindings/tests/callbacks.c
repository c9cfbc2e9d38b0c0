/* Compiled callbacks for the tests that must run without numba. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

double squircle(double x, double y, void *user);
int reverse(uint64_t particle, int64_t wall, size_t count, const double *impact, double *velocity,
            void *user);
double sine(double t, void *user);
int rotation(double t, const double *y, double *dydt, void *user);

double squircle(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x * x * x - y * y * y * y;
}

int reverse(uint64_t particle, int64_t wall, size_t count, const double *impact, double *velocity,
            void *user)
{
    (void)particle, (void)wall, (void)count, (void)impact, (void)user;
    velocity[0] = -velocity[0];
    velocity[1] = -velocity[1];
    return 0;
}

double sine(double t, void *user)
{
    (void)user;
    return sin(t);
}

int rotation(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -y[0];
    return 0;
}
