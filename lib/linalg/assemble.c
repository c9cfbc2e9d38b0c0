#include "linalg/assemble.h"

typedef struct {
    const psi_pattern_t *pattern;
    const double *values; /* NULL for the identity */
    const int *places;
} term_t;

static inline void add_term(const psi_storage_t *storage, double *part, term_t term, double factor)
{
    size_t size = term.pattern->size, down = storage->row_step, across = storage->column_step;
    if (psi_is_diagonal(term.pattern)) {
        for (size_t i = 0; i < size; i++)
            part[term.places ? down * (size_t)term.places[i] : i * (down + across)] +=
                term.values ? factor * term.values[i] : factor;
        return;
    }
    for (size_t i = 0; i < size; i++) {
        psi_matrix_row_t row = psi_pattern_row(term.pattern, i);
        const double *values = term.values + row.first;
        if (term.places)
            for (size_t k = 0; k < row.count; k++)
                part[down * (size_t)term.places[row.first + k]] += factor * values[k];
        else
            for (size_t k = 0; k < row.count; k++)
                part[i * down + psi_row_column(&row, k) * across] += factor * values[k];
    }
}

/* The factor of M in A(s). */
static psi_complex_t mass_factor(const psi_pencil_t *pencil, psi_complex_t shift)
{
    if (!pencil->damping)
        return shift;
    return (psi_complex_t){shift.real * shift.real - shift.imaginary * shift.imaginary,
                           2 * shift.real * shift.imaginary};
}

void psi_assemble(const psi_pencil_t *pencil, psi_complex_t shift, const psi_storage_t *storage)
{
    term_t mass = {&pencil->mass->pattern, pencil->mass->values, storage->mass_places};
    term_t damping = {pencil->pattern, pencil->damping, storage->other_places};
    term_t stiffness = {pencil->pattern, pencil->stiffness, storage->other_places};
    psi_split_complex_t entries = storage->entries;
    psi_complex_t factor = mass_factor(pencil, shift);
    add_term(storage, entries.real, mass, factor.real);
    if (damping.values)
        add_term(storage, entries.real, damping, -shift.real);
    if (stiffness.values)
        add_term(storage, entries.real, stiffness, -1);
    if (!entries.imaginary)
        return;
    add_term(storage, entries.imaginary, mass, factor.imaginary);
    if (damping.values)
        add_term(storage, entries.imaginary, damping, -shift.imaginary);
}
