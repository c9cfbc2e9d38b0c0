/* A system extended by its variational equations, M S' = J S + df/dq, where S = dy/dq has n rows
 * of m.  It is an ordinary problem to the solver, whose Jacobian is block triangular with J in each
 * diagonal block.  Only the first block is declared, since it has all the eigenvalues. */
#ifndef PSI_ODE_SENSITIVITY_SENSITIVITY_H
#define PSI_ODE_SENSITIVITY_SENSITIVITY_H

#include "ode/model/model.h"
#include "ode/sensitivity/sparse_product.h"

/* An entry of df/dq. */
typedef struct {
    size_t entry; /* among the derivatives by all parameters */
    size_t place; /* in S */
} psi_forcing_t;

/* It is the `user` of the extended problem. */
typedef struct psi_sensitivity {
    size_t n, m;
    size_t count, *chosen; /* the parameters among the m quantities */
    const psi_problem_t *extended;
    psi_ode_model_t *model; /* the extended handle's; or NULL */

    /* The original system. */
    ps_ode_rhs_fn rhs;
    ps_ode_jacobian_fn jacobian;
    void *user;
    double *parameters;    /* where callbacks read them; NULL for a model */
    psi_pattern_t pattern; /* without its arrays if it is sparse */
    psi_layout_t solver;
    double *band; /* room for a banded Jacobian */

    /* A formula's programs.  The first gives f, J and df/dq.  The second gives the rates of J and
     * df/dq along a direction, which follows y in its inputs. */
    psi_program_t linearization, curvature;
    const psi_sparse_product_t *product;
    psi_forcing_t *forcing;
    size_t forcing_count;

    double *scratch; /* for the programs' inputs and outputs, or for differences */
} psi_sensitivity_t;

#endif
