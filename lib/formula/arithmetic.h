/* Building nodes.  Constants are folded, zeros and ones dropped, and signs moved outwards, where
 * sums absorb them.  Nothing is reassociated, so a formula rounds as it is written; only small
 * whole and half powers become products. */
#ifndef PSI_FORMULA_ARITHMETIC_H
#define PSI_FORMULA_ARITHMETIC_H

#include "formula/graph.h"

psi_node_id_t psi_unary(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a);
psi_node_id_t psi_binary(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a,
                         psi_node_id_t b);
psi_node_id_t psi_where(psi_graph_t *graph, psi_node_id_t condition, psi_node_id_t a,
                        psi_node_id_t b);

/* Any value but zero is true.  "And" is the PSI_MIN of two conditions, and "or" their PSI_MAX. */
psi_node_id_t psi_condition(psi_graph_t *graph, psi_node_id_t a);

static inline psi_node_id_t psi_negation(psi_graph_t *graph, psi_node_id_t a)
{
    return psi_unary(graph, PSI_NEGATE, a);
}

static inline psi_node_id_t psi_sum(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b)
{
    return psi_binary(graph, PSI_ADD, a, b);
}

static inline psi_node_id_t psi_difference(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b)
{
    return psi_binary(graph, PSI_SUBTRACT, a, b);
}

static inline psi_node_id_t psi_product(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b)
{
    return psi_binary(graph, PSI_MULTIPLY, a, b);
}

static inline psi_node_id_t psi_quotient(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b)
{
    return psi_binary(graph, PSI_DIVIDE, a, b);
}

#endif
