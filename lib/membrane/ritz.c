/* G is made the identity through its own eigenvectors, which survives nearly dependent vectors
 * (Stathopoulos and Wu, SIAM J. Sci. Comput. 23, 2002).  Both steps use Jacobi's rotations. */
#include "membrane/ritz.h"

#include "core/memory.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SWEEPS = 50
};

static const double least_independence = 1e-14;

typedef struct {
    size_t count;
    psi_progress_t *progress;
    double fraction;
} work_t;

ps_status_t psi_ritz_create(psi_ritz_t *ritz, size_t count)
{
    size_t size = count * count;
    double *block = psi_allocate(4 * size + count, sizeof *block);
    if (!block)
        return PS_ENOMEM;
    *ritz = (psi_ritz_t){.count = count,
                         .gram = block,
                         .projection = block + size,
                         .vectors = block + 2 * size,
                         .spare = block + 3 * size,
                         .values = block + 4 * size};
    return PS_OK;
}

void psi_ritz_release(psi_ritz_t *ritz)
{
    free(ritz->gram);
}

static void rotate_rows(size_t count, double *first, double *second, double cosine, double sine)
{
    for (size_t i = 0; i < count; i++) {
        double a = first[i], b = second[i];
        first[i] = cosine * a - sine * b;
        second[i] = sine * a + cosine * b;
    }
}

/* Zero entry (p, q) of a symmetric matrix, unless it is negligible, and turn the rows alike. */
static bool annihilate(size_t n, double *matrix, double *rows, size_t p, size_t q)
{
    double *first = matrix + p * n, *second = matrix + q * n;
    double pp = first[p], qq = second[q], pq = first[q];
    if (fabs(pq) <= DBL_EPSILON * sqrt(fabs(pp)) * sqrt(fabs(qq)))
        return false;
    double cotangent = (qq - pp) / (2 * pq);
    double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    rotate_rows(n, first, second, cosine, sine);
    rotate_rows(n, rows + p * n, rows + q * n, cosine, sine);
    first[p] = pp - tangent * pq;
    second[q] = qq + tangent * pq;
    first[q] = second[p] = 0;
    for (size_t i = 0; i < n; i++) {
        matrix[i * n + p] = first[i];
        matrix[i * n + q] = second[i];
    }
    return true;
}

static ps_status_t diagonalize(const work_t *work, double *matrix, double *rows)
{
    bool turned = true;
    for (int sweep = 0; turned && sweep < MAX_SWEEPS; sweep++) {
        turned = false;
        for (size_t p = 0; p < work->count; p++) {
            for (size_t q = p + 1; q < work->count; q++)
                turned |= annihilate(work->count, matrix, rows, p, q);
            PSI_TRY(psi_progress_report(work->progress, work->fraction));
        }
    }
    return PS_OK;
}

static void mirror(size_t n, double *matrix)
{
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < a; b++)
            matrix[a * n + b] = matrix[b * n + a];
}

/* result = left right^T */
static ps_status_t multiply(const work_t *work, const double *left, const double *right,
                            double *result)
{
    size_t n = work->count;
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < n; b++) {
            double sum = 0;
            for (size_t i = 0; i < n; i++)
                sum += left[a * n + i] * right[b * n + i];
            result[a * n + b] = sum;
        }
        PSI_TRY(psi_progress_report(work->progress, work->fraction));
    }
    return PS_OK;
}

/* Make the rows of `vectors` a basis that is orthonormal in G. */
static ps_status_t orthonormalize(const work_t *work, psi_ritz_t *ritz)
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
    PSI_TRY(diagonalize(work, gram, ritz->vectors));
    ritz->independence = 1;
    for (size_t a = 0; a < n; a++) {
        double square = fmax(gram[a * n + a], least_independence);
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

ps_status_t psi_ritz_solve(psi_ritz_t *ritz, psi_progress_t *progress, double fraction)
{
    size_t n = ritz->count;
    work_t work = {n, progress, fraction};
    PSI_TRY(orthonormalize(&work, ritz));
    mirror(n, ritz->projection);
    PSI_TRY(multiply(&work, ritz->vectors, ritz->projection, ritz->spare));
    PSI_TRY(multiply(&work, ritz->spare, ritz->vectors, ritz->projection));
    mirror(n, ritz->projection);
    PSI_TRY(diagonalize(&work, ritz->projection, ritz->vectors));
    for (size_t a = 0; a < n; a++)
        ritz->values[a] = ritz->projection[a * n + a];
    sort_pairs(ritz);
    return PS_OK;
}
