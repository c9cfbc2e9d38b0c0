#include "formula/text/parser.h"

#include "formula/arithmetic.h"
#include "formula/text/characters.h"
#include "formula/text/functions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum {
    NO_OPERATOR,
    OR,
    AND,
    COMPARISON,
    SUM,
    PRODUCT,
    POWER
} precedence_t;

typedef struct {
    precedence_t precedence;
    psi_operation_t operation;
    bool is_reversed;
} operator_t;

typedef struct {
    psi_lexer_t *lexer;
    const psi_symbols_t *symbols;
    psi_graph_t *graph;
    int nesting;
} parser_t;

static const operator_t operators[PSI_TOKEN_UNKNOWN + 1] = {
    ['|'] = {OR, PSI_MAX, false},
    ['&'] = {AND, PSI_MIN, false},
    ['<'] = {COMPARISON, PSI_LESS, false},
    ['>'] = {COMPARISON, PSI_LESS, true},
    [PSI_TOKEN_LESS_EQUAL] = {COMPARISON, PSI_LESS_EQUAL, false},
    [PSI_TOKEN_GREATER_EQUAL] = {COMPARISON, PSI_LESS_EQUAL, true},
    [PSI_TOKEN_EQUAL] = {COMPARISON, PSI_EQUAL, false},
    [PSI_TOKEN_NOT_EQUAL] = {COMPARISON, PSI_NOT_EQUAL, false},
    ['+'] = {SUM, PSI_ADD, false},
    ['-'] = {SUM, PSI_SUBTRACT, false},
    ['*'] = {PRODUCT, PSI_MULTIPLY, false},
    ['/'] = {PRODUCT, PSI_DIVIDE, false},
    ['^'] = {POWER, PSI_POWER, false}};

/* A declaration hides any of these. */
static const struct {
    const char *name;
    double value;
} constants[] = {{"pi", M_PI}, {"\u03c0", M_PI}, {"E", M_E}, {"True", 1}, {"False", 0}, {NULL, 0}};

static ps_status_t parse_operators(parser_t *parser, precedence_t least, psi_node_id_t *result);

psi_symbol_t *psi_resolve_name(const psi_symbols_t *symbols, psi_span_t name)
{
    psi_symbol_t *symbol = psi_find_symbol(symbols, name);
    if (symbol)
        return symbol;
    const char *end = name.start, *latin = psi_greek_name(psi_decode(&end));
    if (!latin || end != name.start + name.length)
        return NULL;
    return psi_find_symbol(symbols, (psi_span_t){latin, strlen(latin)});
}

ps_status_t psi_expected_after(const psi_lexer_t *lexer, const char *wanted)
{
    char either[80];
    bool is_factor =
        lexer->kind == PSI_TOKEN_NAME || lexer->kind == PSI_TOKEN_NUMBER || lexer->kind == '(';
    snprintf(either, sizeof either, "an operator%s or %s", is_factor ? ", such as '*'," : "",
             wanted);
    return psi_expected(lexer, either);
}

static ps_status_t unknown_name(const parser_t *parser, psi_span_t name, bool is_called)
{
    const char *text = parser->lexer->text;
    psi_suggestion_t suggestion = {.unknown = name};
    if (!is_called && psi_find_function(name))
        return psi_fail_at(PS_EINVAL, text, name.start + name.length,
                           "expected '(' after the function '%.*s'", PSI_QUOTE(name));
    if (is_called)
        psi_consider_functions(&suggestion);
    for (size_t k = 0; !is_called && k < parser->symbols->count; k++)
        psi_consider_name(&suggestion, parser->symbols->items[k].name);
    for (size_t k = 0; !is_called && constants[k].name; k++)
        psi_consider_name(&suggestion, (psi_span_t){constants[k].name, strlen(constants[k].name)});
    const char *kind = is_called ? "function" : "name";
    if (suggestion.nearest.length == 0)
        return psi_fail_at(PS_EINVAL, text, name.start, "unknown %s '%.*s'", kind, PSI_QUOTE(name));
    return psi_fail_at(PS_EINVAL, text, name.start, "unknown %s '%.*s'; did you mean '%.*s'?", kind,
                       PSI_QUOTE(name), PSI_QUOTE(suggestion.nearest));
}

static ps_status_t parse_until(parser_t *parser, int closing, psi_node_id_t *result)
{
    PSI_TRY(parse_operators(parser, OR, result));
    if (psi_accept_token(parser->lexer, closing))
        return PS_OK;
    return psi_expected_after(parser->lexer, (char[]){'\'', (char)closing, '\'', 0});
}

/* sympy's Piecewise((value, condition), ...), which is NaN where no condition holds. */
static ps_status_t parse_pieces(parser_t *parser, psi_node_id_t *result)
{
    psi_graph_t *graph = parser->graph;
    psi_node_id_t taken = PSI_ZERO, value, condition;
    *result = PSI_ZERO;
    do {
        if (!psi_accept_token(parser->lexer, '('))
            return psi_expected(parser->lexer, "'(' and a value with its condition");
        PSI_TRY(parse_until(parser, ',', &value));
        PSI_TRY(parse_until(parser, ')', &condition));
        *result = psi_where(graph, taken, *result, value);
        taken = psi_binary(graph, PSI_MAX, taken, psi_condition(graph, condition));
    } while (psi_accept_token(parser->lexer, ','));
    *result = psi_where(graph, taken, *result, psi_constant(graph, NAN));
    return psi_accept_token(parser->lexer, ')') ? PS_OK : psi_expected(parser->lexer, "',' or ')'");
}

static ps_status_t wrong_count(const parser_t *parser, const psi_builtin_t *function)
{
    const char *range = function->most == function->fewest ? ""
                        : function->most == PSI_ANY_NUMBER ? " or more"
                                                           : " or 2";
    return psi_fail_at(PS_EINVAL, parser->lexer->text, parser->lexer->token.start,
                       "expected '%c', since %s takes %d%s argument%s",
                       parser->lexer->kind == ',' ? ')' : ',', function->name, function->fewest,
                       range, function->most > 1 ? "s" : "");
}

static ps_status_t parse_call(parser_t *parser, psi_span_t name, psi_node_id_t *result)
{
    psi_lexer_t *lexer = parser->lexer;
    if (psi_span_is(name, "Piecewise"))
        return parse_pieces(parser, result);
    const psi_builtin_t *function = psi_find_function(name);
    if (!function)
        return unknown_name(parser, name, true);
    psi_function_call_t call = {parser->graph, function->operation, 0, {0}};
    do {
        if (function->most == PSI_ANY_NUMBER && call.count == 2) {
            call.arguments[0] = function->build(&call);
            call.count = 1;
        }
        PSI_TRY(parse_operators(parser, OR, &call.arguments[call.count++]));
    } while (call.count < function->most && psi_accept_token(lexer, ','));
    if (lexer->kind == ',' || (lexer->kind == ')' && call.count < function->fewest))
        return wrong_count(parser, function);
    *result = function->build(&call);
    if (psi_accept_token(lexer, ')'))
        return PS_OK;
    return psi_expected_after(lexer, call.count < function->fewest ? "','" : "')'");
}

/* A component of the state may be written x(t), and x' is its derivative. */
static psi_node_id_t parse_state(psi_lexer_t *lexer, const psi_symbol_t *symbol)
{
    psi_node_id_t node = psi_accept_token(lexer, '\'') ? symbol->defined : symbol->node;
    psi_lexer_t ahead = *lexer;
    if (psi_accept_token(&ahead, '(') && psi_span_is(ahead.token, "t") &&
        psi_accept_token(&ahead, PSI_TOKEN_NAME) && psi_accept_token(&ahead, ')'))
        *lexer = ahead;
    return node;
}

static ps_status_t parse_name(parser_t *parser, psi_node_id_t *result)
{
    psi_lexer_t *lexer = parser->lexer;
    psi_span_t name = lexer->token;
    const psi_symbol_t *symbol = psi_resolve_name(parser->symbols, name);
    psi_next_token(lexer);
    if (symbol && (lexer->kind != '(' || !psi_find_function(name))) {
        *result = symbol->kind == PSI_SYMBOL_STATE ? parse_state(lexer, symbol) : symbol->node;
        return PS_OK;
    }
    for (size_t k = 0; constants[k].name; k++)
        if (psi_span_is(name, constants[k].name)) {
            *result = psi_constant(parser->graph, constants[k].value);
            return PS_OK;
        }
    return psi_accept_token(lexer, '(') ? parse_call(parser, name, result)
                                        : unknown_name(parser, name, false);
}

static ps_status_t parse_number(parser_t *parser, psi_node_id_t *result)
{
    psi_lexer_t *lexer = parser->lexer;
    double value = psi_token_value(lexer);
    if (isinf(value))
        return psi_fail_at(PS_EINVAL, lexer->text, lexer->token.start,
                           "the number %.*s is too large for a double", PSI_QUOTE(lexer->token));
    *result = psi_constant(parser->graph, value);
    psi_next_token(lexer);
    return PS_OK;
}

static ps_status_t parse_operand(parser_t *parser, psi_node_id_t *result)
{
    psi_lexer_t *lexer = parser->lexer;
    int kind = lexer->kind;
    if (kind == PSI_TOKEN_NUMBER)
        return parse_number(parser, result);
    if (kind == PSI_TOKEN_NAME)
        return parse_name(parser, result);
    if (kind != '(' && kind != '[' && kind != '+' && kind != '-' && kind != '~')
        return psi_expected(lexer, "a number, a name or '('");
    psi_next_token(lexer);
    if (kind == '(' || kind == '[')
        return parse_until(parser, kind == '(' ? ')' : ']', result);
    PSI_TRY(parse_operators(parser, kind == '~' ? COMPARISON : POWER, result));
    if (kind == '-')
        *result = psi_negation(parser->graph, *result);
    else if (kind == '~')
        *result = psi_binary(parser->graph, PSI_EQUAL, *result, PSI_ZERO);
    return PS_OK;
}

static psi_node_id_t combine(psi_graph_t *graph, operator_t infix, psi_node_id_t a, psi_node_id_t b)
{
    if (infix.precedence <= AND) {
        a = psi_condition(graph, a);
        b = psi_condition(graph, b);
    }
    return psi_binary(graph, infix.operation, infix.is_reversed ? b : a, infix.is_reversed ? a : b);
}

/* Operators of at least this precedence.  a < b < c means a < b and b < c. */
static ps_status_t parse_operators(parser_t *parser, precedence_t least, psi_node_id_t *result)
{
    psi_lexer_t *lexer = parser->lexer;
    psi_graph_t *graph = parser->graph;
    if (parser->nesting++ > PSI_MAX_NESTING)
        return psi_fail_at(PS_ELIMIT, lexer->text, lexer->token.start,
                           "the nesting is deeper than %d levels, which is the limit",
                           PSI_MAX_NESTING);
    PSI_TRY(parse_operand(parser, result));
    psi_node_id_t right = PSI_ZERO;
    if (lexer->kind == PSI_TOKEN_SUPERSCRIPT) {
        PSI_TRY(parse_number(parser, &right));
        *result = psi_binary(graph, PSI_POWER, *result, right);
    }
    for (bool compared = false; operators[lexer->kind].precedence >= least;) {
        operator_t infix = operators[lexer->kind];
        bool is_chained = compared && infix.precedence == COMPARISON;
        psi_node_id_t left = is_chained ? right : *result;
        psi_next_token(lexer);
        PSI_TRY(parse_operators(parser, infix.precedence + (infix.precedence != POWER), &right));
        psi_node_id_t value = combine(graph, infix, left, right);
        *result = is_chained ? psi_binary(graph, PSI_MIN, *result, value) : value;
        compared = infix.precedence == COMPARISON;
    }
    parser->nesting--;
    return graph->status;
}

ps_status_t psi_parse_expression(psi_lexer_t *lexer, const psi_symbols_t *symbols,
                                 psi_graph_t *graph, psi_node_id_t *result)
{
    return parse_operators(&(parser_t){lexer, symbols, graph, 0}, OR, result);
}
