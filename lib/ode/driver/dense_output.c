#include "ode/driver/dense_output.h"

#include <string.h>

bool psi_cut_dips(const psi_problem_t *problem, double *y)
{
    bool cut = false;
    for (size_t k = 0; k < problem->nonnegative_count; k++)
        if (y[problem->nonnegative[k]] < 0) {
            y[problem->nonnegative[k]] = 0;
            cut = true;
        }
    return cut;
}

void psi_segment_value(const psi_problem_t *problem, const psi_segment_t *segment, double time,
                       double *y)
{
    double x = (time - segment->start) / segment->step;
    size_t stride = problem->stride;
    for (size_t first = 0; first < problem->size; first += PSI_PADDING) {
        double sums[PSI_PADDING] = {0};
        for (size_t k = segment->terms; k-- > 0;)
            for (size_t i = 0; i < PSI_PADDING; i++)
                sums[i] = sums[i] * x + segment->coefficients[k * stride + first + i];
        for (size_t i = 0; i < PSI_PADDING && first + i < problem->size; i++)
            y[first + i] = sums[i];
    }
    psi_cut_dips(problem, y);
}

void psi_shorten_segment(const psi_problem_t *problem, psi_segment_t *segment, double end)
{
    double share = (end - segment->start) / segment->step, power = 1;
    for (size_t k = 1; k < segment->terms; k++) {
        power *= share;
        for (size_t i = 0; i < problem->size; i++)
            segment->coefficients[k * problem->stride + i] *= power;
    }
    segment->step = end - segment->start;
}

void psi_export_segment(const psi_problem_t *problem, const psi_segment_t *segment, double *rows)
{
    size_t size = problem->size;
    for (size_t k = 0; k < segment->terms; k++)
        memcpy(rows + k * size, segment->coefficients + k * problem->stride, size * sizeof *rows);
    memset(rows + segment->terms * size, 0, (PSI_TERMS - segment->terms) * size * sizeof *rows);
}
