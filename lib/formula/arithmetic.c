#include "formula/arithmetic.h"

#include <math.h>

enum {
    LARGEST_EXPANDED_POWER = 32
};

static bool is_zero(const psi_graph_t *graph, psi_node_id_t id)
{
    return psi_is_constant(graph, id) && graph->nodes[id].value == 0;
}

/* Replace -a by a, and say whether that was done. */
static bool strip_sign(const psi_graph_t *graph, psi_node_id_t *id)
{
    const psi_node_t *node = &graph->nodes[*id];
    if (node->operation != PSI_NEGATE || !node->varies)
        return false;
    *id = node->operands[0];
    return true;
}

static psi_node_id_t with_sign(psi_graph_t *graph, bool negative, psi_node_id_t id)
{
    return negative ? psi_negation(graph, id) : id;
}

static psi_node_id_t commutative(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a,
                                 psi_node_id_t b)
{
    return psi_add_node(graph, operation, a < b ? a : b, a < b ? b : a, PSI_ZERO);
}

psi_node_id_t psi_unary(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a)
{
    const psi_node_t *node = &graph->nodes[a];
    if (node->operation == PSI_CONSTANT)
        return psi_constant(graph, psi_apply(operation, node->value, 0, 0));
    if (operation == PSI_NEGATE && node->operation == PSI_NEGATE)
        return node->operands[0];
    return psi_add_node(graph, operation, a, PSI_ZERO, PSI_ZERO);
}

static psi_node_id_t add(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b, bool subtracts)
{
    if (is_zero(graph, b))
        return a;
    if (is_zero(graph, a))
        return with_sign(graph, subtracts, b);
    subtracts ^= strip_sign(graph, &b);
    if (subtracts)
        return psi_add_node(graph, PSI_SUBTRACT, a, b, PSI_ZERO);
    if (strip_sign(graph, &a))
        return psi_add_node(graph, PSI_SUBTRACT, b, a, PSI_ZERO);
    return commutative(graph, PSI_ADD, a, b);
}

static psi_node_id_t multiply(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b)
{
    if (psi_is_constant(graph, b) || (graph->nodes[a].varies && !graph->nodes[b].varies)) {
        psi_node_id_t factor = b;
        b = a;
        a = factor;
    }
    if (is_zero(graph, a))
        return PSI_ZERO;
    bool negative = strip_sign(graph, &a);
    negative ^= strip_sign(graph, &b);
    if (psi_is_constant(graph, a) && fabs(graph->nodes[a].value) == 1)
        return with_sign(graph, negative ^ (graph->nodes[a].value < 0), b);
    if (!graph->nodes[a].varies) /* its sign costs nothing */
        return commutative(graph, PSI_MULTIPLY, with_sign(graph, negative, a), b);
    return with_sign(graph, negative, commutative(graph, PSI_MULTIPLY, a, b));
}

static psi_node_id_t divide(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b)
{
    int exponent;
    if (is_zero(graph, a))
        return PSI_ZERO;
    if (psi_is_constant(graph, b) && fabs(frexp(graph->nodes[b].value, &exponent)) == 0.5 &&
        isnormal(1 / graph->nodes[b].value))
        return psi_product(graph, a, psi_constant(graph, 1 / graph->nodes[b].value));
    bool negative = strip_sign(graph, &a);
    negative ^= strip_sign(graph, &b);
    return with_sign(graph, negative, psi_add_node(graph, PSI_DIVIDE, a, b, PSI_ZERO));
}

static psi_node_id_t raise_to(psi_graph_t *graph, psi_node_id_t base, psi_node_id_t exponent)
{
    double value = psi_is_constant(graph, exponent) ? graph->nodes[exponent].value : NAN;
    if (!(fabs(value) <= LARGEST_EXPANDED_POWER) || 2 * value != rint(2 * value))
        return psi_add_node(graph, PSI_POWER, base, exponent, PSI_ZERO);
    psi_node_id_t result = value == rint(value) ? PSI_ONE : psi_unary(graph, PSI_SQRT, base);
    for (int whole = (int)fabs(value); whole > 0; whole /= 2) {
        if (whole % 2 == 1)
            result = psi_product(graph, result, base);
        if (whole > 1)
            base = psi_product(graph, base, base);
    }
    return value < 0 ? psi_quotient(graph, PSI_ONE, result) : result;
}

psi_node_id_t psi_binary(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a,
                         psi_node_id_t b)
{
    if (psi_is_constant(graph, a) && psi_is_constant(graph, b))
        return psi_constant(graph,
                            psi_apply(operation, graph->nodes[a].value, graph->nodes[b].value, 0));
    switch (operation) {
    case PSI_ADD:
    case PSI_SUBTRACT:
        return add(graph, a, b, operation == PSI_SUBTRACT);
    case PSI_MULTIPLY:
        return multiply(graph, a, b);
    case PSI_DIVIDE:
        return divide(graph, a, b);
    case PSI_POWER:
        return raise_to(graph, a, b);
    case PSI_MIN:
    case PSI_MAX:
        if (graph->nodes[a].is_condition && b <= PSI_ONE)
            return (b == PSI_ONE) == (operation == PSI_MIN) ? a : b;
        if (graph->nodes[b].is_condition && a <= PSI_ONE)
            return (a == PSI_ONE) == (operation == PSI_MIN) ? b : a;
        break;
    default:
        break;
    }
    return psi_add_node(graph, operation, a, b, PSI_ZERO);
}

psi_node_id_t psi_where(psi_graph_t *graph, psi_node_id_t condition, psi_node_id_t a,
                        psi_node_id_t b)
{
    if (psi_is_constant(graph, condition))
        return is_zero(graph, condition) ? b : a;
    return a == b ? a : psi_add_node(graph, PSI_WHERE, condition, a, b);
}

psi_node_id_t psi_condition(psi_graph_t *graph, psi_node_id_t a)
{
    return graph->nodes[a].is_condition ? a : psi_binary(graph, PSI_NOT_EQUAL, a, PSI_ZERO);
}
