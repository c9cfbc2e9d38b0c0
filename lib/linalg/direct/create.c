#include "linalg/direct/create.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "linalg/direct/lapack.h"
#include "linalg/sparse/sparse_lu.h"

#include <stdlib.h>

/* The two parts follow each other, padded with columns of zeros, at least one each.  calloc leaves
 * the pages of factors that are never used untouched. */
static ps_status_t allocate_entries(psi_factors_t *factors, size_t column_length)
{
    const size_t alignment = 64;
    factors->length = (psi_padded(factors->size) + 1) * column_length;
    size_t doubles = factors->length * (factors->is_complex ? 2 : 1);
    size_t extra = alignment / sizeof(double) + factors->size;
    factors->block = psi_allocate(doubles + extra, sizeof(double));
    if (!factors->block)
        return PS_ENOMEM;
    char *start = (char *)factors->block + (-(uintptr_t)factors->block & (alignment - 1));
    factors->entries.real = (double *)start;
    if (factors->is_complex)
        factors->entries.imaginary = factors->entries.real + factors->length;
    factors->pivots = (int *)(factors->entries.real + doubles);
    return PS_OK;
}

static ps_status_t set_up_dense(psi_factors_t *factors)
{
    size_t size = factors->size;
    if (size > PSI_MAX_DENSE_SIZE)
        return psi_fail(PS_ELIMIT,
                        "a dense matrix of size %zu is needed, and the limit is %d; declare the "
                        "Jacobian banded or sparse",
                        size, PSI_MAX_DENSE_SIZE);
    factors->column_step = psi_padded(size);
    bool is_inverse = size <= PSI_LARGEST_INVERSE;
    if (is_inverse) {
        const psi_inverse_kernels_t *kernels = PSI_SELECT_KERNELS(psi_inverse_kernels);
        factors->solver.methods = kernels->by_size[(size - 1) / PSI_PADDING][factors->is_complex];
    } else {
        const psi_dense_kernels_t *kernels = PSI_SELECT_KERNELS(psi_dense_kernels);
        factors->solver.methods = kernels->pair[factors->is_complex];
        psi_offer_to_lapack(factors);
    }
    PSI_TRY(allocate_entries(factors, factors->column_step));
    if (is_inverse && !factors->is_complex)
        factors->solver.inverse = factors->entries.real;
    return PS_OK;
}

/* Exchanging rows can add `lower` diagonals above the band, so each column has room for them. */
static ps_status_t set_up_banded(psi_factors_t *factors)
{
    const psi_pattern_t *mass = &factors->pencil.mass->pattern, *other = factors->pencil.pattern;
    factors->lower = psi_max_size(mass->lower, other->lower);
    factors->upper = psi_max_size(mass->upper, other->upper);
    size_t reach = psi_max_size(factors->lower, factors->upper);
    if (reach <= PSI_NARROW_BAND)
        factors->lower = factors->upper = reach;
    factors->offset = factors->lower + factors->upper;
    factors->column_step = factors->offset + factors->lower;
    PSI_TRY(psi_check_limit("the number of entries in the banded factors",
                            (uint64_t)factors->size * (factors->column_step + 1), PSI_MAX_ENTRIES));
    const psi_banded_kernels_t *kernels = PSI_SELECT_KERNELS(psi_banded_kernels);
    factors->solver.methods =
        kernels->by_reach[reach <= PSI_NARROW_BAND ? reach : 0][factors->is_complex];
    return allocate_entries(factors, factors->column_step + 1);
}

static void destroy(psi_linear_solver_t *solver)
{
    free(((psi_factors_t *)solver)->block);
    free(solver);
}

ps_status_t psi_create_direct_solver(psi_linear_solver_t **solver, psi_layout_t layout,
                                     const psi_pencil_t *pencil, bool is_complex)
{
    if (layout == PSI_SPARSE)
        return psi_create_sparse_solver(solver, pencil, is_complex);
    psi_factors_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    *made = (psi_factors_t){.solver = {.destroy = destroy},
                            .pencil = *pencil,
                            .size = pencil->pattern->size,
                            .is_complex = is_complex};
    ps_status_t status = layout == PSI_DENSE ? set_up_dense(made) : set_up_banded(made);
    if (status == PS_OK)
        *solver = &made->solver;
    else
        destroy(&made->solver);
    return status;
}
