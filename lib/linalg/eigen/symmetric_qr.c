/* Householder's reduction to tridiagonal form, then implicit QR steps with Wilkinson's shift
 * (Golub and Van Loan, Matrix Computations, section 8.3).  Every long loop runs along a row. */
#include "linalg/eigen/symmetric_qr.h"

#include "core/progress.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    MAX_STEPS_PER_VALUE = 30
};

static void add_multiple(size_t length, double factor, const double *row, double *sum)
{
    for (size_t i = 0; i < length; i++)
        sum[i] += factor * row[i];
}

void psi_mix_rows(size_t terms, const double *factors, size_t length, size_t stride,
                  const double *rows, double *result)
{
    memset(result, 0, length * sizeof *result);
    for (size_t i = 0; i < terms; i++)
        add_multiple(length, factors[i], rows + i * stride, result);
}

static double dot(size_t length, const double *first, const double *second)
{
    double sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += first[i] * second[i];
    return sum;
}

/* Zero row and column k beyond their first neighbour with I - v v^T, and return that neighbour.
 * v takes the place of the row. */
static double reflect(const psi_dense_work_t *work, size_t k, double *matrix, double *rows)
{
    size_t n = work->count, rest = n - k - 1;
    double *v = matrix + k * n + k + 1, *corner = v + n, *w = work->spare;
    double square = dot(rest, v, v), neighbour = -copysign(sqrt(square), v[0]);
    if (square < DBL_MIN / DBL_EPSILON)
        return 0;
    double scale = 1 / sqrt(square - neighbour * v[0]);
    v[0] -= neighbour;
    for (size_t i = 0; i < rest; i++)
        v[i] *= scale;

    psi_mix_rows(rest, v, rest, n, corner, w);
    add_multiple(rest, -dot(rest, v, w) / 2, v, w);
    for (size_t i = 0; i < rest; i++)
        for (size_t j = 0; j < rest; j++)
            corner[i * n + j] -= v[i] * w[j] + w[i] * v[j];
    psi_mix_rows(rest, v, n, n, rows + (k + 1) * n, w);
    for (size_t i = 0; i < rest; i++)
        add_multiple(n, -v[i], w, rows + (k + 1 + i) * n);
    return neighbour;
}

static void rotate_rows(size_t length, double *first, double cosine, double sine)
{
    double *second = first + length;
    for (size_t i = 0; i < length; i++) {
        double a = first[i], b = second[i];
        first[i] = cosine * a + sine * b;
        second[i] = cosine * b - sine * a;
    }
}

/* One step on entries `first` to `last` of the diagonal d, whose neighbours are e. */
static void chase_bulge(size_t n, size_t first, size_t last, double *d, double *e, double *rows)
{
    double half = (d[last - 1] - d[last]) / (2 * e[last - 1]);
    double shift = d[last] - e[last - 1] / (half + copysign(sqrt(half * half + 1), half));
    double lead = d[first] - shift, bulge = e[first];
    for (size_t k = first; k < last; k++) {
        double larger = fmax(fabs(lead), fabs(bulge));
        double cosine = larger > 0 ? lead / larger : 1, sine = larger > 0 ? bulge / larger : 0;
        double length = sqrt(cosine * cosine + sine * sine);
        cosine /= length;
        sine /= length;
        if (k > first)
            e[k - 1] = larger * length;
        double turn = sine * (d[k + 1] - d[k]) + 2 * cosine * e[k];
        d[k] += sine * turn;
        d[k + 1] -= sine * turn;
        lead = e[k] = cosine * turn - e[k];
        if (k + 1 < last) {
            bulge = sine * e[k + 1];
            e[k + 1] *= cosine;
        }
        rotate_rows(n, rows + k * n, cosine, sine);
    }
}

static bool is_negligible(const double *d, const double *e, size_t k)
{
    return fabs(e[k]) <= DBL_EPSILON / 2 * (fabs(d[k]) + fabs(d[k + 1]));
}

ps_status_t psi_diagonalize(const psi_dense_work_t *work, double *matrix, double *values,
                            double *rows)
{
    size_t n = work->count, steps = 0;
    double *neighbours = work->spare + n;
    for (size_t k = 0; k < n; k++) {
        values[k] = matrix[k * n + k];
        neighbours[k] = k + 1 < n ? reflect(work, k, matrix, rows) : 0;
        PSI_TRY(psi_poll());
    }
    for (size_t last = n - 1; last > 0;) {
        size_t first = last;
        while (first > 0 && !is_negligible(values, neighbours, first - 1))
            first--;
        if (first == last) {
            last--;
            continue;
        }
        if (++steps > MAX_STEPS_PER_VALUE * n)
            return psi_fail(PS_ECONVERGE, "the modes' dense eigenproblem did not converge");
        chase_bulge(n, first, last, values, neighbours, rows);
        PSI_TRY(psi_poll());
    }
    return PS_OK;
}
