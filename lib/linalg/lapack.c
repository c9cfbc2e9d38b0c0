/* Large dense systems through LAPACK, in builds that ask for it. */
#include "linalg/solvers.h"

#ifdef HAVE_LAPACK

#include <math.h>

/* Below this, the call's overhead outweighs LAPACK's better use of the caches. */
enum {
    SMALLEST_SIZE = 200
};

/* The last argument is the length of the Fortran string. */
void dgetrf_(const int *rows, const int *columns, double *a, const int *stride, int *pivots,
             int *info);
void zgetrf_(const int *rows, const int *columns, double *a, const int *stride, int *pivots,
             int *info);
void dgetrs_(const char *form, const int *size, const int *count, const double *a,
             const int *stride, const int *pivots, double *b, const int *b_stride, int *info,
             size_t form_length);
void zgetrs_(const char *form, const int *size, const int *count, const double *a,
             const int *stride, const int *pivots, double *b, const int *b_stride, int *info,
             size_t form_length);

/* Where LAPACK's interleaved vector goes: the two spare columns at the end. */
static double *spare_columns(const psi_factors_t *factors)
{
    return factors->entries.real + 2 * factors->size * factors->column_step;
}

static void add_interleaved(psi_factors_t *factors, const psi_pattern_t *pattern,
                            const double *values, psi_complex_t factor)
{
    for (size_t i = 0; i < pattern->size; i++) {
        psi_row_t row = psi_pattern_row(pattern, i);
        for (size_t k = 0; k < row.count; k++) {
            double *entry =
                factors->entries.real + 2 * (i + psi_row_column(&row, k) * factors->column_step);
            double value = values ? values[row.first + k] : 1;
            entry[0] += factor.real * value;
            entry[1] += factor.imaginary * value;
        }
    }
}

static void assemble_interleaved(psi_factors_t *factors, psi_complex_t shift)
{
    const psi_pencil_t *pencil = &factors->pencil;
    for (size_t k = 0; k < 2 * factors->length; k++)
        factors->entries.real[k] = 0;
    add_interleaved(factors, &pencil->mass->pattern, pencil->mass->values,
                    psi_mass_factor(pencil, shift));
    if (pencil->damping)
        add_interleaved(factors, pencil->pattern, pencil->damping,
                        (psi_complex_t){-shift.real, -shift.imaginary});
    if (pencil->stiffness)
        add_interleaved(factors, pencil->pattern, pencil->stiffness, (psi_complex_t){-1, 0});
}

static ps_status_t factorize(psi_factors_t *factors, psi_complex_t shift)
{
    int size = (int)factors->size, stride = (int)factors->column_step, info;
    size_t parts = factors->is_complex ? 2 : 1;
    double *entries = factors->entries.real;
    (factors->is_complex ? assemble_interleaved : psi_assemble)(factors, shift);
    (factors->is_complex ? zgetrf_ : dgetrf_)(&size, &size, entries, &stride, factors->pivots,
                                              &info);
    for (size_t k = 0; k < factors->size; k++)
        if (!isfinite(entries[parts * k * (factors->column_step + 1)]))
            return PS_ESINGULAR;
    return info == 0 ? PS_OK : PS_ESINGULAR;
}

static void solve(psi_factors_t *factors, psi_planes_t x)
{
    int size = (int)factors->size, stride = (int)factors->column_step, one = 1, info;
    const double *entries = factors->entries.real;
    if (!factors->is_complex) {
        dgetrs_("N", &size, &one, entries, &stride, factors->pivots, x.real, &size, &info, 1);
        return;
    }
    double *pairs = spare_columns(factors);
    psi_interleave(factors->size, x, pairs);
    zgetrs_("N", &size, &one, entries, &stride, factors->pivots, pairs, &size, &info, 1);
    psi_separate(factors->size, pairs, x);
}

void psi_offer_to_lapack(psi_factors_t *factors)
{
    if (factors->size >= SMALLEST_SIZE)
        factors->methods = (psi_factor_methods_t){factorize, solve};
}

#else

void psi_offer_to_lapack(psi_factors_t *factors)
{
    (void)factors;
}

#endif
