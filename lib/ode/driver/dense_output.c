#include "ode/driver/dense_output.h"

#include <string.h>

bool psi_clip_negatives(const psi_problem_t *problem, double *y)
{
    bool cut = false;
    for (size_t k = 0; k < problem->nonnegative_count; k++)
        if (y[problem->nonnegative[k]] < 0) {
            y[problem->nonnegative[k]] = 0;
            cut = true;
        }
    return cut;
}

void psi_interpolate(const psi_problem_t *problem, const psi_interpolant_t *interpolant,
                     double time, double *y)
{
    double x = (time - interpolant->start) / interpolant->step;
    size_t stride = problem->stride;
    for (size_t first = 0; first < problem->size; first += PSI_PADDING) {
        double sums[PSI_PADDING] = {0};
        for (size_t k = interpolant->terms; k-- > 0;)
            for (size_t i = 0; i < PSI_PADDING; i++)
                sums[i] = sums[i] * x + interpolant->coefficients[k * stride + first + i];
        for (size_t i = 0; i < PSI_PADDING && first + i < problem->size; i++)
            y[first + i] = sums[i];
    }
    psi_clip_negatives(problem, y);
}

void psi_shorten_interpolant(const psi_problem_t *problem, psi_interpolant_t *interpolant,
                             double end)
{
    double share = (end - interpolant->start) / interpolant->step, power = 1;
    for (size_t k = 1; k < interpolant->terms; k++) {
        power *= share;
        for (size_t i = 0; i < problem->size; i++)
            interpolant->coefficients[k * problem->stride + i] *= power;
    }
    interpolant->step = end - interpolant->start;
}

void psi_export_interpolant(const psi_problem_t *problem, const psi_interpolant_t *interpolant,
                            double *rows)
{
    size_t size = problem->size;
    for (size_t k = 0; k < interpolant->terms; k++)
        memcpy(rows + k * size, interpolant->coefficients + k * problem->stride,
               size * sizeof *rows);
    memset(rows + interpolant->terms * size, 0,
           (PSI_TERMS - interpolant->terms) * size * sizeof *rows);
}
