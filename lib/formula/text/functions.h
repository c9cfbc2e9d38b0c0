/* The functions of the language, under their usual names and sympy's. */
#ifndef PSI_FORMULA_TEXT_FUNCTIONS_H
#define PSI_FORMULA_TEXT_FUNCTIONS_H

#include "formula/text/symbols.h"

enum {
    PSI_MOST_ARGUMENTS = 3,
    PSI_ANY_NUMBER = 255 /* of arguments, which the function then takes two at a time */
};

typedef struct {
    psi_graph_t *graph;
    psi_operation_t operation;
    size_t count;
    psi_node_id_t arguments[PSI_MOST_ARGUMENTS];
} psi_function_call_t;

typedef struct {
    const char *name;
    uint8_t fewest, most; /* arguments */
    psi_operation_t operation;
    psi_node_id_t (*build)(const psi_function_call_t *call);
} psi_builtin_t;

/* NULL if there is none. */
const psi_builtin_t *psi_find_function(psi_span_t name);
void psi_consider_functions(psi_suggestion_t *suggestion);

#endif
