/* A text, read into a graph.  See physsim-formula(7). */
#ifndef PSI_FORMULA_TEXT_FORMULA_H
#define PSI_FORMULA_TEXT_FORMULA_H

#include "formula/text/symbols.h"

/* The names that a caller declares.  The variables are the graph's inputs. */
typedef struct {
    size_t variable_count;
    const char *const *variables;
    size_t parameter_count;
    const char *const *parameters;
    const double *values; /* of the parameters */
} psi_given_names_t;

typedef struct {
    psi_graph_t graph;
    psi_symbols_t symbols;
    char **texts; /* which the symbols' names point into */
    size_t text_count;
    size_t output_count, parameter_count;
    psi_node_id_t *outputs; /* an expression's value, or a model's derivatives */
    psi_node_id_t time;     /* of a model */
} psi_formula_t;

/* Free the formula after either of these, whatever the status. */

/* An expression's parameters become constants.  A condition becomes a function that is positive
 * where it holds. */
ps_status_t psi_read_expression(psi_formula_t *formula, const char *text,
                                const psi_given_names_t *given);

/* A model's state is the graph's inputs. */
ps_status_t psi_read_model(psi_formula_t *formula, const char *text);

void psi_free_formula(psi_formula_t *formula);

/* One more expression in the formula's names, with a condition treated as above.  A failure leaves
 * the formula as it was. */
ps_status_t psi_read_further(psi_formula_t *formula, const char *text, psi_node_id_t *result);

#endif
