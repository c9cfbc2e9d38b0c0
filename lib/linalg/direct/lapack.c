#include "linalg/direct/lapack.h"

#ifdef HAVE_LAPACK

#include "core/progress.h"

#include <math.h>

/* Below this, the call's overhead outweighs LAPACK's better use of the caches. */
enum {
    SMALLEST_SIZE = 200
};

/* LAPACK cannot be interrupted, so it gets a panel of columns at a time, and the rest of the matrix
 * is updated in strips. */
enum {
    PANEL = 128,
    STRIP = 256
};

/* The arguments of type size_t are the lengths of the Fortran strings. */
typedef void getrf_t(const int *rows, const int *columns, double *a, const int *stride, int *pivots,
                     int *info);
typedef void getrs_t(const char *form, const int *size, const int *count, const double *a,
                     const int *stride, const int *pivots, double *b, const int *b_stride,
                     int *info, size_t form_length);
typedef void laswp_t(const int *columns, double *a, const int *stride, const int *first,
                     const int *last, const int *pivots, const int *increment);
typedef void trsm_t(const char *side, const char *triangle, const char *form, const char *diagonal,
                    const int *rows, const int *columns, const double *alpha, const double *a,
                    const int *stride, double *b, const int *b_stride, size_t side_length,
                    size_t triangle_length, size_t form_length, size_t diagonal_length);
typedef void gemm_t(const char *a_form, const char *b_form, const int *rows, const int *columns,
                    const int *terms, const double *alpha, const double *a, const int *a_stride,
                    const double *b, const int *b_stride, const double *beta, double *c,
                    const int *c_stride, size_t a_form_length, size_t b_form_length);

getrf_t dgetrf_, zgetrf_;
getrs_t dgetrs_, zgetrs_;
laswp_t dlaswp_, zlaswp_;
trsm_t dtrsm_, ztrsm_;
gemm_t dgemm_, zgemm_;

/* Where LAPACK's interleaved vector goes: the two spare columns at the end. */
static double *spare_columns(const psi_factors_t *factors)
{
    return factors->entries.real + 2 * factors->size * factors->column_step;
}

static void load_interleaved(const psi_factors_t *factors, psi_complex_t shift)
{
    double *pairs = memset(factors->entries.real, 0, 2 * factors->length * sizeof *pairs);
    psi_storage_t storage = {
        {pairs, pairs + 1}, .row_step = 2, .column_step = 2 * factors->column_step};
    psi_assemble(&factors->pencil, shift, &storage);
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static double *entry_at(const psi_factors_t *factors, int row, int column)
{
    size_t index = (size_t)row + (size_t)column * factors->column_step;
    return factors->entries.real + (factors->is_complex ? 2 * index : index);
}

/* Apply the exchanges of the panel of `width` columns from `first` to a strip. */
static void exchange_rows(const psi_factors_t *factors, int first, int width, int start, int count)
{
    int stride = (int)factors->column_step, from = first + 1, to = first + width, one = 1;
    (factors->is_complex ? zlaswp_ : dlaswp_)(&count, entry_at(factors, 0, start), &stride, &from,
                                              &to, factors->pivots, &one);
}

/* U12 = L11^-1 A12, and A22 -= L21 U12. */
static void update_strip(const psi_factors_t *factors, int first, int width, int start, int count)
{
    static const double one[2] = {1, 0}, minus_one[2] = {-1, 0};
    int stride = (int)factors->column_step, rows = (int)factors->size - first - width;
    double *top = entry_at(factors, first, start);
    exchange_rows(factors, first, width, start, count);
    (factors->is_complex ? ztrsm_ : dtrsm_)("L", "L", "N", "U", &width, &count, one,
                                            entry_at(factors, first, first), &stride, top, &stride,
                                            1, 1, 1, 1);
    (factors->is_complex ? zgemm_ : dgemm_)(
        "N", "N", &rows, &count, &width, minus_one, entry_at(factors, first + width, first),
        &stride, top, &stride, one, entry_at(factors, first + width, start), &stride, 1, 1);
}

static ps_status_t factorize_panel(psi_factors_t *factors, int first, int width)
{
    int stride = (int)factors->column_step, rows = (int)factors->size - first, info;
    (factors->is_complex ? zgetrf_ : dgetrf_)(&rows, &width, entry_at(factors, first, first),
                                              &stride, factors->pivots + first, &info);
    for (int k = first; k < first + width; k++) {
        if (info != 0 || !isfinite(*entry_at(factors, k, k)))
            return PS_ESINGULAR;
        factors->pivots[k] += first;
    }
    exchange_rows(factors, first, width, 0, first);
    return PS_OK;
}

static ps_status_t factorize(psi_factors_t *factors, psi_complex_t shift, bool is_complex)
{
    int size = (int)factors->size;
    (is_complex ? load_interleaved : psi_load_matrix)(factors, shift);
    for (int first = 0; first < size; first += PANEL) {
        int width = smaller(PANEL, size - first);
        PSI_TRY(factorize_panel(factors, first, width));
        for (int start = first + width; start < size; start += STRIP) {
            PSI_TRY(psi_poll());
            update_strip(factors, first, width, start, smaller(STRIP, size - start));
        }
    }
    psi_find_determinant_sign(factors, 1);
    return PS_OK;
}

static void solve(psi_factors_t *factors, psi_split_complex_t x, bool is_complex)
{
    int size = (int)factors->size, stride = (int)factors->column_step, one = 1, info;
    const double *entries = factors->entries.real;
    if (!is_complex) {
        dgetrs_("N", &size, &one, entries, &stride, factors->pivots, x.real, &size, &info, 1);
        return;
    }
    double *pairs = spare_columns(factors);
    psi_interleave(factors->size, x, pairs);
    zgetrs_("N", &size, &one, entries, &stride, factors->pivots, pairs, &size, &info, 1);
    psi_separate(factors->size, pairs, x);
}

PSI_DEFINE_METHODS(real, factorize, solve, false)
PSI_DEFINE_METHODS(complex, factorize, solve, true)

void psi_offer_to_lapack(psi_factors_t *factors)
{
    static const psi_method_pair_t pair = {{factorize_real, solve_real},
                                           {factorize_complex, solve_complex}};
    if (factors->size >= SMALLEST_SIZE)
        factors->solver.methods = pair[factors->is_complex];
}

#else

void psi_offer_to_lapack(psi_factors_t *factors)
{
    (void)factors;
}

#endif
