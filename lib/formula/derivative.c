/* Each node gets a sparse gradient.  A long sum is treated as one node, since a gradient for each
 * of its partial sums would make the work quadratic. */
#include "formula/derivative.h"

#include "core/memory.h"
#include "formula/arithmetic.h"
#include "formula/chain_rule.h"

#include <stdlib.h>

ps_status_t psi_differentiate_along(psi_graph_t *graph, size_t count, const psi_node_id_t *outputs,
                                    psi_operation_t leaves, size_t length,
                                    const psi_node_id_t *direction, psi_node_id_t *derivatives)
{
    size_t end = graph->count;
    psi_node_id_t *tangents = psi_count_uses(graph, count, outputs); /* each replaces its count */
    if (!tangents)
        return PS_ENOMEM;
    for (psi_node_id_t id = 0; id < end; id++) {
        const psi_node_t *node = &graph->nodes[id];
        const psi_node_id_t *operands = node->operands;
        if (psi_arity(node->operation) == 0)
            tangents[id] = node->operation == leaves && node->index < length
                               ? direction[node->index]
                               : PSI_ZERO;
        else if (tangents[id] > 0)
            tangents[id] =
                psi_chain_rule(graph, id,
                               (psi_node_id_t[]){tangents[operands[0]], tangents[operands[1]],
                                                 tangents[operands[2]]});
    }
    for (size_t k = 0; k < count; k++)
        derivatives[k] = tangents[outputs[k]];
    free(tangents);
    return graph->status;
}

typedef struct {
    uint32_t column;
    psi_node_id_t node;
} partial_t;

typedef struct {
    psi_node_id_t node;
    bool negative;
} term_t;

typedef struct {
    psi_graph_t *graph;
    psi_operation_t leaves;
    size_t work_left;
    uint32_t *uses;   /* 0 for a partial sum */
    uint32_t *starts; /* of each node's gradient among the partials, and of the next one's */
    partial_t *partials;
    size_t count, capacity;
    term_t *terms; /* a stack */

    /* The gradient in hand: for each column the tangents of three operands, and whether it is one
     * of those listed. */
    psi_node_id_t (*tangents)[3];
    bool *is_listed;
    uint32_t *listed;
    size_t listed_count;
} gradients_t;

static bool is_sum(const psi_node_t *node)
{
    return node->operation == PSI_ADD || node->operation == PSI_SUBTRACT;
}

static void mark_partial_sums(gradients_t *gradients)
{
    const psi_node_t *nodes = gradients->graph->nodes;
    for (size_t id = 0; id < gradients->graph->count; id++)
        for (int k = 0; k < 2 && gradients->uses[id] > 0 && is_sum(&nodes[id]); k++) {
            psi_node_id_t operand = nodes[id].operands[k];
            if (is_sum(&nodes[operand]) && gradients->uses[operand] == 1)
                gradients->uses[operand] = 0;
        }
}

static psi_node_id_t *list_column(gradients_t *gradients, uint32_t column)
{
    if (!gradients->is_listed[column])
        gradients->listed[gradients->listed_count++] = column;
    gradients->is_listed[column] = true;
    return gradients->tangents[column];
}

/* Add a node's gradient to the tangents of one operand. */
static ps_status_t gather(gradients_t *gradients, term_t term, int operand)
{
    size_t first = gradients->starts[term.node], end = gradients->starts[term.node + 1];
    if (end - first > gradients->work_left)
        return psi_fail(PS_ELIMIT, "the formula has too many partial derivatives");
    gradients->work_left -= end - first;
    for (size_t k = first; k < end; k++) {
        partial_t partial = gradients->partials[k];
        psi_node_id_t *tangent = &list_column(gradients, partial.column)[operand];
        if (*tangent == PSI_ZERO && !term.negative)
            *tangent = partial.node;
        else
            *tangent = psi_binary(gradients->graph, term.negative ? PSI_SUBTRACT : PSI_ADD,
                                  *tangent, partial.node);
    }
    return PS_OK;
}

static ps_status_t gather_sum(gradients_t *gradients, psi_node_id_t root)
{
    term_t *terms = gradients->terms;
    terms[0] = (term_t){root, false};
    for (size_t depth = 1; depth > 0;) {
        term_t term = terms[--depth];
        const psi_node_t *node = &gradients->graph->nodes[term.node];
        if (term.node != root && gradients->uses[term.node] > 0) {
            PSI_TRY(gather(gradients, term, 0));
            continue;
        }
        terms[depth++] =
            (term_t){node->operands[1], term.negative != (node->operation == PSI_SUBTRACT)};
        terms[depth++] = (term_t){node->operands[0], term.negative};
    }
    return PS_OK;
}

static ps_status_t find_gradient(gradients_t *gradients, psi_node_id_t id)
{
    psi_node_t node = gradients->graph->nodes[id];
    int arity = psi_arity(node.operation);
    if (node.operation == gradients->leaves)
        list_column(gradients, (uint32_t)node.index)[0] = PSI_ONE;
    if (is_sum(&node))
        PSI_TRY(gather_sum(gradients, id));
    for (int k = node.operation == PSI_WHERE; k < arity && !is_sum(&node); k++)
        PSI_TRY(gather(gradients, (term_t){node.operands[k], false}, k));
    partial_t *partials = psi_grow(gradients->partials, &gradients->capacity,
                                   gradients->count + gradients->listed_count, sizeof *partials);
    if (!partials)
        return PS_ENOMEM;
    gradients->partials = partials;
    for (size_t k = 0; k < gradients->listed_count; k++) {
        uint32_t column = gradients->listed[k];
        psi_node_id_t *tangents = gradients->tangents[column], partial = tangents[0];
        if (arity > 0 && !is_sum(&node))
            partial = psi_chain_rule(gradients->graph, id, tangents);
        if (partial != PSI_ZERO)
            partials[gradients->count++] = (partial_t){column, partial};
        tangents[0] = tangents[1] = tangents[2] = PSI_ZERO;
        gradients->is_listed[column] = false;
    }
    gradients->listed_count = 0;
    return gradients->graph->status;
}

static int compare_columns(const void *first, const void *second)
{
    uint32_t a = ((const partial_t *)first)->column, b = ((const partial_t *)second)->column;
    return (a > b) - (a < b);
}

static ps_status_t collect_rows(gradients_t *gradients, size_t count, const psi_node_id_t *outputs,
                                psi_derivatives_t *jacobian)
{
    const uint32_t *starts = gradients->starts;
    for (size_t row = 0; row < count; row++)
        jacobian->entries += starts[outputs[row] + 1] - starts[outputs[row]];
    if (jacobian->entries > gradients->work_left)
        return psi_fail(PS_ELIMIT, "the formula has too many partial derivatives");
    jacobian->row_starts = psi_allocate(count + 1, sizeof *jacobian->row_starts);
    jacobian->columns = psi_allocate(jacobian->entries, sizeof *jacobian->columns);
    jacobian->nodes = psi_allocate(jacobian->entries, sizeof *jacobian->nodes);
    if (!jacobian->row_starts || !jacobian->columns || !jacobian->nodes)
        return PS_ENOMEM;
    for (size_t row = 0, entry = 0; row < count; row++) {
        partial_t *partials = gradients->partials + starts[outputs[row]];
        size_t length = starts[outputs[row] + 1] - starts[outputs[row]];
        qsort(partials, length, sizeof *partials, compare_columns);
        for (size_t k = 0; k < length; k++, entry++) {
            jacobian->columns[entry] = partials[k].column;
            jacobian->nodes[entry] = partials[k].node;
        }
        jacobian->row_starts[row + 1] = entry;
    }
    return PS_OK;
}

static ps_status_t find_gradients(gradients_t *gradients)
{
    size_t end = gradients->graph->count;
    if (!gradients->uses || !gradients->starts || !gradients->partials || !gradients->terms ||
        !gradients->tangents || !gradients->is_listed || !gradients->listed)
        return PS_ENOMEM;
    mark_partial_sums(gradients);
    for (psi_node_id_t id = 0; id < end; id++) {
        if (gradients->uses[id] > 0)
            PSI_TRY(find_gradient(gradients, id));
        gradients->starts[id + 1] = (uint32_t)gradients->count;
    }
    return PS_OK;
}

ps_status_t psi_differentiate(psi_graph_t *graph, size_t count, const psi_node_id_t *outputs,
                              psi_operation_t leaves, size_t columns, size_t most_partials,
                              psi_derivatives_t *jacobian)
{
    gradients_t gradients = {.graph = graph,
                             .leaves = leaves,
                             .work_left = most_partials,
                             .uses = psi_count_uses(graph, count, outputs),
                             .starts = psi_allocate(graph->count + 1, sizeof(uint32_t)),
                             .partials = psi_allocate(0, sizeof(partial_t)),
                             .terms = psi_allocate(graph->count + 1, sizeof(term_t)),
                             .tangents = psi_allocate(columns, sizeof *gradients.tangents),
                             .is_listed = psi_allocate(columns, sizeof(bool)),
                             .listed = psi_allocate(columns, sizeof(uint32_t))};
    *jacobian = (psi_derivatives_t){0};
    ps_status_t status = find_gradients(&gradients);
    if (status == PS_OK)
        status = collect_rows(&gradients, count, outputs, jacobian);
    if (status != PS_OK)
        psi_free_derivatives(jacobian);
    free(gradients.uses);
    free(gradients.starts);
    free(gradients.partials);
    free(gradients.terms);
    free(gradients.tangents);
    free(gradients.is_listed);
    free(gradients.listed);
    return status;
}

void psi_free_derivatives(psi_derivatives_t *jacobian)
{
    free(jacobian->row_starts);
    free(jacobian->columns);
    free(jacobian->nodes);
    *jacobian = (psi_derivatives_t){0};
}
