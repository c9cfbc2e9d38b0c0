/* Householder's reduction to tridiagonal form, then implicit QR steps with Wilkinson's shift
 * (Golub and Van Loan, Matrix Computations, section 8.3).  The reflections and rotations are kept,
 * and applied in reverse to a strip of unit vectors.  That stays in the cache, and an eigenvector
 * that is not wanted costs nothing. */
#include "linalg/eigen/symmetric_qr.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "core/progress.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STEPS_PER_VALUE = 30
};

/* The diagonal, and the entries beside it. */
typedef struct {
    double *d, *e;
} tridiagonal_t;

ps_status_t psi_qr_create(psi_symmetric_qr_t *qr, size_t capacity)
{
    *qr = (psi_symmetric_qr_t){.kernels = PSI_SELECT_KERNELS(psi_eigen_kernels)};
    void *strip;
    PSI_TRY(psi_allocate_aligned(&strip, capacity, PSI_STRIP * sizeof(double)));
    qr->strip = strip;
    qr->eigenvalues = psi_allocate(capacity, sizeof *qr->eigenvalues);
    return qr->eigenvalues ? PS_OK : PS_ENOMEM;
}

void psi_qr_release(psi_symmetric_qr_t *qr)
{
    free(qr->eigenvalues);
    free(qr->steps);
    free(qr->rotations);
    psi_free_aligned(qr->strip);
}

static double dot(size_t length, const double *first, const double *second)
{
    double sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += first[i] * second[i];
    return sum;
}

/* Replace x by the v for which I - v v^T takes x to the first axis, and return where on it. */
static double find_reflection(size_t length, double *x)
{
    double square = dot(length, x, x);
    if (square < DBL_MIN / DBL_EPSILON) {
        memset(x, 0, length * sizeof *x);
        return 0;
    }
    double image = -copysign(sqrt(square), x[0]), scale = 1 / sqrt(square - image * x[0]);
    x[0] -= image;
    for (size_t i = 0; i < length; i++)
        x[i] *= scale;
    return image;
}

/* Each v takes the place of its row.  One pass over the rows below applies the reflection before,
 * and multiplies by this one. */
static ps_status_t reduce(size_t n, const psi_symmetric_qr_t *qr, double *matrix, tridiagonal_t t)
{
    double *w = t.e + n, *image = w + n;
    memset(w, 0, n * sizeof *w);
    const double *v = w;
    size_t work = 0;
    for (size_t k = 0; k < n; k++) {
        double *row = matrix + k * n;
        for (size_t j = k; j < n; j++)
            row[j] -= v[k] * w[j] + w[k] * v[j];
        t.d[k] = row[k];
        t.e[k] = find_reflection(n - k - 1, row + k + 1);
        memset(image, 0, n * sizeof *image);
        psi_update_t update = {v, w, row, image};
        for (size_t i = k + 1; i < n; i++)
            qr->kernels->update_row(&update, n, i, matrix + i * n);
        v = row;
        double half = dot(n - k - 1, v + k + 1, image + k + 1) / 2;
        for (size_t j = k + 1; j < n; j++)
            w[j] = image[j] - half * v[j];
        PSI_TRY(psi_poll_work(&work, (n - k) * (n - k)));
    }
    return PS_OK;
}

static void chase_bulge(psi_qr_step_t step, double *d, double *e, psi_rotation_t *rotations)
{
    size_t first = step.first, last = first + step.count;
    double half = (d[last - 1] - d[last]) / (2 * e[last - 1]);
    double shift = d[last] - e[last - 1] / (half + copysign(sqrt(half * half + 1), half));
    double lead = d[first] - shift, bulge = e[first];
    for (size_t k = first; k < last; k++) {
        double square = lead * lead + bulge * bulge, length = sqrt(square);
        bool vanishes = square < DBL_MIN / DBL_EPSILON;
        double cosine = vanishes ? 1 : lead / length, sine = vanishes ? 0 : bulge / length;
        if (k > first)
            e[k - 1] = length;
        double turn = sine * (d[k + 1] - d[k]) + 2 * cosine * e[k];
        d[k] += sine * turn;
        d[k + 1] -= sine * turn;
        lead = e[k] = cosine * turn - e[k];
        if (k + 1 < last) {
            bulge = sine * e[k + 1];
            e[k + 1] *= cosine;
        }
        *rotations++ = (psi_rotation_t){cosine, sine};
    }
}

static ps_status_t take_step(psi_symmetric_qr_t *qr, psi_qr_step_t step, tridiagonal_t t)
{
    if (qr->step_count == MAX_STEPS_PER_VALUE * qr->count)
        return psi_fail(PS_ECONVERGE, "a dense eigenproblem did not converge");
    psi_qr_step_t *steps =
        psi_grow(qr->steps, &qr->step_capacity, qr->step_count + 1, sizeof *steps);
    if (!steps)
        return PS_ENOMEM;
    qr->steps = steps;
    psi_rotation_t *rotations = psi_grow(qr->rotations, &qr->rotation_capacity,
                                         qr->rotation_count + step.count, sizeof *rotations);
    if (!rotations)
        return PS_ENOMEM;
    qr->rotations = rotations;
    chase_bulge(step, t.d, t.e, rotations + qr->rotation_count);
    steps[qr->step_count++] = step;
    qr->rotation_count += step.count;
    return psi_poll_round(qr->step_count);
}

static ps_status_t diagonalize(psi_symmetric_qr_t *qr, tridiagonal_t t)
{
    double largest = 0;
    for (size_t k = 0; k < qr->count; k++)
        largest = psi_max(largest, fabs(t.d[k]) + fabs(t.e[k]));
    double negligible = DBL_EPSILON * largest;
    for (size_t end = qr->count; end > 1;) {
        size_t last = end - 1, first = last;
        while (first > 0 && !(fabs(t.e[first - 1]) <= negligible))
            first--;
        if (first == last)
            end--;
        else
            PSI_TRY(take_step(qr, (psi_qr_step_t){first, last - first}, t));
    }
    return PS_OK;
}

static int compare_eigenvalues(const void *first, const void *second)
{
    const psi_eigenvalue_t *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

ps_status_t psi_qr_find_values(psi_symmetric_qr_t *qr, size_t count, double *matrix)
{
    tridiagonal_t t = {qr->strip, qr->strip + count};
    qr->count = count;
    qr->reflections = matrix;
    qr->step_count = qr->rotation_count = 0;
    PSI_TRY(reduce(count, qr, matrix, t));
    PSI_TRY(diagonalize(qr, t));
    for (size_t k = 0; k < count; k++)
        qr->eigenvalues[k] = (psi_eigenvalue_t){t.d[k], k};
    qsort(qr->eigenvalues, count, sizeof *qr->eigenvalues, compare_eigenvalues);
    return PS_OK;
}

static ps_status_t transform_strip(const psi_symmetric_qr_t *qr)
{
    size_t n = qr->count, rotation = qr->rotation_count;
    for (size_t k = qr->step_count; k-- > 0;) {
        psi_qr_step_t step = qr->steps[k];
        rotation -= step.count;
        qr->kernels->rotate_strip(step.count, qr->rotations + rotation,
                                  qr->strip + step.first * PSI_STRIP);
        PSI_TRY(psi_poll_round(k));
    }
    for (size_t k = n - 1; k > 0; k--) {
        qr->kernels->reflect_strip(n - k, qr->reflections + (k - 1) * n + k,
                                   qr->strip + k * PSI_STRIP);
        PSI_TRY(psi_poll_round(k));
    }
    return psi_poll();
}

ps_status_t psi_qr_find_vectors(const psi_symmetric_qr_t *qr, size_t first, size_t count,
                                size_t stride, double *rows)
{
    for (size_t done = 0; done < count; done += PSI_STRIP) {
        size_t width = psi_min_size(PSI_STRIP, count - done);
        memset(qr->strip, 0, qr->count * PSI_STRIP * sizeof *qr->strip);
        for (size_t a = 0; a < width; a++)
            qr->strip[qr->eigenvalues[first + done + a].row * PSI_STRIP + a] = 1;
        PSI_TRY(transform_strip(qr));
        for (size_t a = 0; a < width; a++)
            for (size_t i = 0; i < qr->count; i++)
                rows[(done + a) * stride + i] = qr->strip[i * PSI_STRIP + a];
    }
    return PS_OK;
}
