/* A formula with one value, as a function of one or two variables: a boundary or a curve.
 * Evaluation writes to the expression's own scratch space, so it serves one thread at a time. */
#ifndef PSI_FORMULA_EXPRESSION_H
#define PSI_FORMULA_EXPRESSION_H

#include "formula/interval.h"
#include "formula/text/formula.h"

enum {
    PSI_MAX_VARIABLES = 2
};

typedef struct psi_expression psi_expression_t;

/* Bounds over a box.  Those of the gradient say nothing across a jump. */
typedef struct {
    psi_interval_t value, gradient[PSI_MAX_VARIABLES];
} psi_enclosure_t;

/* `given` names the variables, and any parameters, whose values replace the text's defaults.
 * A text that is a comparison, as "x^2 + y^2 <= 1", gives a function that is positive where that
 * holds.  Failures are PS_EINVAL, with the line and column, PS_ELIMIT or PS_ENOMEM. */
ps_status_t psi_create_expression(psi_expression_t **expression, const char *text,
                                  const psi_given_names_t *given);
void psi_destroy_expression(psi_expression_t *expression);

/* NaN where the formula is not defined. */
double psi_expression_value(psi_expression_t *expression, const double *point);

/* The value too.  At a kink the gradient is that of one side. */
double psi_expression_gradient(psi_expression_t *expression, const double *point, double *gradient);

/* `box` has an interval for each variable.  The first is cheaper. */
psi_interval_t psi_expression_range(psi_expression_t *expression, const psi_interval_t *box);
psi_enclosure_t psi_expression_enclosure(psi_expression_t *expression, const psi_interval_t *box);

#endif
