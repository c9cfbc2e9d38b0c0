/* Choosing a factorisation, and laying out and filling its matrix. */
#include "core/minmax.h"
#include "linalg/direct/factors.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

/* The planes follow each other, padded with columns of zeros, at least one each.  calloc leaves the
 * pages of factors that are never used untouched. */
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
    factors->is_inverse = size <= PSI_LARGEST_INVERSE;
    if (factors->is_inverse) {
        const psi_inverse_kernels_t *kernels = PSI_SELECT_KERNELS(psi_inverse_kernels);
        factors->methods = kernels->by_size[(size - 1) / PSI_PADDING][factors->is_complex];
    } else {
        const psi_dense_kernels_t *kernels = PSI_SELECT_KERNELS(psi_dense_kernels);
        factors->methods = kernels->pair[factors->is_complex];
        psi_offer_to_lapack(factors);
    }
    return allocate_entries(factors, factors->column_step);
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
    factors->methods = kernels->by_reach[reach <= PSI_NARROW_BAND ? reach : 0][factors->is_complex];
    return allocate_entries(factors, factors->column_step + 1);
}

ps_status_t psi_create_factors(psi_factors_t **factors, psi_layout_t solver,
                               const psi_pencil_t *pencil, bool is_complex)
{
    psi_factors_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    made->pencil = *pencil;
    made->size = pencil->pattern->size;
    made->is_complex = is_complex;
    ps_status_t status = solver == PSI_DENSE    ? set_up_dense(made)
                         : solver == PSI_BANDED ? set_up_banded(made)
                                                : psi_set_up_sparse(made);
    if (status == PS_OK)
        *factors = made;
    else
        psi_destroy_factors(made);
    return status;
}

void psi_destroy_factors(psi_factors_t *factors)
{
    if (!factors)
        return;
    psi_free_sparse(factors->sparse);
    free(factors->block);
    free(factors);
}

psi_complex_t psi_mass_factor(const psi_pencil_t *pencil, psi_complex_t shift)
{
    if (!pencil->damping)
        return shift;
    return (psi_complex_t){shift.real * shift.real - shift.imaginary * shift.imaginary,
                           2 * shift.real * shift.imaginary};
}

static void add_to_plane(const psi_factors_t *factors, double *plane, const psi_pattern_t *pattern,
                         const double *values, double factor)
{
    size_t step = factors->column_step;
    double *origin = plane + factors->offset;
    if (psi_is_diagonal(pattern)) {
        for (size_t i = 0; i < pattern->size; i++)
            origin[i * (step + 1)] += values ? factor * values[i] : factor;
        return;
    }
    for (size_t i = 0; i < pattern->size; i++) {
        psi_row_t row = psi_pattern_row(pattern, i);
        for (size_t k = 0; k < row.count; k++)
            origin[i + psi_row_column(&row, k) * step] += factor * values[row.first + k];
    }
}

static void assemble_plane(const psi_factors_t *factors, double *plane, double mass_factor,
                           double damping_factor)
{
    const psi_pencil_t *pencil = &factors->pencil;
    memset(plane, 0, factors->length * sizeof *plane);
    add_to_plane(factors, plane, &pencil->mass->pattern, pencil->mass->values, mass_factor);
    if (pencil->damping)
        add_to_plane(factors, plane, pencil->pattern, pencil->damping, damping_factor);
}

void psi_assemble(psi_factors_t *factors, psi_complex_t shift)
{
    const psi_pencil_t *pencil = &factors->pencil;
    psi_complex_t mass_factor = psi_mass_factor(pencil, shift);
    assemble_plane(factors, factors->entries.real, mass_factor.real, -shift.real);
    if (pencil->stiffness)
        add_to_plane(factors, factors->entries.real, pencil->pattern, pencil->stiffness, -1);
    if (factors->is_complex)
        assemble_plane(factors, factors->entries.imaginary, mass_factor.imaginary,
                       -shift.imaginary);
}
