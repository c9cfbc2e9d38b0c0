/* The Bessel function Y0 and its derivative, several times faster than libm's, from a table of
 * Taylor series.  They are good to about 1e-13. */
#ifndef PSI_SPECTRUM_SCALING_BESSEL_H
#define PSI_SPECTRUM_SCALING_BESSEL_H

#include "core/status.h"

#include <math.h>

enum {
    PSI_BESSEL_TERMS = 8,
    PSI_BESSEL_STEPS = 8, /* series to a unit of x */
    PSI_BESSEL_START = 2  /* nearer the singularity they converge too slowly */
};

/* Y0 and its derivative, or a term of the series of each. */
typedef double psi_y0_t __attribute__((vector_size(16), aligned(8)));

typedef struct {
    psi_y0_t (*series)[PSI_BESSEL_TERMS];
    double end; /* of the arguments that it covers */
} psi_bessel_t;

/* Extend the table, which starts zeroed, up to this argument. */
ps_status_t psi_bessel_extend(psi_bessel_t *bessel, double end);
void psi_bessel_release(psi_bessel_t *bessel);

static inline psi_y0_t psi_bessel_y0(const psi_bessel_t *bessel, double x)
{
    if (!(x >= PSI_BESSEL_START && x < bessel->end))
        return (psi_y0_t){y0(x), -y1(x)};
    int index = (int)(x * PSI_BESSEL_STEPS);
    const psi_y0_t *terms = bessel->series[index];
    double h = x - (index + 0.5) / PSI_BESSEL_STEPS, square = h * h;
    psi_y0_t low = (terms[0] + h * terms[1]) + square * (terms[2] + h * terms[3]);
    psi_y0_t high = (terms[4] + h * terms[5]) + square * (terms[6] + h * terms[7]);
    return low + square * square * high; /* Estrin's scheme has a short chain */
}

#endif
