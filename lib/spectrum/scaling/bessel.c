#include "spectrum/scaling/bessel.h"

#include "core/memory.h"

#include <stdlib.h>

/* Bessel's equation x y'' + y' + x y = 0 gives each term from the three before. */
static void expand(double x, psi_y0_t series[PSI_BESSEL_TERMS])
{
    double terms[PSI_BESSEL_TERMS + 1] = {y0(x), -y1(x)};
    for (int n = 0; n + 1 < PSI_BESSEL_TERMS; n++) {
        double sum = (n + 1) * (n + 1) * terms[n + 1] + x * terms[n] + (n > 0 ? terms[n - 1] : 0);
        terms[n + 2] = -sum / (x * (n + 1) * (n + 2));
    }
    for (int n = 0; n < PSI_BESSEL_TERMS; n++)
        series[n] = (psi_y0_t){terms[n], (n + 1) * terms[n + 1]};
}

ps_status_t psi_bessel_extend(psi_bessel_t *bessel, double end)
{
    if (end <= bessel->end)
        return PS_OK;
    size_t count = (size_t)ceil(end) * PSI_BESSEL_STEPS;
    psi_y0_t(*series)[PSI_BESSEL_TERMS] = psi_allocate(count, sizeof *series);
    if (!series)
        return PS_ENOMEM;
    for (size_t i = (size_t)PSI_BESSEL_START * PSI_BESSEL_STEPS; i < count; i++)
        expand(((double)i + 0.5) / PSI_BESSEL_STEPS, series[i]);
    free(bessel->series);
    *bessel = (psi_bessel_t){series, ceil(end)};
    return PS_OK;
}

void psi_bessel_release(psi_bessel_t *bessel)
{
    free(bessel->series);
}
