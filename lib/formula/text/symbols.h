/* The names that a formula knows. */
#ifndef PSI_FORMULA_TEXT_SYMBOLS_H
#define PSI_FORMULA_TEXT_SYMBOLS_H

#include "formula/graph.h"
#include "formula/text/lexer.h"

typedef enum {
    PSI_SYMBOL_VARIABLE,
    PSI_SYMBOL_STATE,
    PSI_SYMBOL_PARAMETER,
    PSI_SYMBOL_VALUE
} psi_symbol_kind_t;

typedef enum {
    PSI_UNREAD,
    PSI_WAITING, /* for the definitions that its own uses */
    PSI_READ
} psi_reading_t;

typedef struct {
    psi_span_t name;
    psi_symbol_kind_t kind;
    psi_reading_t reading;
    const char *definition; /* what follows its "=", or NULL if it is not the text's */
    bool is_given;          /* by the caller, whose value stands */
    psi_node_id_t node;
    psi_node_id_t defined; /* the value of the definition: a derivative, a default or `node` */
} psi_symbol_t;

typedef struct {
    psi_symbol_t *items; /* in the order of their declarations */
    size_t count, capacity;
    uint32_t *table; /* open addressing; 1 + an index, or 0 */
    size_t table_size;
} psi_symbols_t;

/* The name must be new, and outlive the table. */
ps_status_t psi_add_symbol(psi_symbols_t *symbols, psi_symbol_t symbol);
void psi_free_symbols(psi_symbols_t *symbols);

/* NULL if there is none. */
psi_symbol_t *psi_find_symbol(const psi_symbols_t *symbols, psi_span_t name);

/* The search for the known name that is nearest to an unknown one. */
typedef struct {
    psi_span_t unknown, nearest; /* the second starts empty */
    size_t distance;
} psi_suggestion_t;

void psi_consider_name(psi_suggestion_t *suggestion, psi_span_t known);

#endif
