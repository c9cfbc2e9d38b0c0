/* The recurrences of automatic differentiation: term k of a node follows from the terms up to k of
 * its operands, and gives term k + 1 of the solution.  Each sum takes its newest terms last, so
 * that the rest of it need not wait for them.
 *
 * Exponentials and high powers are left out.  They can be so flat that a series shows nothing of a
 * pulse a few widths away, and a step by it samples f nowhere between its ends. */
#include "formula/taylor.h"

#include "core/memory.h"
#include "formula/arithmetic.h"
#include "formula/chain_rule.h"

#include <math.h>
#include <stdlib.h>

static const double highest_degree = 8;

typedef struct {
    psi_graph_t *graph;
    size_t order, most_nodes; /* the second in all */
    size_t count;             /* of the nodes before any term was added */
    uint32_t *rows;           /* 1 + each node's row of terms, or 0 if it needs none */
    psi_node_id_t *listed;    /* the node of each row */
    psi_node_id_t *slopes;    /* of each row's function, if it is a call */
    size_t row_count;
    psi_node_id_t step, *terms;
} series_t;

static psi_node_id_t term(const series_t *series, psi_node_id_t id, size_t k)
{
    if (k == 0)
        return id;
    return series->rows[id] ? series->terms[(series->rows[id] - 1) * series->order + k] : PSI_ZERO;
}

static psi_node_id_t add_product(psi_graph_t *graph, psi_node_id_t sum, psi_node_id_t a,
                                 psi_node_id_t b)
{
    return psi_sum(graph, sum, psi_product(graph, a, b));
}

/* The numbers from 1 to k - 1, from the middle outwards as `place` rises from 1. */
static size_t from_middle(size_t k, size_t place)
{
    return (k - place) % 2 == 1 ? (k + 1 - place) / 2 : (k + place) / 2;
}

/* The sum of a_j b_(k - j), for j from 1 to k - 1. */
static psi_node_id_t inner_product(series_t *series, psi_node_id_t a, psi_node_id_t b, size_t k)
{
    psi_node_id_t sum = PSI_ZERO;
    for (size_t place = 1; place < k; place++) {
        size_t j = from_middle(k, place);
        sum = add_product(series->graph, sum, term(series, a, j), term(series, b, k - j));
    }
    return sum;
}

/* Half of term k of a^2, less a_0 a_k. */
static psi_node_id_t half_of_inner_square(series_t *series, psi_node_id_t a, size_t k)
{
    psi_graph_t *graph = series->graph;
    psi_node_id_t middle = k % 2 == 0 ? term(series, a, k / 2) : PSI_ZERO;
    psi_node_id_t sum =
        psi_product(graph, psi_constant(graph, 0.5), psi_product(graph, middle, middle));
    for (size_t j = k / 2 + 1; j < k; j++)
        sum = add_product(graph, sum, term(series, a, j), term(series, a, k - j));
    return sum;
}

static psi_node_id_t product_term(series_t *series, psi_node_id_t a, psi_node_id_t b, size_t k)
{
    psi_graph_t *graph = series->graph;
    psi_node_id_t sum =
        a == b ? half_of_inner_square(series, a, k) : inner_product(series, a, b, k);
    sum = add_product(graph, sum, a, term(series, b, k));
    return a == b ? psi_sum(graph, sum, sum) : add_product(graph, sum, term(series, a, k), b);
}

/* w' = slope a', so k w_k is the sum of j a_j slope_(k - j). */
static psi_node_id_t function_term(series_t *series, psi_node_id_t a, psi_node_id_t slope, size_t k)
{
    psi_graph_t *graph = series->graph;
    psi_node_id_t sum = PSI_ZERO;
    for (size_t place = 1; place <= k; place++) {
        size_t j = place < k ? from_middle(k, place) : k;
        sum = add_product(graph, sum,
                          psi_product(graph, psi_constant(graph, (double)j), term(series, a, j)),
                          term(series, slope, k - j));
    }
    return psi_product(graph, psi_constant(graph, 1 / (double)k), sum);
}

static psi_node_id_t next_term(series_t *series, psi_node_id_t id, size_t k)
{
    psi_graph_t *graph = series->graph;
    psi_node_t node = graph->nodes[id];
    psi_node_id_t a = node.operands[0], b = node.operands[1], known;
    switch (node.operation) {
    case PSI_TIME:
        return k == 1 ? series->step : PSI_ZERO;
    case PSI_NEGATE:
        return psi_negation(graph, term(series, a, k));
    case PSI_ADD:
    case PSI_SUBTRACT:
        return psi_binary(graph, node.operation, term(series, a, k), term(series, b, k));
    case PSI_MULTIPLY:
        return product_term(series, a, b, k);
    case PSI_DIVIDE: /* a = w b */
        known = add_product(graph, inner_product(series, b, id, k), term(series, b, k), id);
        known = psi_difference(graph, term(series, a, k), known);
        return psi_product(graph, known, psi_quotient(graph, PSI_ONE, b));
    case PSI_SQRT: /* a = w^2 */
        known = psi_product(graph, psi_constant(graph, 0.5), term(series, a, k));
        known = psi_difference(graph, known, half_of_inner_square(series, id, k));
        return psi_product(graph, known, psi_quotient(graph, PSI_ONE, id));
    default:
        return function_term(series, a, series->slopes[series->rows[id] - 1], k);
    }
}

static bool is_exponential(psi_operation_t operation)
{
    return operation == PSI_EXP || operation == PSI_EXPM1 || operation == PSI_SINH ||
           operation == PSI_COSH || operation == PSI_TANH || operation == PSI_ERF ||
           operation == PSI_ERFC;
}

static bool can_expand(const psi_graph_t *graph, const psi_node_t *node)
{
    psi_operation_t operation = node->operation;
    if (operation == PSI_POWER)
        return psi_is_constant(graph, node->operands[1]);
    return operation == PSI_INPUT || operation == PSI_TIME || operation == PSI_NEGATE ||
           operation == PSI_SQRT ||
           (psi_is_call(operation) && psi_arity(operation) == 1 && !is_exponential(operation)) ||
           (operation >= PSI_ADD && operation <= PSI_DIVIDE);
}

/* It counts the factors that vary, in a numerator or a denominator.  Other functions count as one.
 */
static double degree_of(const psi_graph_t *graph, const psi_node_t *node, const double *degrees)
{
    double a = degrees[node->operands[0]], b = degrees[node->operands[1]];
    switch (node->operation) {
    case PSI_NEGATE:
    case PSI_ADD:
    case PSI_SUBTRACT:
        return fmax(a, b);
    case PSI_MULTIPLY:
    case PSI_DIVIDE:
        return a + b;
    case PSI_SQRT:
        return a / 2;
    case PSI_POWER:
        return a * fabs(graph->nodes[node->operands[1]].value);
    default:
        return 1;
    }
}

static ps_status_t check_degrees(const psi_graph_t *graph, size_t n, const psi_node_id_t *f)
{
    double *degrees = psi_allocate(graph->count, sizeof *degrees);
    uint32_t *uses = psi_count_uses(graph, n, f);
    ps_status_t status = degrees && uses ? PS_OK : PS_ENOMEM;
    for (size_t id = 0; status == PS_OK && id < graph->count; id++) {
        if (uses[id] > 0 && graph->nodes[id].varies)
            degrees[id] = degree_of(graph, &graph->nodes[id], degrees);
        if (degrees[id] > highest_degree)
            status = PS_ELIMIT;
    }
    free(degrees);
    free(uses);
    return status;
}

/* A power's slope is given by the power itself, since a lower one would need yet another. */
static psi_node_id_t find_slope(psi_graph_t *graph, psi_node_id_t id)
{
    psi_node_t node = graph->nodes[id];
    if (node.operation == PSI_POWER)
        return psi_product(graph, node.operands[1], psi_quotient(graph, id, node.operands[0]));
    return psi_chain_rule(graph, id, (psi_node_id_t[]){PSI_ONE, PSI_ZERO, PSI_ZERO});
}

static void list_node(series_t *series, psi_node_id_t id)
{
    if (series->graph->nodes[id].varies && !series->rows[id]) {
        series->listed[series->row_count++] = id;
        series->rows[id] = (uint32_t)series->row_count;
    }
}

/* The nodes that f needs, and those that their slopes need. */
static ps_status_t list_nodes(series_t *series, size_t n, const psi_node_id_t *f)
{
    psi_graph_t *graph = series->graph;
    for (size_t i = 0; i < n; i++)
        list_node(series, f[i]);
    for (size_t row = 0; row < series->row_count; row++) {
        psi_node_t node = graph->nodes[series->listed[row]];
        if (!can_expand(graph, &node))
            return PS_ELIMIT;
        if (psi_is_call(node.operation))
            series->slopes[row] = find_slope(graph, series->listed[row]);
        if (graph->count > series->most_nodes)
            return PS_ELIMIT;
        list_node(series, node.operands[0]);
        list_node(series, node.operands[1]);
        list_node(series, series->slopes[row]);
    }
    series->count = graph->count;
    return graph->status;
}

static ps_status_t add_terms(series_t *series, size_t n, const psi_node_id_t *f,
                             psi_node_id_t *result)
{
    psi_graph_t *graph = series->graph;
    series->step = psi_leaf(graph, PSI_INPUT, n);
    for (size_t k = 0; k < series->order; k++) {
        for (psi_node_id_t id = 0; k > 0 && id < series->count; id++) {
            if (!series->rows[id])
                continue;
            series->terms[(series->rows[id] - 1) * series->order + k] =
                graph->nodes[id].operation == PSI_INPUT
                    ? result[(k - 1) * n + graph->nodes[id].index]
                    : next_term(series, id, k);
            if (graph->count > series->most_nodes)
                return PS_ELIMIT;
        }
        psi_node_id_t factor = psi_product(graph, psi_constant(graph, 1 / (k + 1.0)), series->step);
        for (size_t i = 0; i < n; i++)
            result[k * n + i] = psi_product(graph, factor, term(series, f[i], k));
    }
    return graph->status;
}

ps_status_t psi_expand_solution(psi_graph_t *graph, size_t n, const psi_node_id_t *f, size_t order,
                                size_t most_nodes, psi_node_id_t *terms)
{
    PSI_TRY(check_degrees(graph, n, f));
    size_t most = graph->count + most_nodes;
    series_t series = {graph, order, most, .rows = psi_allocate(most, 3 * sizeof(uint32_t))};
    if (!series.rows)
        return PS_ENOMEM;
    series.listed = series.rows + most;
    series.slopes = series.listed + most;
    ps_status_t status = list_nodes(&series, n, f);
    if (status == PS_OK) {
        series.terms = psi_allocate(series.row_count, order * sizeof *series.terms);
        status = series.terms ? add_terms(&series, n, f, terms) : PS_ENOMEM;
    }
    free(series.rows);
    free(series.terms);
    return status;
}
