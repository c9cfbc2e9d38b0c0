#include "formula/text/statements.h"

#include "core/memory.h"
#include "core/progress.h"
#include "formula/text/characters.h"
#include "formula/text/parser.h"

#include <math.h>
#include <stdlib.h>

/* A definition whose uses are being looked through. */
typedef struct {
    psi_symbol_t *symbol;
    psi_lexer_t lexer;
} pending_t;

typedef struct {
    pending_t *items;
    size_t count, capacity;
} pending_stack_t;

/* A comma ends a parameter's default too. */
static bool is_at_end(const psi_lexer_t *lexer, psi_symbol_kind_t kind)
{
    return lexer->kind == PSI_TOKEN_END ||
           (kind == PSI_SYMBOL_PARAMETER && lexer->kind == ',' && lexer->open_brackets == 0);
}

static ps_status_t skip_definition(psi_lexer_t *lexer, psi_symbol_kind_t kind)
{
    for (size_t round = 0; !is_at_end(lexer, kind); round++) {
        PSI_TRY(psi_poll_round(round));
        psi_next_token(lexer);
    }
    return PS_OK;
}

/* The lexer is at the "=". */
static ps_status_t declare(psi_statements_t *statements, psi_lexer_t *lexer, psi_span_t name,
                           psi_symbol_kind_t kind)
{
    psi_symbol_t symbol = {.name = name, .kind = kind, .definition = lexer->token.start + 1};
    psi_symbol_t *known = psi_find_symbol(statements->symbols, name);
    PSI_TRY(skip_definition(lexer, kind));
    if (known && known->is_given && !known->definition && kind == PSI_SYMBOL_PARAMETER) {
        known->definition = symbol.definition;
        known->reading = PSI_UNREAD;
        return PS_OK;
    }
    if (known)
        return psi_fail_at(PS_EINVAL, lexer->text, name.start, "'%.*s' is already %s",
                           PSI_QUOTE(name),
                           known->kind == PSI_SYMBOL_VARIABLE    ? "a variable"
                           : known->kind == PSI_SYMBOL_PARAMETER ? "a parameter"
                                                                 : "defined");
    if (kind == PSI_SYMBOL_STATE && !statements->is_model)
        return psi_fail_at(PS_EINVAL, lexer->text, name.start,
                           "expected an expression, but found a differential equation");
    if (kind == PSI_SYMBOL_STATE)
        symbol.node = psi_leaf(statements->graph, PSI_INPUT, statements->state_count++);
    if (kind == PSI_SYMBOL_PARAMETER && statements->is_model)
        symbol.node = psi_leaf(statements->graph, PSI_PARAMETER, statements->parameter_count++);
    return psi_add_symbol(statements->symbols, symbol);
}

static ps_status_t declare_parameters(psi_statements_t *statements, psi_lexer_t *lexer)
{
    do {
        psi_span_t name = lexer->token;
        if (!psi_accept_token(lexer, PSI_TOKEN_NAME))
            return psi_expected(lexer, "the name of a parameter");
        if (lexer->kind != '=')
            return psi_expected(lexer, "'=' and the parameter's default value");
        PSI_TRY(declare(statements, lexer, name, PSI_SYMBOL_PARAMETER));
    } while (psi_accept_token(lexer, ','));
    return PS_OK;
}

static bool accept_word(psi_lexer_t *lexer, const char *word)
{
    return psi_span_is(lexer->token, word) && psi_accept_token(lexer, PSI_TOKEN_NAME);
}

/* Move past the rest of x', x'(t) or dx/dt, whose first name has been read. */
static bool accept_derivative(psi_lexer_t *lexer, psi_span_t *name)
{
    if (psi_accept_token(lexer, '\''))
        return !psi_accept_token(lexer, '(') ||
               (accept_word(lexer, "t") && psi_accept_token(lexer, ')'));
    if (name->length < 2 || *name->start != 'd' || !psi_accept_token(lexer, '/'))
        return false;
    *name = (psi_span_t){name->start + 1, name->length - 1};
    return accept_word(lexer, "dt");
}

static ps_status_t declare_statement(psi_statements_t *statements, psi_lexer_t *lexer)
{
    psi_lexer_t start = *lexer;
    psi_span_t name = lexer->token;
    if (psi_accept_token(lexer, PSI_TOKEN_NAME)) {
        if (lexer->kind == '=')
            return declare(statements, lexer, name, PSI_SYMBOL_VALUE);
        if (psi_span_is(name, "param"))
            return declare_parameters(statements, lexer);
        bool is_derivative = accept_derivative(lexer, &name);
        if (is_derivative && lexer->kind == '=')
            return declare(statements, lexer, name, PSI_SYMBOL_STATE);
        if (is_derivative && lexer->kind == '\'')
            return psi_fail_at(PS_EINVAL, lexer->text, lexer->token.start,
                               "expected '=', since equations are of first order: write x'' = f "
                               "as x' = v; v' = f");
        if (is_derivative && statements->is_model)
            return psi_expected(lexer, "'='");
    }
    *lexer = start;
    if (statements->is_model)
        return psi_expected(lexer, "\"x' = ...\", \"dx/dt = ...\", \"name = ...\" or \"param\"");
    if (statements->expression)
        return psi_expected(lexer, "only one expression (in brackets, it may span lines)");
    statements->expression = lexer->token.start;
    return skip_definition(lexer, PSI_SYMBOL_VALUE);
}

ps_status_t psi_read_to_end(psi_lexer_t *lexer, const psi_symbols_t *symbols, psi_graph_t *graph,
                            psi_node_id_t *result)
{
    PSI_TRY(psi_parse_expression(lexer, symbols, graph, result));
    return lexer->kind == PSI_TOKEN_END ? PS_OK
                                        : psi_expected_after(lexer, "the end of the statement");
}

static ps_status_t read_default(psi_statements_t *statements, psi_lexer_t *lexer,
                                psi_symbol_t *symbol)
{
    psi_graph_t *graph = statements->graph;
    const char *start = lexer->token.start;
    PSI_TRY(psi_parse_expression(lexer, statements->symbols, graph, &symbol->defined));
    if (!is_at_end(lexer, PSI_SYMBOL_PARAMETER))
        return psi_expected_after(lexer, "the end of the statement");
    if (!psi_is_constant(graph, symbol->defined))
        return psi_fail_at(PS_EINVAL, lexer->text, start,
                           "expected a constant as the default of '%.*s'; without 'param' it may "
                           "depend on other names",
                           PSI_QUOTE(symbol->name));
    if (!isfinite(graph->nodes[symbol->defined].value))
        return psi_fail_at(PS_EINVAL, lexer->text, start, "the default of '%.*s' is not finite",
                           PSI_QUOTE(symbol->name));
    if (!statements->is_model && !symbol->is_given)
        symbol->node = symbol->defined;
    return PS_OK;
}

static ps_status_t read_definition(psi_statements_t *statements, psi_symbol_t *symbol)
{
    psi_lexer_t lexer = psi_start_lexer(statements->text, symbol->definition);
    symbol->reading = PSI_READ;
    if (symbol->kind == PSI_SYMBOL_PARAMETER)
        return read_default(statements, &lexer, symbol);
    PSI_TRY(psi_read_to_end(&lexer, statements->symbols, statements->graph, &symbol->defined));
    if (symbol->kind == PSI_SYMBOL_VALUE)
        symbol->node = symbol->defined;
    return PS_OK;
}

static ps_status_t push(pending_stack_t *stack, const char *text, psi_symbol_t *symbol)
{
    pending_t *items = psi_grow(stack->items, &stack->capacity, stack->count + 1, sizeof *items);
    if (!items)
        return PS_ENOMEM;
    stack->items = items;
    items[stack->count++] = (pending_t){symbol, psi_start_lexer(text, symbol->definition)};
    symbol->reading = PSI_WAITING;
    return PS_OK;
}

/* Move past a token, and give the symbol whose definition it needs, or NULL. */
static psi_symbol_t *next_use(const psi_symbols_t *symbols, psi_lexer_t *lexer)
{
    psi_symbol_t *symbol =
        lexer->kind == PSI_TOKEN_NAME ? psi_resolve_name(symbols, lexer->token) : NULL;
    psi_next_token(lexer);
    if (!symbol || lexer->kind == '(' || (symbol->kind == PSI_SYMBOL_STATE && lexer->kind != '\''))
        return NULL;
    return symbol;
}

/* Depth first, on a stack of its own: a chain of definitions may be as long as the text. */
static ps_status_t read_in_order(psi_statements_t *statements, pending_stack_t *stack)
{
    for (size_t round = 0; stack->count > 0; round++) {
        pending_t *top = &stack->items[stack->count - 1];
        PSI_TRY(psi_poll_round(round));
        if (is_at_end(&top->lexer, top->symbol->kind)) {
            PSI_TRY(read_definition(statements, top->symbol));
            stack->count--;
            continue;
        }
        const char *place = top->lexer.token.start;
        psi_symbol_t *used = next_use(statements->symbols, &top->lexer);
        if (used && used->reading == PSI_WAITING)
            return psi_fail_at(PS_EINVAL, statements->text, place,
                               "'%.*s' is defined in terms of itself", PSI_QUOTE(used->name));
        if (used && used->reading == PSI_UNREAD)
            PSI_TRY(push(stack, statements->text, used));
    }
    return PS_OK;
}

ps_status_t psi_read_definitions(psi_statements_t *statements)
{
    psi_lexer_t lexer = psi_start_lexer(statements->text, statements->text);
    for (size_t round = 0; *lexer.token.start; round++) {
        PSI_TRY(psi_poll_round(round));
        if (!psi_accept_token(&lexer, PSI_TOKEN_END))
            PSI_TRY(declare_statement(statements, &lexer));
    }
    pending_stack_t stack = {0};
    ps_status_t status = statements->graph->status;
    for (size_t k = 0; status == PS_OK && k < statements->symbols->count; k++) {
        psi_symbol_t *symbol = &statements->symbols->items[k];
        status = psi_poll_round(k);
        if (status == PS_OK && symbol->reading == PSI_UNREAD)
            status = push(&stack, statements->text, symbol);
        if (status == PS_OK)
            status = read_in_order(statements, &stack);
    }
    free(stack.items);
    return status;
}
