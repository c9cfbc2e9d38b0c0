/* Compiled callbacks for the tests that must run without numba. */
#include <math.h>

double squircle(double x, double y, void *user);
double sine(double t, void *user);
int rotation(double t, const double *y, double *dydt, void *user);

double squircle(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x * x * x - y * y * y * y;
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
