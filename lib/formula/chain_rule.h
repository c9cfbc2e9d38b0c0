/* The derivative of one node, from those of its operands. */
#ifndef PSI_FORMULA_CHAIN_RULE_H
#define PSI_FORMULA_CHAIN_RULE_H

#include "formula/graph.h"

/* `tangents` has one for each of three operands.  A branch is selected and never multiplied by a
 * mask, so NaN in the other does not get through.  Steps count as flat. */
psi_node_id_t psi_chain_rule(psi_graph_t *graph, psi_node_id_t id, const psi_node_id_t *tangents);

#endif
