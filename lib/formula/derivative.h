/* Exact derivatives in forward mode, as further nodes of the graph. */
#ifndef PSI_FORMULA_DERIVATIVE_H
#define PSI_FORMULA_DERIVATIVE_H

#include "formula/graph.h"

/* Compressed sparse rows of nodes, with the columns of each in order and no entry that is
 * identically zero. */
typedef struct {
    size_t *row_starts, *columns;
    psi_node_id_t *nodes;
    size_t entries;
} psi_derivatives_t;

/* The derivatives of the outputs along one direction.  The leaf of this kind with index i moves by
 * direction[i], for i below `length`, and all others stay put. */
ps_status_t psi_differentiate_along(psi_graph_t *graph, size_t count, const psi_node_id_t *outputs,
                                    psi_operation_t leaves, size_t length,
                                    const psi_node_id_t *direction, psi_node_id_t *derivatives);

/* The Jacobian of the outputs by the `columns` leaves of one kind.  The work is in proportion to
 * the partial derivatives of all nodes that are not zero; beyond `most_partials` of them it gives
 * PS_ELIMIT.  A failure leaves nothing to free. */
ps_status_t psi_differentiate(psi_graph_t *graph, size_t count, const psi_node_id_t *outputs,
                              psi_operation_t leaves, size_t columns, size_t most_partials,
                              psi_derivatives_t *jacobian);
void psi_free_derivatives(psi_derivatives_t *jacobian);

#endif
