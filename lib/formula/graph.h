/* An expression graph.  Equal subexpressions are one node, and a node comes after its operands.
 *
 * Building never reports a failure on the way: the graph keeps its first one in `status`, and
 * gives PSI_ZERO for every new node from then on. */
#ifndef PSI_FORMULA_GRAPH_H
#define PSI_FORMULA_GRAPH_H

#include "core/status.h"
#include "formula/operation.h"

enum {
    PSI_MAX_NODES = 10000000
};

typedef uint32_t psi_node_id_t;

/* Every graph starts with these constants. */
enum {
    PSI_ZERO,
    PSI_ONE,
    PSI_MINUS_ZERO /* the sign bit */
};

typedef struct {
    uint8_t operation;
    bool varies;               /* it depends on the time or an input */
    bool is_condition;         /* a comparison, or a logical combination of them */
    psi_node_id_t operands[3]; /* PSI_ZERO beyond the operation's own */
    union {
        double value;   /* of a constant */
        uint64_t index; /* of a parameter or an input; otherwise 0 */
    };
} psi_node_t;

typedef struct {
    psi_node_t *nodes;
    size_t count, capacity;
    psi_node_id_t *table; /* open addressing; 1 + a node, or 0 */
    size_t table_size;
    ps_status_t status;
} psi_graph_t;

/* Both leave a graph that may be freed. */
ps_status_t psi_start_graph(psi_graph_t *graph);
ps_status_t psi_copy_graph(psi_graph_t *copy, const psi_graph_t *graph);
void psi_free_graph(psi_graph_t *graph);

/* Drop the nodes from `count` on, and forget any failure. */
void psi_truncate_graph(psi_graph_t *graph, size_t count);

psi_node_id_t psi_constant(psi_graph_t *graph, double value);
psi_node_id_t psi_leaf(psi_graph_t *graph, psi_operation_t operation, size_t index);

/* The node just as it is given.  arithmetic.h has the builders that simplify. */
psi_node_id_t psi_add_node(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a,
                           psi_node_id_t b, psi_node_id_t c);

/* How often each node is an output or the operand of a node that the outputs need, in an array
 * that the caller frees; or NULL. */
uint32_t *psi_count_uses(const psi_graph_t *graph, size_t count, const psi_node_id_t *outputs);

static inline bool psi_is_constant(const psi_graph_t *graph, psi_node_id_t id)
{
    return graph->nodes[id].operation == PSI_CONSTANT;
}

/* The value of a node that has operands, from theirs. */
static inline double psi_node_value(const psi_node_t *node, const double *values)
{
    return psi_apply(node->operation, values[node->operands[0]], values[node->operands[1]],
                     values[node->operands[2]]);
}

#endif
