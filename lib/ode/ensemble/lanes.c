#include "ode/ensemble/lanes.h"

#include "core/memory.h"

#include <stdlib.h>

enum {
    COMMON_VECTORS = 8
};

ps_status_t psi_create_lanes(psi_lanes_t **lanes, const psi_problem_t *problem,
                             const psi_batch_programs_t *programs, const psi_lane_method_t *method)
{
    size_t n = problem->size, order = method->is_implicit ? n : 0;
    size_t rows = (COMMON_VECTORS + method->terms + method->vectors + order) * n;
    PSI_TRY(psi_allocate_aligned((void **)lanes, 1,
                                 sizeof **lanes + rows * sizeof(psi_lane_row_t) +
                                     order * order / 2 * sizeof(psi_lane_exchange_t)));
    psi_lanes_t *made = *lanes;
    made->problem = problem;
    made->method = method;
    made->state = (psi_lane_row_t *)(made + 1);
    made->derivative = made->state + n;
    made->trial = made->derivative + n;
    made->trial_derivative = made->trial + n;
    made->lower = made->trial_derivative + n;
    made->upper = made->lower + n;
    made->argument = made->upper + n;
    made->value = made->argument + n;
    made->coefficients = made->value + n;
    made->work = made->coefficients + method->terms * n;
    made->matrix = made->work + method->vectors * n;
    made->exchanges = (psi_lane_exchange_t *)(made->matrix + order * n);
    return psi_create_batch(&made->batch, programs,
                            method->prepare ? &programs->series_graph
                                            : &programs->model->formula.graph);
}

void psi_destroy_lanes(psi_lanes_t *lanes)
{
    if (lanes)
        psi_free_batch(&lanes->batch);
    psi_free_aligned(lanes);
}
