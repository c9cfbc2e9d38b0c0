#include "formula/text/formula.h"

#include "core/memory.h"
#include "formula/arithmetic.h"
#include "formula/text/characters.h"
#include "formula/text/statements.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ps_status_t keep_text(psi_formula_t *formula, const char *text, const char **plain)
{
    PSI_TRY(psi_normalize_text(text, &formula->texts[formula->text_count]));
    *plain = formula->texts[formula->text_count++];
    return PS_OK;
}

static ps_status_t start(psi_formula_t *formula, const char *text, size_t given_count,
                         psi_statements_t *statements)
{
    *formula = (psi_formula_t){0};
    PSI_REQUIRE_POINTER(text);
    PSI_TRY(psi_check_limit("the number of names", given_count, PSI_MAX_NODES));
    PSI_TRY(psi_start_graph(&formula->graph));
    formula->texts = psi_allocate(1 + given_count, sizeof *formula->texts);
    if (!formula->texts)
        return PS_ENOMEM;
    *statements = (psi_statements_t){.symbols = &formula->symbols, .graph = &formula->graph};
    return keep_text(formula, text, &statements->text);
}

static ps_status_t give_name(psi_formula_t *formula, const char *name, psi_symbol_kind_t kind,
                             psi_node_id_t node)
{
    if (!name)
        return psi_fail(PS_EINVAL, "the name of a parameter is NULL");
    PSI_TRY(keep_text(formula, name, &name));
    psi_lexer_t lexer = psi_start_lexer(name, name);
    psi_span_t span = lexer.token;
    if (!psi_accept_token(&lexer, PSI_TOKEN_NAME) || *lexer.token.start)
        return psi_fail(PS_EINVAL, "a parameter's name must be a letter or underscore, followed by "
                                   "letters, underscores or digits");
    if (psi_find_symbol(&formula->symbols, span))
        return psi_fail(PS_EINVAL, "'%.*s' is already a variable or a parameter", PSI_QUOTE(span));
    return psi_add_symbol(&formula->symbols,
                          (psi_symbol_t){.name = span,
                                         .kind = kind,
                                         .reading = PSI_READ,
                                         .is_given = kind == PSI_SYMBOL_PARAMETER,
                                         .node = node});
}

static ps_status_t give_names(psi_formula_t *formula, const psi_given_names_t *given)
{
    psi_graph_t *graph = &formula->graph;
    for (size_t k = 0; k < given->variable_count; k++)
        PSI_TRY(give_name(formula, given->variables[k], PSI_SYMBOL_VARIABLE,
                          psi_leaf(graph, PSI_INPUT, k)));
    if (given->parameter_count > 0 && !given->parameters)
        return psi_fail(PS_EINVAL, "the names of the parameters are NULL");
    PSI_TRY(
        psi_check_finite_array("the parameters' values", given->parameter_count, given->values));
    for (size_t k = 0; k < given->parameter_count; k++)
        PSI_TRY(give_name(formula, given->parameters[k], PSI_SYMBOL_PARAMETER,
                          psi_constant(graph, given->values[k])));
    return PS_OK;
}

/* From those of its operands, which are conditions or else have PSI_ZERO. */
static psi_node_id_t level_of(psi_graph_t *graph, psi_node_t node, const psi_node_id_t *levels)
{
    psi_node_id_t a = node.operands[0], b = node.operands[1];
    if (node.operation == PSI_LESS || node.operation == PSI_LESS_EQUAL)
        return psi_difference(graph, b, a);
    if (node.operation == PSI_EQUAL && b == PSI_ZERO && levels[a] != PSI_ZERO) /* "not" */
        return psi_negation(graph, levels[a]);
    if (psi_is_comparison(node.operation) || levels[a] == PSI_ZERO || levels[b] == PSI_ZERO)
        return PSI_ZERO;
    return psi_binary(graph, node.operation, levels[a], levels[b]);
}

/* Replace a condition, which is never negative, by a function that is positive where it holds. */
static ps_status_t make_level_set(psi_graph_t *graph, const psi_lexer_t *place,
                                  psi_node_id_t *result)
{
    if (!graph->nodes[*result].is_condition)
        return PS_OK;
    psi_node_id_t *levels = psi_allocate(*result + 1, sizeof *levels);
    if (!levels)
        return PS_ENOMEM;
    for (psi_node_id_t id = 0; id <= *result; id++)
        if (graph->nodes[id].is_condition)
            levels[id] = level_of(graph, graph->nodes[id], levels);
    *result = levels[*result];
    free(levels);
    PSI_TRY(graph->status);
    if (*result == PSI_ZERO)
        return psi_fail_at(PS_EINVAL, place->text, place->token.start,
                           "expected an expression or an inequality, but found a test of equality");
    return PS_OK;
}

/* Without a bare expression, the value is the last one that is named. */
static ps_status_t read_value(psi_formula_t *formula, const psi_statements_t *statements)
{
    const char *text = statements->text, *place = statements->expression;
    for (size_t k = formula->symbols.count; !place && k-- > 0;)
        if (formula->symbols.items[k].kind == PSI_SYMBOL_VALUE)
            place = formula->symbols.items[k].definition;
    psi_lexer_t first = psi_start_lexer(text, place ? place : text + strlen(text)), lexer = first;
    if (!place)
        return psi_expected(&lexer, "an expression");
    PSI_TRY(psi_read_to_end(&lexer, &formula->symbols, &formula->graph, formula->outputs));
    return make_level_set(&formula->graph, &first, formula->outputs);
}

ps_status_t psi_read_expression(psi_formula_t *formula, const char *text,
                                const psi_given_names_t *given)
{
    psi_statements_t statements;
    size_t most = given->parameter_count > PSI_MAX_NODES ? 0 : given->variable_count;
    PSI_TRY(start(formula, text, most + given->parameter_count, &statements));
    PSI_TRY(give_names(formula, given));
    PSI_TRY(psi_read_definitions(&statements));
    formula->output_count = 1;
    formula->outputs = psi_allocate(1, sizeof *formula->outputs);
    return formula->outputs ? read_value(formula, &statements) : PS_ENOMEM;
}

ps_status_t psi_read_model(psi_formula_t *formula, const char *text)
{
    psi_statements_t statements;
    PSI_TRY(start(formula, text, 1, &statements));
    statements.is_model = true;
    formula->time = psi_leaf(&formula->graph, PSI_TIME, 0);
    PSI_TRY(give_name(formula, "t", PSI_SYMBOL_VARIABLE, formula->time));
    PSI_TRY(psi_read_definitions(&statements));
    if (statements.state_count == 0) {
        psi_lexer_t end = psi_start_lexer(statements.text, strchr(statements.text, 0));
        return psi_expected(&end, "an equation such as \"x' = -x\"");
    }
    formula->parameter_count = statements.parameter_count;
    formula->outputs = psi_allocate(statements.state_count, sizeof *formula->outputs);
    if (!formula->outputs)
        return PS_ENOMEM;
    for (size_t k = 0; k < formula->symbols.count; k++)
        if (formula->symbols.items[k].kind == PSI_SYMBOL_STATE)
            formula->outputs[formula->output_count++] = formula->symbols.items[k].defined;
    return PS_OK;
}

void psi_free_formula(psi_formula_t *formula)
{
    psi_free_graph(&formula->graph);
    psi_free_symbols(&formula->symbols);
    for (size_t k = 0; k < formula->text_count; k++)
        free(formula->texts[k]);
    free(formula->texts);
    free(formula->outputs);
}

static void skip_ends(psi_lexer_t *lexer)
{
    while (*lexer->token.start && lexer->kind == PSI_TOKEN_END)
        psi_next_token(lexer);
}

static ps_status_t read_lone_expression(psi_formula_t *formula, const char *text,
                                        psi_node_id_t *result)
{
    psi_lexer_t lexer = psi_start_lexer(text, text);
    skip_ends(&lexer);
    psi_lexer_t first = lexer;
    PSI_TRY(psi_read_to_end(&lexer, &formula->symbols, &formula->graph, result));
    skip_ends(&lexer);
    if (*lexer.token.start)
        return psi_expected(&lexer, "only one expression");
    return make_level_set(&formula->graph, &first, result);
}

ps_status_t psi_read_further(psi_formula_t *formula, const char *text, psi_node_id_t *result)
{
    PSI_REQUIRE_POINTER(text);
    char *plain;
    size_t count = formula->graph.count;
    PSI_TRY(psi_normalize_text(text, &plain));
    ps_status_t status = read_lone_expression(formula, plain, result);
    if (status != PS_OK)
        psi_truncate_graph(&formula->graph, count);
    free(plain);
    return status;
}
