#include "formula/expression.h"

#include "core/memory.h"
#include "formula/derivative.h"

#include <math.h>
#include <stdlib.h>

struct psi_expression {
    psi_formula_t formula;
    size_t variable_count;
    psi_node_id_t outputs[1 + PSI_MAX_VARIABLES]; /* the value, then the gradient */
    psi_node_id_t *order; /* the nodes that vary and that the value needs, then the gradient's */
    size_t value_length, length;
    double *values; /* of each node, as is the next */
    psi_interval_t *intervals;
};

/* Add the nodes from `first` on that these outputs need. */
static ps_status_t list_nodes(psi_expression_t *expression, size_t output_count, size_t first)
{
    const psi_graph_t *graph = &expression->formula.graph;
    uint32_t *uses = psi_count_uses(graph, output_count, expression->outputs);
    if (!uses)
        return PS_ENOMEM;
    for (size_t k = 0; k < first; k++)
        uses[expression->order[k]] = 0;
    for (psi_node_id_t id = 0; id < graph->count; id++)
        if (uses[id] > 0 && graph->nodes[id].varies)
            expression->order[expression->length++] = id;
    free(uses);
    return PS_OK;
}

static void store_constants(psi_expression_t *expression)
{
    const psi_graph_t *graph = &expression->formula.graph;
    for (psi_node_id_t id = 0; id < graph->count; id++) {
        double value = psi_is_constant(graph, id) ? graph->nodes[id].value : 0;
        expression->values[id] = value;
        expression->intervals[id] =
            isnan(value) ? (psi_interval_t){-INFINITY, INFINITY, PSI_MAY_BE_UNDEFINED}
                         : (psi_interval_t){value, value, 0};
    }
}

static ps_status_t build(psi_expression_t *expression, const char *text,
                         const psi_given_names_t *given)
{
    psi_graph_t *graph = &expression->formula.graph;
    PSI_TRY(psi_read_expression(&expression->formula, text, given));
    expression->variable_count = given->variable_count;
    expression->outputs[0] = expression->formula.outputs[0];
    for (size_t k = 0; k < given->variable_count; k++) {
        psi_node_id_t direction[PSI_MAX_VARIABLES] = {PSI_ZERO};
        direction[k] = PSI_ONE;
        PSI_TRY(psi_differentiate_along(graph, 1, expression->outputs, PSI_INPUT, PSI_MAX_VARIABLES,
                                        direction, &expression->outputs[1 + k]));
    }
    expression->order = psi_allocate(graph->count, sizeof *expression->order);
    expression->values = psi_allocate(graph->count, sizeof *expression->values);
    expression->intervals = psi_allocate(graph->count, sizeof *expression->intervals);
    if (!expression->order || !expression->values || !expression->intervals)
        return PS_ENOMEM;
    store_constants(expression);
    PSI_TRY(list_nodes(expression, 1, 0));
    expression->value_length = expression->length;
    return list_nodes(expression, 1 + given->variable_count, expression->value_length);
}

ps_status_t psi_create_expression(psi_expression_t **expression, const char *text,
                                  const psi_given_names_t *given)
{
    *expression = psi_allocate(1, sizeof **expression);
    if (!*expression)
        return PS_ENOMEM;
    ps_status_t status = build(*expression, text, given);
    if (status != PS_OK) {
        psi_destroy_expression(*expression);
        *expression = NULL;
    }
    return status;
}

void psi_destroy_expression(psi_expression_t *expression)
{
    if (!expression)
        return;
    psi_free_formula(&expression->formula);
    free(expression->order);
    free(expression->values);
    free(expression->intervals);
    free(expression);
}

static double evaluate(psi_expression_t *expression, const double *point, size_t length)
{
    double *values = expression->values;
    for (size_t k = 0; k < length; k++) {
        psi_node_id_t id = expression->order[k];
        const psi_node_t *node = &expression->formula.graph.nodes[id];
        values[id] =
            node->operation == PSI_INPUT ? point[node->index] : psi_node_value(node, values);
    }
    return values[expression->outputs[0]];
}

double psi_expression_value(psi_expression_t *expression, const double *point)
{
    return evaluate(expression, point, expression->value_length);
}

double psi_expression_gradient(psi_expression_t *expression, const double *point, double *gradient)
{
    double value = evaluate(expression, point, expression->length);
    for (size_t k = 0; k < expression->variable_count; k++)
        gradient[k] = expression->values[expression->outputs[1 + k]];
    return value;
}

static psi_interval_t enclose(psi_expression_t *expression, const psi_interval_t *box,
                              size_t length)
{
    psi_interval_t *intervals = expression->intervals;
    for (size_t k = 0; k < length; k++) {
        psi_node_id_t id = expression->order[k];
        const psi_node_t *node = &expression->formula.graph.nodes[id];
        const psi_node_id_t *operands = node->operands;
        if (node->operation == PSI_INPUT)
            intervals[id] = box[node->index];
        else
            intervals[id] = psi_apply_to_intervals(node->operation, intervals[operands[0]],
                                                   intervals[operands[1]], intervals[operands[2]],
                                                   operands[0] == operands[1]);
    }
    return intervals[expression->outputs[0]];
}

psi_interval_t psi_expression_range(psi_expression_t *expression, const psi_interval_t *box)
{
    return enclose(expression, box, expression->value_length);
}

psi_enclosure_t psi_expression_enclosure(psi_expression_t *expression, const psi_interval_t *box)
{
    psi_enclosure_t enclosure = {.value = enclose(expression, box, expression->length)};
    for (size_t k = 0; k < expression->variable_count; k++)
        enclosure.gradient[k] = expression->intervals[expression->outputs[1 + k]];
    return enclosure;
}
