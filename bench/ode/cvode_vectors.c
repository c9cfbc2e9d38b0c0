/* SUNDIALS' serial vector as it is distributed is not built for this processor.  These take the
 * place of the operations in which its Krylov solves spend their time. */
#include "cvode_vectors.h"

#include <math.h>
#include <nvector/nvector_serial.h>

enum {
    SUMS = 16 /* independent ones, which the compiler turns into vectors */
};

static void linear_sum(double a, N_Vector x, double b, N_Vector y, N_Vector z)
{
    const double *first = NV_DATA_S(x), *second = NV_DATA_S(y);
    double *result = NV_DATA_S(z);
#pragma GCC ivdep
    for (long i = 0, n = NV_LENGTH_S(x); i < n; i++)
        result[i] = a * first[i] + b * second[i];
}

static void scale(double factor, N_Vector x, N_Vector z)
{
    const double *values = NV_DATA_S(x);
    double *result = NV_DATA_S(z);
#pragma GCC ivdep
    for (long i = 0, n = NV_LENGTH_S(x); i < n; i++)
        result[i] = factor * values[i];
}

static void product(N_Vector x, N_Vector y, N_Vector z)
{
    const double *first = NV_DATA_S(x), *second = NV_DATA_S(y);
    double *result = NV_DATA_S(z);
#pragma GCC ivdep
    for (long i = 0, n = NV_LENGTH_S(x); i < n; i++)
        result[i] = first[i] * second[i];
}

static void quotient(N_Vector x, N_Vector y, N_Vector z)
{
    const double *first = NV_DATA_S(x), *second = NV_DATA_S(y);
    double *result = NV_DATA_S(z);
#pragma GCC ivdep
    for (long i = 0, n = NV_LENGTH_S(x); i < n; i++)
        result[i] = first[i] / second[i];
}

static inline double add_products(N_Vector x, N_Vector y, int squared)
{
    const double *first = NV_DATA_S(x), *second = NV_DATA_S(y);
    double sums[SUMS] = {0}, total = 0;
    long i = 0;
    for (const long n = NV_LENGTH_S(x); i + SUMS <= n; i += SUMS)
        for (long k = 0; k < SUMS; k++) {
            const double term = first[i + k] * second[i + k];
            sums[k] += squared ? term * term : term;
        }
    for (; i < NV_LENGTH_S(x); i++)
        total += first[i] * second[i] * (squared ? first[i] * second[i] : 1);
    for (long k = 0; k < SUMS; k++)
        total += sums[k];
    return total;
}

static double dot(N_Vector x, N_Vector y)
{
    return add_products(x, y, 0);
}

static double weighted_norm(N_Vector x, N_Vector weights)
{
    return sqrt(add_products(x, weights, 1) / NV_LENGTH_S(x));
}

void use_native_operations(N_Vector vector)
{
    vector->ops->nvlinearsum = linear_sum;
    vector->ops->nvscale = scale;
    vector->ops->nvprod = product;
    vector->ops->nvdiv = quotient;
    vector->ops->nvdotprod = dot;
    vector->ops->nvwrmsnorm = weighted_norm;
}
