/* The Taylor series of the solution of y' = f(t, y), as nodes of f's graph. */
#ifndef PSI_FORMULA_TAYLOR_H
#define PSI_FORMULA_TAYLOR_H

#include "formula/graph.h"

/* f has n inputs, and input n becomes a step h.  terms[k n + i] becomes the term of y_i(t + h) in
 * h^(k + 1), for k below `order`.  PS_ELIMIT, without a message, means that f has an operation that
 * is not expanded, such as abs, exp or x^9, or would add more than `most_nodes`. */
ps_status_t psi_expand_solution(psi_graph_t *graph, size_t n, const psi_node_id_t *f, size_t order,
                                size_t most_nodes, psi_node_id_t *terms);

#endif
