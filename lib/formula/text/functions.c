#include "formula/text/functions.h"

#include "formula/arithmetic.h"

#include <string.h>

static psi_node_id_t plain(const psi_function_call_t *call)
{
    const psi_node_id_t *arguments = call->arguments;
    if (call->operation == PSI_WHERE)
        return psi_where(call->graph, arguments[0], arguments[1], arguments[2]);
    if (call->count == 2)
        return psi_binary(call->graph, call->operation, arguments[0], arguments[1]);
    return psi_unary(call->graph, call->operation, arguments[0]);
}

static psi_node_id_t reciprocal(const psi_function_call_t *call)
{
    return psi_quotient(call->graph, PSI_ONE, plain(call));
}

static psi_node_id_t of_reciprocal(const psi_function_call_t *call)
{
    return psi_unary(call->graph, call->operation,
                     psi_quotient(call->graph, PSI_ONE, call->arguments[0]));
}

static psi_node_id_t logarithm(const psi_function_call_t *call)
{
    psi_node_id_t natural = psi_unary(call->graph, PSI_LOG, call->arguments[0]);
    if (call->count == 1)
        return natural;
    return psi_quotient(call->graph, natural, psi_unary(call->graph, PSI_LOG, call->arguments[1]));
}

static psi_node_id_t sinc(const psi_function_call_t *call)
{
    psi_node_id_t x = call->arguments[0];
    return psi_where(call->graph, x, psi_quotient(call->graph, plain(call), x), PSI_ONE);
}

static psi_node_id_t ceiling(const psi_function_call_t *call)
{
    psi_graph_t *graph = call->graph;
    return psi_negation(graph,
                        psi_unary(graph, PSI_FLOOR, psi_negation(graph, call->arguments[0])));
}

/* It has the sign of the divisor, as in Python. */
static psi_node_id_t modulo(const psi_function_call_t *call)
{
    psi_graph_t *graph = call->graph;
    psi_node_id_t a = call->arguments[0], b = call->count == 2 ? call->arguments[1] : PSI_ONE;
    psi_node_id_t whole = psi_unary(graph, PSI_FLOOR, psi_quotient(graph, a, b));
    return psi_difference(graph, a, psi_product(graph, b, whole));
}

static psi_node_id_t sign(const psi_function_call_t *call)
{
    psi_graph_t *graph = call->graph;
    psi_node_id_t positive = psi_binary(graph, PSI_LESS, PSI_ZERO, call->arguments[0]);
    return psi_difference(graph, positive,
                          psi_binary(graph, PSI_LESS, call->arguments[0], PSI_ZERO));
}

static psi_node_id_t heaviside(const psi_function_call_t *call)
{
    psi_graph_t *graph = call->graph;
    psi_node_id_t x = call->arguments[0];
    psi_node_id_t at_zero = call->count == 2 ? call->arguments[1] : psi_constant(graph, 0.5);
    return psi_where(graph, x, psi_binary(graph, PSI_LESS, PSI_ZERO, x), at_zero);
}

static psi_node_id_t clip(const psi_function_call_t *call)
{
    psi_node_id_t raised = psi_binary(call->graph, PSI_MAX, call->arguments[1], call->arguments[0]);
    return psi_binary(call->graph, PSI_MIN, call->arguments[2], raised);
}

static psi_node_id_t logical(const psi_function_call_t *call)
{
    psi_graph_t *graph = call->graph;
    psi_node_id_t first = psi_condition(graph, call->arguments[0]);
    return psi_binary(graph, call->operation, first, psi_condition(graph, call->arguments[1]));
}

static const psi_builtin_t functions[] = {{"sin", 1, 1, PSI_SIN, plain},
                                          {"cos", 1, 1, PSI_COS, plain},
                                          {"tan", 1, 1, PSI_TAN, plain},
                                          {"exp", 1, 1, PSI_EXP, plain},
                                          {"log", 1, 2, PSI_LOG, logarithm},
                                          {"sqrt", 1, 1, PSI_SQRT, plain},
                                          {"abs", 1, 1, PSI_ABS, plain},
                                          {"min", 2, PSI_ANY_NUMBER, PSI_MIN, plain},
                                          {"max", 2, PSI_ANY_NUMBER, PSI_MAX, plain},
                                          {"where", 3, 3, PSI_WHERE, plain},
                                          {"pow", 2, 2, PSI_POWER, plain},
                                          {"cbrt", 1, 1, PSI_CBRT, plain},
                                          {"hypot", 2, PSI_ANY_NUMBER, PSI_HYPOT, plain},
                                          {"expm1", 1, 1, PSI_EXPM1, plain},
                                          {"ln", 1, 1, PSI_LOG, plain},
                                          {"log1p", 1, 1, PSI_LOG1P, plain},
                                          {"log2", 1, 1, PSI_LOG2, plain},
                                          {"log10", 1, 1, PSI_LOG10, plain},
                                          {"sec", 1, 1, PSI_COS, reciprocal},
                                          {"csc", 1, 1, PSI_SIN, reciprocal},
                                          {"cot", 1, 1, PSI_TAN, reciprocal},
                                          {"sinc", 1, 1, PSI_SIN, sinc},
                                          {"asin", 1, 1, PSI_ASIN, plain},
                                          {"acos", 1, 1, PSI_ACOS, plain},
                                          {"atan", 1, 1, PSI_ATAN, plain},
                                          {"atan2", 2, 2, PSI_ATAN2, plain},
                                          {"asec", 1, 1, PSI_ACOS, of_reciprocal},
                                          {"acsc", 1, 1, PSI_ASIN, of_reciprocal},
                                          {"acot", 1, 1, PSI_ATAN, of_reciprocal},
                                          {"sinh", 1, 1, PSI_SINH, plain},
                                          {"cosh", 1, 1, PSI_COSH, plain},
                                          {"tanh", 1, 1, PSI_TANH, plain},
                                          {"sech", 1, 1, PSI_COSH, reciprocal},
                                          {"csch", 1, 1, PSI_SINH, reciprocal},
                                          {"coth", 1, 1, PSI_TANH, reciprocal},
                                          {"asinh", 1, 1, PSI_ASINH, plain},
                                          {"acosh", 1, 1, PSI_ACOSH, plain},
                                          {"atanh", 1, 1, PSI_ATANH, plain},
                                          {"acoth", 1, 1, PSI_ATANH, of_reciprocal},
                                          {"erf", 1, 1, PSI_ERF, plain},
                                          {"erfc", 1, 1, PSI_ERFC, plain},
                                          {"floor", 1, 1, PSI_FLOOR, plain},
                                          {"ceil", 1, 1, PSI_FLOOR, ceiling},
                                          {"mod", 2, 2, PSI_FLOOR, modulo},
                                          {"frac", 1, 1, PSI_FLOOR, modulo},
                                          {"sign", 1, 1, PSI_LESS, sign},
                                          {"heaviside", 1, 2, PSI_LESS, heaviside},
                                          {"clip", 3, 3, PSI_MIN, clip},
                                          /* numpy's names */
                                          {"arcsin", 1, 1, PSI_ASIN, plain},
                                          {"arccos", 1, 1, PSI_ACOS, plain},
                                          {"arctan", 1, 1, PSI_ATAN, plain},
                                          {"arctan2", 2, 2, PSI_ATAN2, plain},
                                          {"arcsinh", 1, 1, PSI_ASINH, plain},
                                          {"arccosh", 1, 1, PSI_ACOSH, plain},
                                          {"arctanh", 1, 1, PSI_ATANH, plain},
                                          {"fabs", 1, 1, PSI_ABS, plain},
                                          {"minimum", 2, 2, PSI_MIN, plain},
                                          {"maximum", 2, 2, PSI_MAX, plain},
                                          /* sympy's */
                                          {"Abs", 1, 1, PSI_ABS, plain},
                                          {"Min", 2, PSI_ANY_NUMBER, PSI_MIN, plain},
                                          {"Max", 2, PSI_ANY_NUMBER, PSI_MAX, plain},
                                          {"Mod", 2, 2, PSI_FLOOR, modulo},
                                          {"ceiling", 1, 1, PSI_FLOOR, ceiling},
                                          {"Heaviside", 1, 2, PSI_LESS, heaviside},
                                          {"Eq", 2, 2, PSI_EQUAL, plain},
                                          {"Ne", 2, 2, PSI_NOT_EQUAL, plain},
                                          {"And", 2, PSI_ANY_NUMBER, PSI_MIN, logical},
                                          {"Or", 2, PSI_ANY_NUMBER, PSI_MAX, logical},
                                          {"ITE", 3, 3, PSI_WHERE, plain},
                                          {0}};

const psi_builtin_t *psi_find_function(psi_span_t name)
{
    for (const psi_builtin_t *function = functions; function->name; function++)
        if (psi_span_is(name, function->name))
            return function;
    return NULL;
}

void psi_consider_functions(psi_suggestion_t *suggestion)
{
    for (const psi_builtin_t *function = functions; function->name; function++)
        psi_consider_name(suggestion, (psi_span_t){function->name, strlen(function->name)});
}
