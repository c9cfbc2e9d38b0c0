/* Polynomials in t, for 0 <= t <= 1. */
#ifndef PSI_GEOMETRY_POLYNOMIAL_H
#define PSI_GEOMETRY_POLYNOMIAL_H

enum {
    PSI_MAX_DEGREE = 14
};

typedef struct {
    int degree;
    double terms[PSI_MAX_DEGREE + 1]; /* from the constant up, and zero beyond the degree */
} psi_polynomial_t;

static inline double psi_polynomial_value(const psi_polynomial_t *polynomial, double t)
{
    double value = polynomial->terms[polynomial->degree];
    for (int k = polynomial->degree - 1; k >= 0; k--)
        value = value * t + polynomial->terms[k];
    return value;
}

/* sum += factor * addend. */
void psi_polynomial_add(psi_polynomial_t *sum, double factor, const psi_polynomial_t *addend);

/* Terms beyond PSI_MAX_DEGREE are left out of a product, and of the sum of terms[k] inner^k. */
psi_polynomial_t psi_polynomial_product(const psi_polynomial_t *a, const psi_polynomial_t *b);
psi_polynomial_t psi_polynomial_of(int count, const double *terms, const psi_polynomial_t *inner);

/* The root between two points at which it has these values, of opposite sign. */
double psi_polynomial_root(const psi_polynomial_t *polynomial, double from, double from_value,
                           double to, double to_value);

/* The turning points in order and then 1, and their number.  It is monotonic between them. */
int psi_polynomial_stops(const psi_polynomial_t *polynomial, double stops[PSI_MAX_DEGREE]);

#endif
