/* A power whose last bit, unlike libm's, does not depend on the processor. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_POWER_H
#define PSI_MEMBRANE_ATTACHMENTS_POWER_H

#include <math.h>

/* For a positive base, by log m = 2 atanh((m - 1) / (m + 1)) and the Taylor series of exp. */
static inline double psi_power(double base, double exponent)
{
    const double log_2 = 0.693147180559945309;
    int binary;
    double mantissa = frexp(base, &binary);
    if (mantissa < 0.7) {
        mantissa *= 2;
        binary--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1), series = 0;
#pragma GCC unroll 16
    for (int odd = 21; odd > 0; odd -= 2)
        series = series * (ratio * ratio) + 1.0 / odd;

    double bits = fmin(fmax(exponent * (binary + 2 / log_2 * ratio * series), -2000), 2000);
    double whole = floor(bits + 0.5), rest = (bits - whole) * log_2, power = 1;
#pragma GCC unroll 16
    for (int order = 13; order > 0; order--)
        power = 1 + power * (rest * (1.0 / order));
    return ldexp(power, (int)whole);
}

#endif
