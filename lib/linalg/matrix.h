/* Where the entries of a square matrix lie, and where each is kept in its array of values. */
#ifndef PSI_LINALG_MATRIX_H
#define PSI_LINALG_MATRIX_H

#include "core/status.h"

#include <stdbool.h>

enum {
    PSI_MAX_DENSE_SIZE = 20000,
    PSI_MAX_ENTRIES = 2000000000 /* KLU and LAPACK count with int */
};

typedef enum {
    PSI_DENSE,
    PSI_BANDED,
    PSI_SPARSE
} psi_layout_t;

typedef struct {
    psi_layout_t layout;
    size_t size;
    uint64_t entries;             /* the length of an array of values */
    size_t lower, upper;          /* how far entries lie from the diagonal, in any layout */
    size_t *row_starts, *columns; /* owned; only for PSI_SPARSE */
} psi_pattern_t;

typedef struct {
    psi_pattern_t pattern;
    double *values; /* NULL for the identity, whose pattern is the diagonal */
} psi_matrix_t;

/* The entries of one row.  Entry k has its value at [first + k]. */
typedef struct {
    size_t first, count;
    size_t first_column;
    const size_t *columns; /* NULL if they are consecutive */
} psi_matrix_row_t;

/* Compressed rows as KLU counts them, and the order in which to eliminate.  The arrays must outlive
 * any factors that are made from them. */
typedef struct {
    size_t size;
    const int *starts, *indices, *order;
} psi_ordered_pattern_t;

psi_pattern_t psi_dense_pattern(size_t size);
psi_pattern_t psi_banded_pattern(size_t size, size_t lower, size_t upper);

/* Check and copy compressed sparse rows. */
ps_status_t psi_sparse_pattern(psi_pattern_t *pattern, size_t size, const size_t *row_starts,
                               size_t entries, const size_t *columns);
void psi_free_pattern(psi_pattern_t *pattern);

/* Copy a matrix without its zeros: as a band if it is diagonal, and otherwise as sparse rows. */
ps_status_t psi_compress_matrix(psi_matrix_t *matrix, const psi_pattern_t *pattern,
                                const double *values);
void psi_free_matrix(psi_matrix_t *matrix);

/* result += factor A x. */
void psi_add_matrix_product(const psi_pattern_t *pattern, const double *values, double factor,
                            const double *x, double *result);

/* The sum of the magnitudes in one row. */
double psi_row_norm(const psi_pattern_t *pattern, const double *values, size_t row);

static inline bool psi_is_diagonal(const psi_pattern_t *pattern)
{
    return pattern->layout == PSI_BANDED && pattern->lower + pattern->upper == 0;
}

static inline psi_matrix_row_t psi_pattern_row(const psi_pattern_t *pattern, size_t row)
{
    if (pattern->layout == PSI_DENSE)
        return (psi_matrix_row_t){.first = row * pattern->size, .count = pattern->size};
    if (pattern->layout == PSI_SPARSE) {
        size_t first = pattern->row_starts[row];
        return (psi_matrix_row_t){first, pattern->row_starts[row + 1] - first, 0,
                                  pattern->columns + first};
    }
    size_t left = row < pattern->lower ? row : pattern->lower;
    size_t room = pattern->size - 1 - row;
    size_t right = room < pattern->upper ? room : pattern->upper;
    return (psi_matrix_row_t){row * (pattern->lower + pattern->upper + 1) + pattern->lower - left,
                              left + 1 + right, row - left, NULL};
}

static inline size_t psi_row_column(const psi_matrix_row_t *row, size_t entry)
{
    return row->columns ? row->columns[entry] : row->first_column + entry;
}

static inline double psi_diagonal_entry(const psi_pattern_t *pattern, const double *values,
                                        size_t i)
{
    if (pattern->layout == PSI_DENSE)
        return values[i * pattern->size + i];
    if (pattern->layout == PSI_BANDED)
        return values[i * (pattern->lower + 1 + pattern->upper) + pattern->lower];
    for (size_t k = pattern->row_starts[i]; k < pattern->row_starts[i + 1]; k++)
        if (pattern->columns[k] == i)
            return values[k];
    return 0;
}

#endif
