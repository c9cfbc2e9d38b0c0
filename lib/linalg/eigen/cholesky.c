/* Cholesky's factorisation with diagonal pivoting, P G P^T = U^T U (Higham, Accuracy and Stability
 * of Numerical Algorithms, section 10.3), and W = U^-T P.  Row j of U and row j of U^-T are the
 * same combination of the rows before, so they share one row of memory, on either side of column j.
 */
#include "linalg/eigen/cholesky.h"

#include "core/minmax.h"
#include "core/progress.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A smaller pivot is lost in the rounding of G. */
static const double least_pivot = 1e-14;

typedef struct {
    const psi_eigen_kernels_t *kernels;
    const double *gram;
    psi_orthonormal_basis_t *basis;
    double *scales; /* make G's diagonal 1 */
    double *pivots; /* what is left of that diagonal */
    double *factors;
} factoring_t;

static void swap(double *first, double *second)
{
    double kept = *first;
    *first = *second;
    *second = kept;
}

static void choose_pivot(const factoring_t *work, size_t j)
{
    psi_orthonormal_basis_t *basis = work->basis;
    size_t n = basis->count, best = j, displaced = basis->order[j];
    for (size_t i = j + 1; i < n; i++)
        if (work->pivots[i] > work->pivots[best])
            best = i;
    basis->order[j] = basis->order[best];
    basis->order[best] = displaced;
    swap(&work->pivots[j], &work->pivots[best]);
    for (size_t i = 0; i < j; i++) {
        double *row = basis->rows + i * n;
        swap(&row[j], &row[best]);
        work->factors[i] = -row[j];
        row[j] = 0;
    }
}

static void eliminate(const factoring_t *work, size_t j)
{
    psi_orthonormal_basis_t *basis = work->basis;
    size_t n = basis->count, own = basis->order[j];
    double *row = basis->rows + j * n;
    for (size_t i = 0; i < n; i++) {
        size_t other = basis->order[i];
        size_t entry = psi_min_size(own, other) * n + psi_max_size(own, other);
        row[i] = i > j ? work->gram[entry] * work->scales[own] * work->scales[other] : i == j;
    }
    work->kernels->add_rows(j, work->factors, n, basis->rows, row);
    bool is_independent = work->pivots[j] > least_pivot;
    double scale = 1 / sqrt(is_independent ? work->pivots[j] : least_pivot), square = 0;
    for (size_t i = 0; i <= j; i++) {
        row[i] *= scale;
        square += row[i] * row[i];
    }
    for (size_t i = j + 1; i < n; i++) {
        row[i] *= is_independent ? scale : 0;
        work->pivots[i] -= row[i] * row[i];
    }
    basis->rank += is_independent;
    basis->independence = psi_min(basis->independence, 1 / square);
}

static void undo_pivoting(const factoring_t *work, double *row)
{
    const psi_orthonormal_basis_t *basis = work->basis;
    memcpy(work->factors, row, basis->count * sizeof *row);
    for (size_t i = 0; i < basis->count; i++)
        row[basis->order[i]] = work->factors[i] * work->scales[basis->order[i]];
}

ps_status_t psi_orthonormalize(const psi_eigen_kernels_t *kernels, const double *gram,
                               psi_orthonormal_basis_t *basis)
{
    size_t n = basis->count, operations = 0;
    factoring_t work = {kernels, gram, basis, basis->spare, basis->spare + n, basis->spare + 2 * n};
    for (size_t i = 0; i < n; i++) {
        basis->order[i] = i;
        work.scales[i] = 1 / sqrt(psi_max(gram[i * n + i], DBL_MIN));
        work.pivots[i] = gram[i * n + i] > DBL_MIN;
    }
    basis->rank = 0;
    basis->independence = 1;
    for (size_t j = 0; j < n; j++) {
        choose_pivot(&work, j);
        eliminate(&work, j);
        PSI_TRY(psi_poll_work(&operations, j * n));
    }
    for (size_t j = 0; j < n; j++) {
        undo_pivoting(&work, basis->rows + j * n);
        PSI_TRY(psi_poll_round(j));
    }
    return PS_OK;
}
