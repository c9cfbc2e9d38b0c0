#include "geometry/polynomial.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

void psi_polynomial_add(psi_polynomial_t *sum, double factor, const psi_polynomial_t *addend)
{
    for (int k = 0; k <= addend->degree; k++)
        sum->terms[k] += factor * addend->terms[k];
    if (addend->degree > sum->degree)
        sum->degree = addend->degree;
}

psi_polynomial_t psi_polynomial_product(const psi_polynomial_t *a, const psi_polynomial_t *b)
{
    int degree = a->degree + b->degree;
    psi_polynomial_t product = {.degree = degree < PSI_MAX_DEGREE ? degree : PSI_MAX_DEGREE};
    for (int j = 0; j <= b->degree; j++)
        for (int i = 0; i <= a->degree && i + j <= PSI_MAX_DEGREE; i++)
            product.terms[i + j] += a->terms[i] * b->terms[j];
    return product;
}

/* Horner's rule.  A linear change of variable is the usual case, and is done in place. */
psi_polynomial_t psi_polynomial_of(int count, const double *terms, const psi_polynomial_t *inner)
{
    psi_polynomial_t sum = {0, {terms[count - 1]}};
    for (int k = count - 2; k >= 0; k--) {
        if (inner->degree == 1) {
            for (int i = ++sum.degree; i > 0; i--)
                sum.terms[i] = sum.terms[i] * inner->terms[0] + sum.terms[i - 1] * inner->terms[1];
            sum.terms[0] *= inner->terms[0];
        } else {
            sum = psi_polynomial_product(&sum, inner);
        }
        sum.terms[0] += terms[k];
    }
    return sum;
}

/* Newton's method from the secant's root, with bisection whenever it leaves the bracket. */
double psi_polynomial_root(const psi_polynomial_t *polynomial, double from, double from_value,
                           double to, double to_value)
{
    double t = from + (to - from) * (from_value / (from_value - to_value));
    for (int attempt = 0; attempt < 128; attempt++) {
        double value = polynomial->terms[polynomial->degree], slope = 0;
        for (int k = polynomial->degree - 1; k >= 0; k--) {
            slope = slope * t + value;
            value = value * t + polynomial->terms[k];
        }
        *((value < 0) == (from_value < 0) ? &from : &to) = t;
        double step = value / slope;
        if (value == 0 || to - from <= 4 * DBL_EPSILON * t)
            break;
        if (fabs(step) <= 0x1p-40 * t)
            return fmin(fmax(t - step, from), to);
        t = t - step > from && t - step < to ? t - step : (from + to) / 2;
    }
    return t;
}

static bool keeps_sign(const psi_polynomial_t *polynomial)
{
    double side = copysign(1, polynomial->terms[0]), least = fabs(polynomial->terms[0]);
    for (int k = 1; k <= polynomial->degree; k++)
        least += side * polynomial->terms[k] < 0 ? side * polynomial->terms[k] : 0;
    return least >= 0;
}

/* Between its own stops the derivative has one root or none.  The recursion ends at a derivative
 * whose constant term outweighs the others, which is seldom beyond the second. */
int psi_polynomial_stops(const psi_polynomial_t *polynomial, double stops[PSI_MAX_DEGREE])
{
    psi_polynomial_t slope = {.degree = polynomial->degree > 0 ? polynomial->degree - 1 : 0};
    for (int k = 1; k <= polynomial->degree; k++)
        slope.terms[k - 1] = k * polynomial->terms[k];
    int count = 0;
    if (slope.degree > 0 && !keeps_sign(&slope)) {
        double ends[PSI_MAX_DEGREE], from = 0, from_value = slope.terms[0];
        int stretches = psi_polynomial_stops(&slope, ends);
        for (int i = 0; i < stretches; i++) {
            double value = psi_polynomial_value(&slope, ends[i]);
            if ((i > 0 || from_value != 0) && (value < 0) != (from_value < 0))
                stops[count++] = psi_polynomial_root(&slope, from, from_value, ends[i], value);
            from = ends[i];
            from_value = value;
        }
    }
    stops[count] = 1;
    return count + 1;
}
