/* Linear solvers for A(s) = s M - K, or s^2 M - s D - K, with a real or complex shift s.
 *
 * A solver is a psi_linear_solver_t at the start of a struct of its own.  These all factorise;
 * iterative/bicgstab.h has the solver that needs no matrix, and takes a tolerance. */
#ifndef PSI_LINALG_SOLVER_H
#define PSI_LINALG_SOLVER_H

#include "linalg/assemble.h"

enum {
    PSI_PADDING = 4,         /* vectors are padded with zeros to a multiple of this */
    PSI_LARGEST_INVERSE = 32 /* dense matrices up to this size are inverted outright */
};

static inline size_t psi_padded(size_t size)
{
    return (size + PSI_PADDING - 1) / PSI_PADDING * PSI_PADDING;
}

/* The size of LU factors, and the arithmetic that it takes to make them. */
typedef struct {
    double entries, operations;
} psi_fill_t;

typedef struct psi_linear_solver psi_linear_solver_t;

/* PS_ESINGULAR and PS_ECONVERGE come without a message, since callers mostly try another shift. */
typedef struct {
    /* Get ready to solve with A(shift): factorise it.  It polls. */
    ps_status_t (*set_up)(psi_linear_solver_t *solver, psi_complex_t shift);
    /* Replace x, which is padded, by A^-1 x. */
    ps_status_t (*solve)(psi_linear_solver_t *solver, psi_split_complex_t x);
} psi_solver_methods_t;

struct psi_linear_solver {
    psi_solver_methods_t methods;
    void (*destroy)(psi_linear_solver_t *solver);
    bool negative_determinant; /* of A, if it is real and has been factorised */
    const double *inverse;     /* A^-1 by padded columns, if it is real and is formed; or NULL */
};

static inline ps_status_t psi_set_up_solver(psi_linear_solver_t *solver, psi_complex_t shift)
{
    return solver->methods.set_up(solver, shift);
}

static inline ps_status_t psi_solve(psi_linear_solver_t *solver, psi_split_complex_t x)
{
    return solver->methods.solve(solver, x);
}

static inline void psi_destroy_solver(psi_linear_solver_t *solver)
{
    if (solver)
        solver->destroy(solver);
}

#endif
