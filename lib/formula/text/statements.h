/* The statements of a text, which may come in any order. */
#ifndef PSI_FORMULA_TEXT_STATEMENTS_H
#define PSI_FORMULA_TEXT_STATEMENTS_H

#include "formula/text/symbols.h"

typedef struct {
    const char *text;
    psi_symbols_t *symbols;
    psi_graph_t *graph;
    bool is_model; /* it has derivatives and no bare expression, and its parameters are leaves */

    /* These start as zero. */
    size_t state_count, parameter_count;
    const char *expression; /* the statement that defines nothing */
} psi_statements_t;

/* Declare every name, and then read each definition after those that it uses. */
ps_status_t psi_read_definitions(psi_statements_t *statements);

/* Read an expression that fills the rest of its statement. */
ps_status_t psi_read_to_end(psi_lexer_t *lexer, const psi_symbols_t *symbols, psi_graph_t *graph,
                            psi_node_id_t *result);

#endif
