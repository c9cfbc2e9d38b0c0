/* Writing the entries of A(s) = s M - K, or s^2 M - s D - K, into any layout. */
#ifndef PSI_LINALG_ASSEMBLE_H
#define PSI_LINALG_ASSEMBLE_H

#include "linalg/matrix.h"

typedef struct {
    double real, imaginary;
} psi_complex_t;

/* An array whose real and imaginary parts lie apart. */
typedef struct {
    double *real, *imaginary; /* the second is NULL in a real array */
} psi_split_complex_t;

/* The values are read at each assembly.  The patterns must not change. */
typedef struct {
    const psi_matrix_t *mass;     /* M */
    const psi_pattern_t *pattern; /* of K and D */
    const double *stiffness;      /* K; NULL leaves s M */
    const double *damping;        /* D; NULL for the form of first degree */
} psi_pencil_t;

/* Entry (i, j) goes to item i row_step + j column_step of both parts.  With places, value k of M,
 * or of K and D, goes to item places[k] row_step instead. */
typedef struct {
    psi_split_complex_t entries;
    size_t row_step, column_step;
    const int *mass_places, *other_places;
} psi_storage_t;

/* Add A(shift) to entries that are zero. */
void psi_assemble(const psi_pencil_t *pencil, psi_complex_t shift, const psi_storage_t *storage);

/* KLU and LAPACK keep the two parts of a complex number side by side. */
static inline void psi_interleave(size_t size, psi_split_complex_t x, double *pairs)
{
    for (size_t i = 0; i < size; i++) {
        pairs[2 * i] = x.real[i];
        pairs[2 * i + 1] = x.imaginary[i];
    }
}

static inline void psi_separate(size_t size, const double *pairs, psi_split_complex_t x)
{
    for (size_t i = 0; i < size; i++) {
        x.real[i] = pairs[2 * i];
        x.imaginary[i] = pairs[2 * i + 1];
    }
}

#endif
