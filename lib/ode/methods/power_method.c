/* The norm has no weights, since the iteration settles fastest where J is symmetric. */
#include "ode/methods/power_method.h"

#include "ode/equations.h"

#include <math.h>

enum {
    POWERS = 8
};

/* On a mesh in three dimensions the estimate is still about a tenth short. */
static const double margin = 1.2;

static void choose_start(const psi_integrator_t *integrator, const double *hint, double *x)
{
    size_t size = integrator->problem->size;
    double largest = hint ? psi_largest_magnitude(size, hint) : 0;
    double share = largest > 0 && isfinite(largest) ? sqrt(size) / largest : 0;
    for (size_t i = 0; i < size; i++)
        x[i] = psi_scatter(i) + (hint && share > 0 && isfinite(hint[i]) ? share * hint[i] : 0);
}

/* The multiple of x that moves y by about a tolerance or less, but by no less than its rounding. */
static double small_multiple(const psi_integrator_t *integrator, const double *x)
{
    const psi_problem_t *problem = integrator->problem;
    const double *y = integrator->state;
    double rounding = 0, square = 0;
    for (size_t i = 0; i < problem->size; i++) {
        rounding += fabs(x[i] * y[i]);
        square += x[i] * x[i];
    }
    double small = psi_min(1, 1e-5 / problem->precision) / psi_weighted_norm(problem, x, y, y);
    return psi_max(psi_max(small, 1e-11 * rounding / square), 0x1p-500);
}

ps_status_t psi_estimate_spectrum(psi_integrator_t *integrator, const double *hint,
                                  psi_spectrum_t *spectrum)
{
    size_t size = integrator->problem->size, stride = integrator->stride;
    double *x = integrator->scratch + stride, *moved = x + stride, *image = moved + stride;
    double *f = integrator->trial_interpolant.coefficients, ratio = 0, ratio_before = 0, cosine = 0;
    const double *y = integrator->state;
    PSI_TRY(psi_evaluate(integrator, integrator->slope, integrator->time, y, f));
    choose_start(integrator, hint, x);
    double multiple = small_multiple(integrator, x), scale = 1; /* which keeps x in range */
    for (int power = 0; power < POWERS; power++) {
        for (size_t i = 0; i < size; i++)
            moved[i] = y[i] + multiple * x[i];
        PSI_TRY(psi_evaluate(integrator, integrator->slope, integrator->time, moved, image));
        double before = 0, after = 0, overlap = 0, unit = 1 / (multiple * scale);
        for (size_t i = 0; i < size; i++) {
            double product = (image[i] - f[i]) * unit;
            before += x[i] * x[i];
            after += product * product;
            overlap += product * x[i];
            x[i] = product;
        }
        ratio_before = ratio;
        ratio = scale * sqrt(after / before);
        cosine = overlap / sqrt(after * before);
        if (!(ratio > 0 && isfinite(ratio)))
            break;
        multiple *= scale / ratio;
        if (power % 4 == 1)
            multiple = small_multiple(integrator, x);
        scale = ratio;
    }
    /* Two ratios together count a complex pair too. */
    spectrum->is_real = cosine * integrator->history.direction < -0.7;
    spectrum->radius = margin * (spectrum->is_real ? ratio : sqrt(ratio) * sqrt(ratio_before));
    return isfinite(spectrum->radius) ? PS_OK : PS_EOVERFLOW;
}
