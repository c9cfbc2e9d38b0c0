#include "ode/model/layout.h"

#include "core/memory.h"
#include "core/minmax.h"

#include <stdlib.h>

ps_status_t psi_choose_layout(ps_ode_t *ode)
{
    const psi_derivatives_t *jacobian = &ode->model->derivatives;
    size_t n = ode->model->size, lower = 0, upper = 0;
    for (size_t row = 0; row < n; row++)
        for (size_t k = jacobian->row_starts[row]; k < jacobian->row_starts[row + 1]; k++) {
            lower = psi_max_size(lower, row - psi_min_size(row, jacobian->columns[k]));
            upper = psi_max_size(upper, psi_max_size(row, jacobian->columns[k]) - row);
        }
    size_t width = lower + 1 + upper;
    double per_row = (double)jacobian->entries / (double)n + 1;
    bool is_sparse = n > (size_t)2 * PSI_LARGEST_INVERSE && 10 * per_row < n &&
                     width > 8 * per_row && ps_has_feature("klu");
    if (is_sparse)
        return ps_ode_set_sparse(ode, n, jacobian->row_starts, jacobian->entries,
                                 jacobian->columns);
    if (n > PSI_LARGEST_INVERSE && 3 * width < n && (double)n * width <= PSI_MAX_ENTRIES)
        return ps_ode_set_banded(ode, lower, upper);
    return psi_place_entries(ode->model, &ode->problem.pattern);
}

/* `in_row` has room for a row's place of each column.  Earlier rows' places are all lower. */
static ps_status_t place_row(const psi_derivatives_t *jacobian, const psi_pattern_t *pattern,
                             size_t row, size_t *in_row, size_t *places)
{
    psi_matrix_row_t slots = psi_pattern_row(pattern, row);
    for (size_t k = 0; slots.columns && k < slots.count; k++)
        in_row[slots.columns[k]] = slots.first + k + 1;
    for (size_t k = jacobian->row_starts[row]; k < jacobian->row_starts[row + 1]; k++) {
        size_t column = jacobian->columns[k];
        size_t slot =
            slots.columns ? in_row[column] - 1 - slots.first : column - slots.first_column;
        if (slot >= slots.count)
            return psi_fail(PS_EINVAL,
                            "the layout leaves out entry (%zu, %zu) of the model's Jacobian", row,
                            column);
        places[k] = slots.first + slot;
    }
    return PS_OK;
}

ps_status_t psi_place_entries(psi_ode_model_t *model, const psi_pattern_t *pattern)
{
    size_t *in_row = psi_allocate(model->size, sizeof *in_row);
    size_t *places = psi_allocate(model->derivatives.entries, sizeof *places);
    ps_status_t status = in_row && places ? PS_OK : PS_ENOMEM;
    for (size_t row = 0; status == PS_OK && row < model->size; row++)
        status = place_row(&model->derivatives, pattern, row, in_row, places);
    free(in_row);
    free(status == PS_OK ? model->places : places);
    if (status == PS_OK)
        model->places = places;
    return status;
}
