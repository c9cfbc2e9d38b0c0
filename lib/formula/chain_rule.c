#include "formula/chain_rule.h"

#include "formula/arithmetic.h"

#include <math.h>

static psi_node_id_t reciprocal(psi_graph_t *graph, psi_node_id_t a)
{
    return psi_quotient(graph, PSI_ONE, a);
}

static psi_node_id_t square(psi_graph_t *graph, psi_node_id_t a)
{
    return psi_product(graph, a, a);
}

static psi_node_id_t scaled(psi_graph_t *graph, double factor, psi_node_id_t a)
{
    return psi_product(graph, psi_constant(graph, factor), a);
}

/* (1 - a) (1 + a), which keeps its digits near 1. */
static psi_node_id_t one_less_square(psi_graph_t *graph, psi_node_id_t a)
{
    psi_node_id_t less = psi_difference(graph, PSI_ONE, a);
    return psi_product(graph, less, psi_sum(graph, PSI_ONE, a));
}

static psi_node_id_t inverse_root(psi_graph_t *graph, psi_node_id_t a)
{
    return reciprocal(graph, psi_unary(graph, PSI_SQRT, a));
}

static psi_node_id_t gaussian(psi_graph_t *graph, psi_node_id_t a)
{
    return psi_unary(graph, PSI_EXP, psi_negation(graph, square(graph, a)));
}

/* df/da, where `value` is f(a). */
static psi_node_id_t slope_of(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a,
                              psi_node_id_t value)
{
    switch (operation) {
    case PSI_SQRT:
        return psi_quotient(graph, psi_constant(graph, 0.5), value);
    case PSI_CBRT:
        return reciprocal(graph, scaled(graph, 3, square(graph, value)));
    case PSI_EXP:
        return value;
    case PSI_EXPM1:
        return psi_unary(graph, PSI_EXP, a);
    case PSI_LOG:
        return reciprocal(graph, a);
    case PSI_LOG1P:
        return reciprocal(graph, psi_sum(graph, PSI_ONE, a));
    case PSI_LOG2:
    case PSI_LOG10:
        return reciprocal(graph, scaled(graph, operation == PSI_LOG2 ? M_LN2 : M_LN10, a));
    case PSI_SIN:
        return psi_unary(graph, PSI_COS, a);
    case PSI_COS:
        return psi_negation(graph, psi_unary(graph, PSI_SIN, a));
    case PSI_TAN:
        return psi_sum(graph, PSI_ONE, square(graph, value));
    case PSI_ASIN:
    case PSI_ACOS:
        return scaled(graph, operation == PSI_ASIN ? 1 : -1,
                      inverse_root(graph, one_less_square(graph, a)));
    case PSI_ATAN:
        return reciprocal(graph, psi_sum(graph, PSI_ONE, square(graph, a)));
    case PSI_SINH:
        return psi_unary(graph, PSI_COSH, a);
    case PSI_COSH:
        return psi_unary(graph, PSI_SINH, a);
    case PSI_TANH:
        return one_less_square(graph, value);
    case PSI_ASINH:
        return reciprocal(graph, psi_binary(graph, PSI_HYPOT, a, PSI_ONE));
    case PSI_ACOSH:
        return inverse_root(graph, psi_negation(graph, one_less_square(graph, a)));
    case PSI_ATANH:
        return reciprocal(graph, one_less_square(graph, a));
    case PSI_ERF:
    case PSI_ERFC:
        return scaled(graph, operation == PSI_ERF ? M_2_SQRTPI : -M_2_SQRTPI, gaussian(graph, a));
    default:
        return PSI_ZERO;
    }
}

/* factor times slope, and zero with the factor even where the slope is infinite, as in
 * sqrt(max(x, 0)) or a speed at rest. */
static psi_node_id_t guarded_product(psi_graph_t *graph, psi_node_id_t factor, psi_node_id_t slope)
{
    psi_node_id_t product = psi_product(graph, factor, slope);
    return psi_where(graph, factor, product, PSI_ZERO);
}

/* The same where the slope is 0 / 0 at `origin` = 0. */
static psi_node_id_t guarded_quotient(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t origin)
{
    return guarded_product(graph, a, reciprocal(graph, origin));
}

static psi_node_id_t power_rule(psi_graph_t *graph, psi_node_id_t id, const psi_node_id_t *tangents)
{
    psi_node_id_t base = graph->nodes[id].operands[0], exponent = graph->nodes[id].operands[1];
    psi_node_id_t result = PSI_ZERO;
    if (tangents[0] != PSI_ZERO) {
        psi_node_id_t lower =
            psi_binary(graph, PSI_POWER, base, psi_difference(graph, exponent, PSI_ONE));
        result = guarded_product(graph, tangents[0], guarded_product(graph, exponent, lower));
    }
    if (tangents[1] == PSI_ZERO)
        return result;
    psi_node_id_t slope = guarded_product(graph, id, psi_unary(graph, PSI_LOG, base));
    return psi_sum(graph, result, guarded_product(graph, tangents[1], slope));
}

/* d(a b) = a db + b da. */
static psi_node_id_t product_rule(psi_graph_t *graph, psi_node_id_t a, psi_node_id_t b,
                                  psi_node_id_t da, psi_node_id_t db)
{
    psi_node_id_t first = psi_product(graph, a, db);
    return psi_sum(graph, first, psi_product(graph, b, da));
}

static psi_node_id_t binary_rule(psi_graph_t *graph, psi_node_id_t id,
                                 const psi_node_id_t *tangents)
{
    psi_node_t node = graph->nodes[id];
    psi_node_id_t a = node.operands[0], b = node.operands[1], da = tangents[0], db = tangents[1];
    psi_node_id_t part;
    switch (node.operation) {
    case PSI_ADD:
    case PSI_SUBTRACT:
        return psi_binary(graph, node.operation, da, db);
    case PSI_MULTIPLY:
        return product_rule(graph, a, b, da, db);
    case PSI_DIVIDE:
        part = psi_difference(graph, da, psi_product(graph, id, db));
        return psi_product(graph, part, reciprocal(graph, b));
    case PSI_POWER:
        return power_rule(graph, id, tangents);
    case PSI_ATAN2:
        part = product_rule(graph, psi_negation(graph, a), b, da, db);
        a = square(graph, a);
        return guarded_quotient(graph, part, psi_sum(graph, a, square(graph, b)));
    case PSI_HYPOT:
        return guarded_quotient(graph, product_rule(graph, a, b, db, da), id);
    case PSI_MIN:
        return psi_where(graph, psi_binary(graph, PSI_LESS, a, b), da, db);
    case PSI_MAX:
        return psi_where(graph, psi_binary(graph, PSI_LESS, b, a), da, db);
    default:
        return PSI_ZERO;
    }
}

static bool has_infinite_slope(psi_operation_t operation)
{
    return operation == PSI_SQRT || operation == PSI_CBRT || operation == PSI_ASIN ||
           operation == PSI_ACOS || operation == PSI_ACOSH;
}

static psi_node_id_t unary_rule(psi_graph_t *graph, psi_node_id_t id, psi_node_id_t tangent)
{
    psi_operation_t operation = graph->nodes[id].operation;
    psi_node_id_t a = graph->nodes[id].operands[0];
    if (operation == PSI_NEGATE)
        return psi_negation(graph, tangent);
    if (operation == PSI_ABS) {
        psi_node_id_t negative = psi_binary(graph, PSI_LESS, a, PSI_ZERO);
        return psi_where(graph, negative, psi_negation(graph, tangent), tangent);
    }
    psi_node_id_t slope = slope_of(graph, operation, a, id);
    return has_infinite_slope(operation) ? guarded_product(graph, tangent, slope)
                                         : psi_product(graph, tangent, slope);
}

psi_node_id_t psi_chain_rule(psi_graph_t *graph, psi_node_id_t id, const psi_node_id_t *tangents)
{
    const psi_node_t *node = &graph->nodes[id];
    if ((tangents[0] | tangents[1] | tangents[2]) == PSI_ZERO)
        return PSI_ZERO;
    if (node->operation == PSI_WHERE)
        return psi_where(graph, node->operands[0], tangents[1], tangents[2]);
    return psi_arity(node->operation) == 1 ? unary_rule(graph, id, tangents[0])
                                           : binary_rule(graph, id, tangents);
}
