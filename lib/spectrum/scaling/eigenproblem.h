/* One eigenproblem of the scaling method, which gives the levels just above a wavenumber k0. */
#ifndef PSI_SPECTRUM_SCALING_EIGENPROBLEM_H
#define PSI_SPECTRUM_SCALING_EIGENPROBLEM_H

#include "spectrum/scaling/correction.h"

/* What all the eigenproblems of a search share. */
typedef struct {
    const psi_rim_t *rim;
    psi_bessel_t bessel;
    psi_gauss_rules_t rules;
} psi_scaling_t;

typedef struct {
    const psi_scaling_t *scaling;
    const psi_sector_t *sector;
    double k0, low, high; /* ascending */
    double cluster_gap;
    int refinement;
    size_t most_sources;
} psi_eigenproblem_t;

typedef struct psi_solution {
    psi_basis_t basis;
    psi_level_t *levels; /* from `low` to `high` before their correction, and in that order */
    size_t count;
    double *coefficients;      /* of them all */
    struct psi_solution *next; /* for its owner's list */
} psi_solution_t;

/* PS_ELIMIT if it needs too many sources. */
ps_status_t psi_solve_eigenproblem(const psi_eigenproblem_t *problem, psi_solution_t **solution);
void psi_solution_destroy(psi_solution_t *solution);

#endif
