/* Solving with A(s) = s M - K, or s^2 M - s D - K, for a real or complex shift s.  Dense, banded
 * and sparse factorisations all sit behind psi_factorize and psi_solve. */
#ifndef PSI_LINALG_SOLVER_H
#define PSI_LINALG_SOLVER_H

#include "linalg/matrix.h"
#include "simd/dispatch.h"

enum {
    PSI_PADDING = 4,         /* vectors are padded with zeros to a multiple of this */
    PSI_LARGEST_INVERSE = 32 /* dense matrices up to this size are inverted outright */
};

static inline size_t psi_padded(size_t size)
{
    return (size + PSI_PADDING - 1) / PSI_PADDING * PSI_PADDING;
}

typedef struct {
    double real, imaginary;
} psi_complex_t;

typedef struct {
    double *real, *imaginary; /* the second is NULL in a real array */
} psi_planes_t;

/* The values are read at each factorisation.  The patterns must not change. */
typedef struct {
    const psi_matrix_t *mass;     /* M */
    const psi_pattern_t *pattern; /* of K and D */
    const double *stiffness;      /* K; NULL leaves s M */
    const double *damping;        /* D; NULL for the form of first degree */
} psi_pencil_t;

typedef struct psi_factors psi_factors_t;

typedef struct {
    ps_status_t (*factorize)(psi_factors_t *factors, psi_complex_t shift);
    void (*solve)(psi_factors_t *factors, psi_planes_t x);
} psi_factor_methods_t;

struct psi_factors {
    psi_factor_methods_t methods;
    psi_pencil_t pencil;
    size_t size;
    bool is_complex;
    bool is_inverse; /* the entries become those of A^-1, which callers may read */
    /* Dense and banded: entry (i, j) is at [offset + i + j column_step]. */
    psi_planes_t entries;
    size_t length, offset, column_step;
    size_t lower, upper;
    bool exchanged; /* whether any pivot was off the diagonal */
    int *pivots;
    void *block;
    struct psi_sparse_factors *sparse;
};

ps_status_t psi_create_factors(psi_factors_t **factors, psi_layout_t solver,
                               const psi_pencil_t *pencil, bool is_complex);
void psi_destroy_factors(psi_factors_t *factors);

/* PS_ENOTSUP, naming the package, if this build has no sparse solver. */
ps_status_t psi_require_sparse_solver(void);

/* It polls.  PS_ESINGULAR comes without a message, since callers mostly try another shift. */
static inline ps_status_t psi_factorize(psi_factors_t *factors, psi_complex_t shift)
{
    return factors->methods.factorize(factors, shift);
}

/* Replace x, which is padded, by A^-1 x. */
static inline void psi_solve(psi_factors_t *factors, psi_planes_t x)
{
    factors->methods.solve(factors, x);
}

#endif
