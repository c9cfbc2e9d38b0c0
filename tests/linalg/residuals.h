/* Random systems, whose solutions are checked by their residuals with C's complex numbers. */
#ifndef TESTS_LINALG_RESIDUALS_H
#define TESTS_LINALG_RESIDUALS_H

#include "linalg/direct/create.h"
#include "support/support.h"

#include <complex.h>
#include <stdlib.h>

typedef struct {
    psi_pattern_t pattern;
    psi_matrix_t mass;
    psi_pencil_t pencil;
    double *values;
} system_t;

/* The next number in [-1, 1). */
double draw(uint64_t *seed);

/* The variant's bits ask for damping and for a mass matrix.  The caller frees the values. */
void fill_system(system_t *system, psi_pattern_t pattern, int variant, uint64_t *seed);

void check_residual(const psi_pencil_t *pencil, psi_layout_t solver, double complex shift,
                    uint64_t *seed);

/* Real and complex shifts.  Small ones force exchanges, and large ones need none. */
void check_pattern(psi_pattern_t pattern, psi_layout_t solver, int variant, uint64_t *seed);

#endif
