/* G is made the identity through its own eigenvectors, which survives nearly dependent vectors
 * (Stathopoulos and Wu, SIAM J. Sci. Comput. 23, 2002). */
#include "linalg/eigen/rayleigh_ritz.h"

#include "core/memory.h"
#include "core/progress.h"
#include "linalg/eigen/symmetric_qr.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double least_independence = 1e-14;

ps_status_t psi_ritz_create(psi_ritz_t *ritz, size_t count)
{
    size_t size = count * count;
    double *block = psi_allocate(3 * size + 3 * count, sizeof *block);
    if (!block)
        return PS_ENOMEM;
    *ritz = (psi_ritz_t){.count = count,
                         .gram = block,
                         .projection = block + size,
                         .vectors = block + 2 * size,
                         .spare = block + 3 * size + count,
                         .values = block + 3 * size};
    return PS_OK;
}

void psi_ritz_release(psi_ritz_t *ritz)
{
    free(ritz->gram);
}

static void mirror(size_t n, double *matrix)
{
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < a; b++)
            matrix[a * n + b] = matrix[b * n + a];
}

/* result = (left right)^T */
static ps_status_t multiply(const psi_dense_work_t *work, const double *left, const double *right,
                            double *result)
{
    size_t n = work->count;
    for (size_t a = 0; a < n; a++) {
        psi_mix_rows(n, left + a * n, n, n, right, work->spare);
        for (size_t b = 0; b < n; b++)
            result[b * n + a] = work->spare[b];
        PSI_TRY(psi_poll());
    }
    return PS_OK;
}

/* Make the rows of `vectors` a basis that is orthonormal in G. */
static ps_status_t orthonormalize(const psi_dense_work_t *work, psi_ritz_t *ritz)
{
    size_t n = ritz->count;
    double *gram = ritz->gram, *scales = ritz->values;
    memset(ritz->vectors, 0, n * n * sizeof *ritz->vectors);
    for (size_t a = 0; a < n; a++)
        scales[a] = ritz->vectors[a * n + a] = 1 / sqrt(fmax(gram[a * n + a], DBL_MIN));
    for (size_t a = 0; a < n; a++)
        for (size_t b = a; b < n; b++)
            gram[a * n + b] = gram[a * n + b] * scales[a] * scales[b];
    mirror(n, gram);
    PSI_TRY(psi_diagonalize(work, gram, ritz->values, ritz->vectors));
    ritz->independence = 1;
    for (size_t a = 0; a < n; a++) {
        double square = fmax(ritz->values[a], least_independence);
        ritz->independence = fmin(ritz->independence, square);
        for (size_t b = 0; b < n; b++)
            ritz->vectors[a * n + b] /= sqrt(square);
    }
    return PS_OK;
}

static void swap(double *first, double *second)
{
    double kept = *first;
    *first = *second;
    *second = kept;
}

static void sort_pairs(psi_ritz_t *ritz)
{
    size_t n = ritz->count;
    for (size_t a = 0; a < n; a++) {
        size_t least = a;
        for (size_t b = a + 1; b < n; b++)
            if (ritz->values[b] < ritz->values[least])
                least = b;
        swap(&ritz->values[a], &ritz->values[least]);
        for (size_t i = 0; i < n; i++)
            swap(&ritz->vectors[a * n + i], &ritz->vectors[least * n + i]);
    }
}

ps_status_t psi_ritz_solve(psi_ritz_t *ritz)
{
    size_t n = ritz->count;
    psi_dense_work_t work = {n, ritz->spare};
    PSI_TRY(orthonormalize(&work, ritz));
    mirror(n, ritz->projection);
    PSI_TRY(multiply(&work, ritz->vectors, ritz->projection, ritz->gram));
    PSI_TRY(multiply(&work, ritz->vectors, ritz->gram, ritz->projection));
    mirror(n, ritz->projection);
    PSI_TRY(psi_diagonalize(&work, ritz->projection, ritz->values, ritz->vectors));
    sort_pairs(ritz);
    return PS_OK;
}
