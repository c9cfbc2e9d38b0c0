/* Sparse LU through SuiteSparse KLU.  Our rows are KLU's columns, so it factorises the transpose.
 *
 * Reusing a choice of pivots is much faster than making one, but pivots taken from an earlier
 * matrix would make the bits depend on the history.  So the choice that is reused is the diagonal,
 * and a matrix for which that proves unstable is factorised from scratch, by pivoting.c.
 *
 * KLU always gives the order.  Since it cannot be interrupted, it does the arithmetic only where
 * that is brief.  Where the fill is heavy, the diagonal pivots are tried on supernodes. */
#include "linalg/direct/factors.h"

#ifdef HAVE_KLU

#include "core/memory.h"
#include "linalg/pivoting.h"
#include "linalg/sparse/supernodes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_SUITESPARSE_KLU_H
#include <suitesparse/klu.h>
#else
#include <klu.h>
#endif

/* Diagonal pivots are given up when they let the entries grow by more than its reciprocal. */
static const double least_reciprocal_growth = 1e-4;

/* Supernodes pay from this many operations for each entry of L. */
static const double heavy_fill = 30;

/* Beyond this many operations, heavy fill that does not suit supernodes is not left to KLU. */
static const double brief_work = 1e8;

typedef struct psi_sparse_factors {
    int *starts, *indices;
    int *mass_places, *other_places; /* where each value of M, and of K or D, is added */
    double *values, *pairs;
    klu_common common;
    klu_symbolic *symbolic;
    psi_supernodes_t *supernodes; /* these, or else the next, hold the diagonal pivots */
    klu_numeric *diagonal;
    psi_pivoting_t *pivoting; /* NULL until it is needed */
    bool always_pivots, has_pivoted;
} sparse_t;

/* Give each entry of one row a place, sharing those that the row has already. */
static void place_row(sparse_t *sparse, const psi_pattern_t *pattern, size_t i, int *places,
                      int *column_places)
{
    psi_row_t row = psi_pattern_row(pattern, i);
    for (size_t k = 0; k < row.count; k++) {
        size_t column = psi_row_column(&row, k);
        if (column_places[column] < sparse->starts[i]) {
            column_places[column] = sparse->starts[i + 1]++;
            sparse->indices[column_places[column]] = (int)column;
        }
        places[row.first + k] = column_places[column];
    }
}

/* The union of the diagonal and both patterns.  Each row starts with its diagonal entry. */
static ps_status_t merge_patterns(sparse_t *sparse, const psi_pencil_t *pencil, size_t size)
{
    int *column_places = psi_allocate(size, sizeof *column_places);
    if (!column_places)
        return PS_ENOMEM;
    memset(column_places, -1, size * sizeof *column_places);
    for (size_t i = 0; i < size; i++) {
        column_places[i] = sparse->starts[i];
        sparse->indices[sparse->starts[i]] = (int)i;
        sparse->starts[i + 1] = sparse->starts[i] + 1;
        place_row(sparse, &pencil->mass->pattern, i, sparse->mass_places, column_places);
        place_row(sparse, pencil->pattern, i, sparse->other_places, column_places);
    }
    free(column_places);
    return PS_OK;
}

static size_t parts_of(const psi_factors_t *factors)
{
    return factors->is_complex ? 2 : 1;
}

static void add_term(psi_factors_t *factors, const psi_pattern_t *pattern, const double *values,
                     const int *places, psi_complex_t factor)
{
    size_t parts = parts_of(factors);
    for (size_t i = 0; i < pattern->size; i++) {
        psi_row_t row = psi_pattern_row(pattern, i);
        for (size_t k = row.first; k < row.first + row.count; k++) {
            double *entry = factors->sparse->values + parts * (size_t)places[k];
            double value = values ? values[k] : 1;
            entry[0] += factor.real * value;
            if (factors->is_complex)
                entry[1] += factor.imaginary * value;
        }
    }
}

static size_t clear_values(psi_factors_t *factors)
{
    size_t count = parts_of(factors) * (size_t)factors->sparse->starts[factors->size];
    memset(factors->sparse->values, 0, count * sizeof(double));
    return count;
}

/* False if an entry is not finite, which KLU would not notice. */
static bool assemble(psi_factors_t *factors, psi_complex_t shift)
{
    const psi_pencil_t *pencil = &factors->pencil;
    const sparse_t *sparse = factors->sparse;
    size_t count = clear_values(factors);
    add_term(factors, &pencil->mass->pattern, pencil->mass->values, sparse->mass_places,
             psi_mass_factor(pencil, shift));
    if (pencil->damping)
        add_term(factors, pencil->pattern, pencil->damping, sparse->other_places,
                 (psi_complex_t){-shift.real, -shift.imaginary});
    if (pencil->stiffness)
        add_term(factors, pencil->pattern, pencil->stiffness, sparse->other_places,
                 (psi_complex_t){-1, 0});
    for (size_t k = 0; k < count; k++)
        if (!isfinite(sparse->values[k]))
            return false;
    return true;
}

static ps_status_t klu_failure(const klu_common *common)
{
    if (common->status == KLU_SINGULAR)
        return PS_ESINGULAR;
    if (common->status == KLU_TOO_LARGE)
        return psi_fail(PS_ELIMIT, "the sparse factors have more entries than KLU can count");
    return psi_fail(PS_ENOMEM, "out of memory in KLU (its status is %d)", common->status);
}

static psi_ordered_pattern_t ordered_pattern(const psi_factors_t *factors)
{
    const sparse_t *sparse = factors->sparse;
    return (psi_ordered_pattern_t){factors->size, sparse->starts, sparse->indices,
                                   sparse->symbolic->Q};
}

static ps_status_t analyze(psi_factors_t *factors)
{
    sparse_t *sparse = factors->sparse;
    klu_symbolic *symbolic = sparse->symbolic =
        klu_analyze((int)factors->size, sparse->starts, sparse->indices, &sparse->common);
    if (!symbolic)
        return klu_failure(&sparse->common);
    if (symbolic->est_flops < heavy_fill * symbolic->lnz)
        return PS_OK;
    psi_ordered_pattern_t pattern = ordered_pattern(factors);
    PSI_TRY(psi_create_supernodes(&sparse->supernodes, &pattern, 1.5 * symbolic->lnz,
                                  factors->is_complex));
    sparse->always_pivots = !sparse->supernodes && symbolic->est_flops > brief_work;
    return PS_OK;
}

/* Fix KLU's pivots on the diagonal, by factorising the identity. */
static ps_status_t choose_diagonal(psi_factors_t *factors)
{
    sparse_t *sparse = factors->sparse;
    clear_values(factors);
    for (size_t i = 0; i < factors->size; i++)
        sparse->values[parts_of(factors) * (size_t)sparse->starts[i]] = 1;
    sparse->diagonal = (factors->is_complex ? klu_z_factor : klu_factor)(
        sparse->starts, sparse->indices, sparse->values, sparse->symbolic, &sparse->common);
    return sparse->diagonal ? PS_OK : klu_failure(&sparse->common);
}

static bool refactorize_with_klu(psi_factors_t *factors)
{
    sparse_t *sparse = factors->sparse;
    return (factors->is_complex ? klu_z_refactor : klu_refactor)(
               sparse->starts, sparse->indices, sparse->values, sparse->symbolic, sparse->diagonal,
               &sparse->common) &&
           sparse->common.status == KLU_OK &&
           (factors->is_complex ? klu_z_rgrowth : klu_rgrowth)(sparse->starts, sparse->indices,
                                                               sparse->values, sparse->symbolic,
                                                               sparse->diagonal, &sparse->common) &&
           sparse->common.rgrowth >= least_reciprocal_growth;
}

/* PS_ESINGULAR if the diagonal pivots do not serve. */
static ps_status_t try_diagonal(psi_factors_t *factors)
{
    sparse_t *sparse = factors->sparse;
    if (sparse->supernodes)
        return sparse->supernodes->methods.factorize(sparse->supernodes, sparse->values);
    return sparse->diagonal && refactorize_with_klu(factors) ? PS_OK : PS_ESINGULAR;
}

static ps_status_t factorize(psi_factors_t *factors, psi_complex_t shift)
{
    sparse_t *sparse = factors->sparse;
    if (!sparse->supernodes && !sparse->diagonal && !sparse->always_pivots)
        PSI_TRY(choose_diagonal(factors));
    if (!assemble(factors, shift))
        return PS_ESINGULAR;
    ps_status_t status = try_diagonal(factors);
    sparse->has_pivoted = status == PS_ESINGULAR;
    if (!sparse->has_pivoted)
        return status;
    psi_ordered_pattern_t pattern = ordered_pattern(factors);
    if (!sparse->pivoting)
        PSI_TRY(psi_create_pivoting(&sparse->pivoting, &pattern, factors->is_complex));
    return psi_factorize_pivoting(sparse->pivoting, sparse->values);
}

static void solve(psi_factors_t *factors, psi_planes_t x)
{
    sparse_t *sparse = factors->sparse;
    if (sparse->has_pivoted) {
        psi_solve_pivoting(sparse->pivoting, x);
        return;
    }
    if (sparse->supernodes) {
        sparse->supernodes->methods.solve(sparse->supernodes, x);
        return;
    }
    klu_numeric *numeric = sparse->diagonal;
    int size = (int)factors->size;
    if (!factors->is_complex) {
        klu_tsolve(sparse->symbolic, numeric, size, 1, x.real, &sparse->common);
        return;
    }
    psi_interleave(factors->size, x, sparse->pairs);
    klu_z_tsolve(sparse->symbolic, numeric, size, 1, sparse->pairs, false, &sparse->common);
    psi_separate(factors->size, sparse->pairs, x);
}

ps_status_t psi_set_up_sparse(psi_factors_t *factors)
{
    const psi_pencil_t *pencil = &factors->pencil;
    size_t size = factors->size;
    uint64_t most = size + pencil->mass->pattern.entries + pencil->pattern->entries;
    PSI_TRY(psi_check_limit("the number of entries in the sparse system", most, PSI_MAX_ENTRIES));
    sparse_t *sparse = factors->sparse = psi_allocate(1, sizeof *sparse);
    if (!sparse)
        return PS_ENOMEM;
    klu_defaults(&sparse->common);
    sparse->starts = psi_allocate(size + 1, sizeof(int));
    sparse->indices = psi_allocate(most, sizeof(int));
    sparse->mass_places = psi_allocate(pencil->mass->pattern.entries, sizeof(int));
    sparse->other_places = psi_allocate(pencil->pattern->entries, sizeof(int));
    sparse->values = psi_allocate(most, parts_of(factors) * sizeof(double));
    sparse->pairs = psi_allocate(size, 2 * sizeof(double));
    if (!sparse->starts || !sparse->indices || !sparse->mass_places || !sparse->other_places ||
        !sparse->values || !sparse->pairs)
        return PS_ENOMEM;
    factors->methods = (psi_factor_methods_t){factorize, solve};
    PSI_TRY(merge_patterns(sparse, pencil, size));
    return analyze(factors);
}

void psi_free_sparse(sparse_t *sparse)
{
    if (!sparse)
        return;
    psi_destroy_pivoting(sparse->pivoting);
    klu_free_numeric(&sparse->diagonal, &sparse->common);
    psi_destroy_supernodes(sparse->supernodes);
    klu_free_symbolic(&sparse->symbolic, &sparse->common);
    free(sparse->starts);
    free(sparse->indices);
    free(sparse->mass_places);
    free(sparse->other_places);
    free(sparse->values);
    free(sparse->pairs);
    free(sparse);
}

ps_status_t psi_require_sparse_solver(void)
{
    return PS_OK;
}

#else

ps_status_t psi_require_sparse_solver(void)
{
    return psi_fail(PS_ENOTSUP, "sparse systems need SuiteSparse KLU (Debian: libsuitesparse-dev), "
                                "which this build lacks; choose the banded or dense linear solver");
}

ps_status_t psi_set_up_sparse(psi_factors_t *factors)
{
    (void)factors;
    return psi_require_sparse_solver();
}

void psi_free_sparse(struct psi_sparse_factors *sparse)
{
    (void)sparse;
}

#endif
