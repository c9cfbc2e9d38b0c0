/* Rounding to odd picks, of an inexact value's two neighbours, the one whose last bit is set.  That
 * bit records that something was dropped, so a later rounding to fewer digits is correct (Boldo and
 * Melquiond's emulation of the fused multiply-add).  All of this assumes rounding to nearest. */
#include "core/system/fma.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef PSI_HAVE_SOFTWARE_FMA

/* a + b - sum, exactly, where sum is the rounded a + b (Knuth's two-sum). */
#define SUM_ERROR(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

static double sum_to_odd(double a, double b)
{
    union {
        double value;
        uint64_t bits;
    } sum = {a + b};
    double error = SUM_ERROR(a, b, sum.value);
    if (error < 0 || error > 0)
        sum.bits = (sum.bits - ((error < 0) != (sum.value < 0))) | 1;
    return sum.value;
}

/* The product of two floats is exact as a double. */
float psi_software_fmaf(float a, float b, float c)
{
    return (float)sum_to_odd((double)a * b, c);
}

/* And that of two doubles in quadruple precision, which is slow but covers every exponent. */
static double fma_in_quadruple(double a, double b, double c)
{
    __float128 product = (__float128)a * b;
    union {
        __float128 value;
        unsigned __int128 bits;
    } sum = {product + c};
    __float128 error = SUM_ERROR(product, (__float128)c, sum.value);
    if (error < 0 || error > 0)
        sum.bits = (sum.bits - ((error < 0) != (sum.value < 0))) | 1;
    return (double)sum.value;
}

/* The upper 26 bits (Veltkamp). */
static double upper_half(double x)
{
    double scaled = (0x1p27 + 1) * x;
    return scaled - (scaled - x);
}

/* a b - product, exactly (Dekker). */
static double product_error(double a, double b, double product)
{
    double a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1;
    return ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2;
}

/* With such operands no partial result overflows or underflows. */
static bool is_moderate(double x)
{
    return fabs(x) > 0x1p-400 && fabs(x) < 0x1p400;
}

double psi_software_fma(double a, double b, double c)
{
    double product = a * b, sum = product + c;
    if (a == 0 || b == 0)
        return sum;
    if (!is_moderate(a) || !is_moderate(b) || !(c == 0 || is_moderate(c)))
        return fma_in_quadruple(a, b, c);
    return sum + sum_to_odd(SUM_ERROR(product, c, sum), product_error(a, b, product));
}

#endif
