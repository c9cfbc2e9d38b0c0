/* Sparse LU through SuiteSparse KLU.  Our rows are KLU's columns, so it factorises the transpose.
 *
 * Reusing a choice of pivots is much faster than making one, but pivots taken from an earlier
 * matrix would make the bits depend on the history.  So the choice that is reused is the diagonal,
 * and a matrix for which that proves unstable is factorised from scratch, with partial pivoting.
 *
 * KLU always gives the order.  Where the fill is heavy, the diagonal pivots are tried on
 * supernodes. */
#include "linalg/sparse/sparse_lu.h"

#ifdef HAVE_KLU

#include "core/memory.h"
#include "core/progress.h"
#include "linalg/sparse/supernodal_kernel.h"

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

typedef struct {
    psi_linear_solver_t solver;
    psi_pencil_t pencil;
    size_t size;
    bool is_complex;
    int *starts, *indices;
    int *mass_places, *other_places; /* where each value of M, and of K or D, is added */
    double *values, *pairs;
    klu_common common;
    klu_symbolic *symbolic;
    psi_supernodes_t *supernodes; /* these, or else the next, hold the diagonal pivots */
    klu_numeric *diagonal;
    psi_supernodal_methods_t supernodal;
    klu_numeric *pivoted; /* the latest factors, if the diagonal did not serve; otherwise NULL */
} sparse_t;

/* Give each entry of one row a place, sharing those that the row has already. */
static void place_row(sparse_t *sparse, const psi_pattern_t *pattern, size_t i, int *places,
                      int *column_places)
{
    psi_matrix_row_t row = psi_pattern_row(pattern, i);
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

static size_t parts_of(const sparse_t *sparse)
{
    return sparse->is_complex ? 2 : 1;
}

static size_t clear_values(sparse_t *sparse)
{
    size_t count = parts_of(sparse) * (size_t)sparse->starts[sparse->size];
    memset(sparse->values, 0, count * sizeof(double));
    return count;
}

/* False if an entry is not finite, which KLU would not notice. */
static bool load_matrix(sparse_t *sparse, psi_complex_t shift)
{
    size_t count = clear_values(sparse);
    psi_storage_t storage = {
        .entries = {sparse->values, sparse->is_complex ? sparse->values + 1 : NULL},
        .row_step = parts_of(sparse),
        .mass_places = sparse->mass_places,
        .other_places = sparse->other_places};
    psi_assemble(&sparse->pencil, shift, &storage);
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

static ps_status_t consider_supernodes(sparse_t *sparse)
{
    const klu_symbolic *symbolic = sparse->symbolic;
    if (symbolic->est_flops < heavy_fill * symbolic->lnz)
        return PS_OK;
    const psi_supernodal_kernels_t *kernels = PSI_SELECT_KERNELS(psi_supernodal_kernels);
    sparse->supernodal = kernels->pair[sparse->is_complex];
    psi_ordered_pattern_t pattern = {sparse->size, sparse->starts, sparse->indices, symbolic->Q};
    return psi_create_supernodes(&sparse->supernodes, &pattern, 1.5 * symbolic->lnz,
                                 sparse->is_complex);
}

static ps_status_t factorize_with_klu(sparse_t *sparse, klu_numeric **numeric)
{
    *numeric = (sparse->is_complex ? klu_z_factor : klu_factor)(
        sparse->starts, sparse->indices, sparse->values, sparse->symbolic, &sparse->common);
    return *numeric ? PS_OK : klu_failure(&sparse->common);
}

/* Fix KLU's pivots on the diagonal, by factorising the identity. */
static ps_status_t choose_diagonal(sparse_t *sparse)
{
    clear_values(sparse);
    for (size_t i = 0; i < sparse->size; i++)
        sparse->values[parts_of(sparse) * (size_t)sparse->starts[i]] = 1;
    return factorize_with_klu(sparse, &sparse->diagonal);
}

static bool refactorize_with_klu(sparse_t *sparse)
{
    return (sparse->is_complex ? klu_z_refactor : klu_refactor)(
               sparse->starts, sparse->indices, sparse->values, sparse->symbolic, sparse->diagonal,
               &sparse->common) &&
           sparse->common.status == KLU_OK &&
           (sparse->is_complex ? klu_z_rgrowth : klu_rgrowth)(sparse->starts, sparse->indices,
                                                              sparse->values, sparse->symbolic,
                                                              sparse->diagonal, &sparse->common) &&
           sparse->common.rgrowth >= least_reciprocal_growth;
}

/* PS_ESINGULAR if the diagonal pivots do not serve. */
static ps_status_t try_diagonal(sparse_t *sparse)
{
    if (sparse->supernodes)
        return sparse->supernodal.factorize(sparse->supernodes, sparse->values);
    return refactorize_with_klu(sparse) ? PS_OK : PS_ESINGULAR;
}

/* KLU's rows and columns are in different orders.  Sorting one into the other counts the exchanges.
 */
static bool has_odd_order(const sparse_t *sparse, const klu_numeric *numeric)
{
    int *rows = (int *)sparse->pairs;
    for (size_t k = 0; k < sparse->size; k++)
        rows[sparse->symbolic->Q[k]] = numeric->Pnum[k];
    bool odd = false;
    for (int k = 0; k < (int)sparse->size; k++)
        for (int other; (other = rows[k]) != k; odd = !odd) {
            rows[k] = rows[other];
            rows[other] = other;
        }
    return odd;
}

static bool has_negative_determinant(const sparse_t *sparse)
{
    const klu_numeric *numeric = sparse->pivoted ? sparse->pivoted : sparse->diagonal;
    const double *pivots = numeric ? numeric->Udiag : sparse->supernodes->reciprocals.real;
    bool negative = numeric && has_odd_order(sparse, numeric);
    for (size_t k = 0; k < sparse->size; k++)
        negative ^= pivots[k] < 0;
    return negative;
}

/* KLU cannot poll, so the last chance to stop comes before it pivots. */
static ps_status_t factorize(psi_linear_solver_t *solver, psi_complex_t shift)
{
    sparse_t *sparse = (sparse_t *)solver;
    klu_free_numeric(&sparse->pivoted, &sparse->common);
    if (!sparse->supernodes && !sparse->diagonal)
        PSI_TRY(choose_diagonal(sparse));
    if (!load_matrix(sparse, shift))
        return PS_ESINGULAR;
    ps_status_t status = try_diagonal(sparse);
    if (status == PS_ESINGULAR) {
        PSI_TRY(psi_poll());
        status = factorize_with_klu(sparse, &sparse->pivoted);
    }
    if (status == PS_OK && !sparse->is_complex)
        solver->negative_determinant = has_negative_determinant(sparse);
    return status;
}

static ps_status_t solve(psi_linear_solver_t *solver, psi_split_complex_t x)
{
    sparse_t *sparse = (sparse_t *)solver;
    klu_numeric *numeric = sparse->pivoted ? sparse->pivoted : sparse->diagonal;
    int size = (int)sparse->size;
    if (!numeric) {
        sparse->supernodal.solve(sparse->supernodes, x);
    } else if (!sparse->is_complex) {
        klu_tsolve(sparse->symbolic, numeric, size, 1, x.real, &sparse->common);
    } else {
        psi_interleave(sparse->size, x, sparse->pairs);
        klu_z_tsolve(sparse->symbolic, numeric, size, 1, sparse->pairs, false, &sparse->common);
        psi_separate(sparse->size, sparse->pairs, x);
    }
    return PS_OK;
}

static void destroy(psi_linear_solver_t *solver)
{
    sparse_t *sparse = (sparse_t *)solver;
    klu_free_numeric(&sparse->pivoted, &sparse->common);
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

static ps_status_t lay_out(sparse_t *sparse)
{
    const psi_pencil_t *pencil = &sparse->pencil;
    size_t size = sparse->size;
    uint64_t most = size + pencil->mass->pattern.entries + pencil->pattern->entries;
    PSI_TRY(psi_check_limit("the number of entries in the sparse system", most, PSI_MAX_ENTRIES));
    sparse->starts = psi_allocate(size + 1, sizeof(int));
    sparse->indices = psi_allocate(most, sizeof(int));
    sparse->mass_places = psi_allocate(pencil->mass->pattern.entries, sizeof(int));
    sparse->other_places = psi_allocate(pencil->pattern->entries, sizeof(int));
    sparse->values = psi_allocate(most, parts_of(sparse) * sizeof(double));
    sparse->pairs = psi_allocate(size, 2 * sizeof(double));
    if (!sparse->starts || !sparse->indices || !sparse->mass_places || !sparse->other_places ||
        !sparse->values || !sparse->pairs)
        return PS_ENOMEM;
    PSI_TRY(merge_patterns(sparse, pencil, size));
    sparse->symbolic = klu_analyze((int)size, sparse->starts, sparse->indices, &sparse->common);
    return sparse->symbolic ? PS_OK : klu_failure(&sparse->common);
}

static ps_status_t create_ordered(sparse_t **made, const psi_pencil_t *pencil, bool is_complex)
{
    sparse_t *sparse = psi_allocate(1, sizeof *sparse);
    if (!sparse)
        return PS_ENOMEM;
    *sparse = (sparse_t){.solver = {.methods = {factorize, solve}, .destroy = destroy},
                         .pencil = *pencil,
                         .size = pencil->pattern->size,
                         .is_complex = is_complex};
    klu_defaults(&sparse->common);
    ps_status_t status = lay_out(sparse);
    if (status == PS_OK)
        *made = sparse;
    else
        destroy(&sparse->solver);
    return status;
}

ps_status_t psi_create_sparse_solver(psi_linear_solver_t **solver, const psi_pencil_t *pencil,
                                     bool is_complex)
{
    sparse_t *sparse;
    PSI_TRY(create_ordered(&sparse, pencil, is_complex));
    ps_status_t status = consider_supernodes(sparse);
    if (status == PS_OK)
        *solver = &sparse->solver;
    else
        destroy(&sparse->solver);
    return status;
}

ps_status_t psi_predict_fill(const psi_pencil_t *pencil, psi_fill_t *fill)
{
    sparse_t *sparse;
    PSI_TRY(create_ordered(&sparse, pencil, false));
    const klu_symbolic *symbolic = sparse->symbolic;
    *fill = (psi_fill_t){symbolic->lnz + symbolic->unz + symbolic->nzoff, symbolic->est_flops};
    destroy(&sparse->solver);
    return PS_OK;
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

ps_status_t psi_create_sparse_solver(psi_linear_solver_t **solver, const psi_pencil_t *pencil,
                                     bool is_complex)
{
    (void)solver;
    (void)pencil;
    (void)is_complex;
    return psi_require_sparse_solver();
}

ps_status_t psi_predict_fill(const psi_pencil_t *pencil, psi_fill_t *fill)
{
    (void)pencil;
    (void)fill;
    return psi_require_sparse_solver();
}

#endif
