/* Expressions, by precedence climbing. */
#ifndef PSI_FORMULA_TEXT_PARSER_H
#define PSI_FORMULA_TEXT_PARSER_H

#include "formula/text/symbols.h"

enum {
    PSI_MAX_NESTING = 256
};

/* The symbol that a name in an expression means, or NULL.  A Greek letter that is not declared
 * stands for its Latin name. */
psi_symbol_t *psi_resolve_name(const psi_symbols_t *symbols, psi_span_t name);

/* Read an expression, up to the first token that cannot continue it.  The definitions that it uses
 * must have been read. */
ps_status_t psi_parse_expression(psi_lexer_t *lexer, const psi_symbols_t *symbols,
                                 psi_graph_t *graph, psi_node_id_t *result);

/* Fail for the token that follows a whole expression, where `wanted` or an operator should. */
ps_status_t psi_expected_after(const psi_lexer_t *lexer, const char *wanted);

#endif
