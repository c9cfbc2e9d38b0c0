#include "linalg/matrix.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

psi_pattern_t psi_dense_pattern(size_t size)
{
    return (psi_pattern_t){PSI_DENSE, size, (uint64_t)size * size, size - 1, size - 1, NULL, NULL};
}

psi_pattern_t psi_banded_pattern(size_t size, size_t lower, size_t upper)
{
    uint64_t entries = (uint64_t)size * (lower + 1 + upper);
    return (psi_pattern_t){PSI_BANDED, size, entries, lower, upper, NULL, NULL};
}

void psi_free_pattern(psi_pattern_t *pattern)
{
    free(pattern->row_starts);
    free(pattern->columns);
}

void psi_free_matrix(psi_matrix_t *matrix)
{
    psi_free_pattern(&matrix->pattern);
    free(matrix->values);
}

static void widen(psi_pattern_t *pattern, size_t row, size_t column)
{
    if (row > column && row - column > pattern->lower)
        pattern->lower = row - column;
    if (column > row && column - row > pattern->upper)
        pattern->upper = column - row;
}

static ps_status_t check_row_starts(size_t size, const size_t *row_starts, size_t entries)
{
    if (row_starts[0] != 0 || row_starts[size] != entries)
        return psi_fail(PS_EINVAL, "row_starts runs from %zu to %zu, not from 0 to the %zu entries",
                        row_starts[0], row_starts[size], entries);
    for (size_t i = 0; i < size; i++)
        if (row_starts[i] > row_starts[i + 1])
            return psi_fail(PS_EINVAL, "row_starts falls from %zu to %zu after row %zu",
                            row_starts[i], row_starts[i + 1], i);
    return PS_OK;
}

/* seen[j] is one more than the latest row with an entry in column j. */
static ps_status_t scan_columns(psi_pattern_t *pattern, size_t *seen)
{
    for (size_t i = 0; i < pattern->size; i++)
        for (size_t k = pattern->row_starts[i]; k < pattern->row_starts[i + 1]; k++) {
            size_t column = pattern->columns[k];
            if (column >= pattern->size)
                return psi_fail(PS_EINVAL, "columns[%zu] is %zu, but the matrix has %zu columns", k,
                                column, pattern->size);
            if (seen[column] == i + 1)
                return psi_fail(PS_EINVAL, "row %zu lists column %zu twice", i, column);
            seen[column] = i + 1;
            widen(pattern, i, column);
        }
    return PS_OK;
}

ps_status_t psi_sparse_pattern(psi_pattern_t *pattern, size_t size, const size_t *row_starts,
                               size_t entries, const size_t *columns)
{
    PSI_REQUIRE_POINTER(row_starts);
    PSI_REQUIRE_POINTER(columns);
    PSI_TRY(psi_check_limit("the number of entries", entries, PSI_MAX_ENTRIES));
    PSI_TRY(check_row_starts(size, row_starts, entries));

    psi_pattern_t copy = {.layout = PSI_SPARSE, .size = size, .entries = entries};
    copy.row_starts = psi_duplicate(row_starts, size + 1, sizeof *row_starts);
    copy.columns = psi_duplicate(columns, entries, sizeof *columns);
    size_t *seen = psi_allocate(size, sizeof *seen);
    ps_status_t status =
        copy.row_starts && copy.columns && seen ? scan_columns(&copy, seen) : PS_ENOMEM;
    free(seen);
    if (status == PS_OK)
        *pattern = copy;
    else
        psi_free_pattern(&copy);
    return status;
}

static psi_pattern_t measure_nonzeros(const psi_pattern_t *pattern, const double *values)
{
    psi_pattern_t found = {.layout = PSI_SPARSE, .size = pattern->size};
    for (size_t i = 0; i < pattern->size; i++) {
        psi_matrix_row_t row = psi_pattern_row(pattern, i);
        for (size_t k = 0; k < row.count; k++)
            if (values[row.first + k] != 0) {
                found.entries++;
                widen(&found, i, psi_row_column(&row, k));
            }
    }
    return found.lower + found.upper > 0 ? found : psi_banded_pattern(pattern->size, 0, 0);
}

static void copy_nonzeros(psi_matrix_t *matrix, const psi_pattern_t *pattern, const double *values)
{
    size_t *row_starts = matrix->pattern.row_starts, next = 0;
    for (size_t i = 0; i < pattern->size; i++) {
        psi_matrix_row_t row = psi_pattern_row(pattern, i);
        for (size_t k = 0; k < row.count; k++) {
            if (values[row.first + k] == 0)
                continue;
            matrix->values[row_starts ? next : i] = values[row.first + k];
            if (row_starts)
                matrix->pattern.columns[next++] = psi_row_column(&row, k);
        }
        if (row_starts)
            row_starts[i + 1] = next;
    }
}

ps_status_t psi_compress_matrix(psi_matrix_t *matrix, const psi_pattern_t *pattern,
                                const double *values)
{
    psi_matrix_t copy = {.pattern = measure_nonzeros(pattern, values)};
    bool sparse = copy.pattern.layout == PSI_SPARSE;
    copy.values = psi_allocate(copy.pattern.entries, sizeof *copy.values);
    if (sparse) {
        copy.pattern.row_starts = psi_allocate(pattern->size + 1, sizeof(size_t));
        copy.pattern.columns = psi_allocate(copy.pattern.entries, sizeof(size_t));
    }
    if (!copy.values || (sparse && !(copy.pattern.row_starts && copy.pattern.columns))) {
        psi_free_matrix(&copy);
        return PS_ENOMEM;
    }
    copy_nonzeros(&copy, pattern, values);
    *matrix = copy;
    return PS_OK;
}

void psi_add_matrix_product(const psi_pattern_t *pattern, const double *values, double factor,
                            const double *x, double *result)
{
    if (psi_is_diagonal(pattern)) {
        for (size_t i = 0; i < pattern->size; i++)
            result[i] += factor * (values ? values[i] * x[i] : x[i]);
        return;
    }
    for (size_t i = 0; i < pattern->size; i++) {
        psi_matrix_row_t row = psi_pattern_row(pattern, i);
        double sum = 0;
        for (size_t k = 0; k < row.count; k++)
            sum += values[row.first + k] * x[psi_row_column(&row, k)];
        result[i] += factor * sum;
    }
}

double psi_row_norm(const psi_pattern_t *pattern, const double *values, size_t row)
{
    if (!values)
        return 1;
    psi_matrix_row_t entries = psi_pattern_row(pattern, row);
    double sum = 0;
    for (size_t k = 0; k < entries.count; k++)
        sum += fabs(values[entries.first + k]);
    return sum;
}
