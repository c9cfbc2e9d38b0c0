/* Scaling by k / k0 moves the rim by up to R (k / k0 - 1), where R is its largest distance from the
 * centre.  That must be small beside the wavelength, which bounds the width times R.  It must also
 * be small beside the radius of any wall that bends inwards, which narrows the lowest windows. */
#include "spectrum/scaling/tiling.h"

static const double width_times_radius = 0.15;
static const double fewest_narrow = 100, most_narrow = 1e4;

psi_tiling_t psi_tiling_for(const psi_rim_t *rim, const psi_center_t *center, int refinement)
{
    double bend = 0;
    for (size_t i = 0; i < rim->count; i++)
        bend = psi_max(bend, -rim->samples[i].curvature * center->radius);
    double narrow = psi_min(psi_max(2 * bend * bend, fewest_narrow), most_narrow);
    return (psi_tiling_t){ldexp(width_times_radius / center->radius, -refinement),
                          ldexp(narrow, refinement), refinement};
}

static double start_of(const psi_tiling_t *tiling, size_t number)
{
    double square = (double)number * (double)number;
    return tiling->widest * (sqrt(square + tiling->narrow * tiling->narrow) - tiling->narrow);
}

psi_window_t psi_tiling_window(const psi_tiling_t *tiling, size_t number)
{
    return (psi_window_t){start_of(tiling, number), start_of(tiling, number + 1),
                          .refinement = tiling->refinement};
}

size_t psi_tiling_number(const psi_tiling_t *tiling, double k)
{
    double widths = k / tiling->widest;
    return (size_t)sqrt(widths * (widths + 2 * tiling->narrow));
}
