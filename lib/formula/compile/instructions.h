/* The straight-line code that gives some nodes of a graph.  Both back ends start from it, so they
 * round alike. */
#ifndef PSI_FORMULA_COMPILE_INSTRUCTIONS_H
#define PSI_FORMULA_COMPILE_INSTRUCTIONS_H

#include "formula/graph.h"

enum {
    PSI_LANES = 16, /* of a program that is not scalar */
    PSI_OUTPUT = PSI_OPERATION_COUNT
};

/* Targets and operands are nodes, but PSI_INPUT's operand and PSI_OUTPUT's target are indices. */
typedef struct {
    uint32_t operation, target, operands[3];
} psi_instruction_t;

typedef struct {
    psi_instruction_t *items;
    size_t count;
    size_t node_count; /* of the graph */
} psi_instructions_t;

static inline int psi_operand_count(const psi_instruction_t *instruction)
{
    return instruction->operation == PSI_OUTPUT ? 1 : psi_arity(instruction->operation);
}

/* With `fuses`, a product that has one use joins its sum.  The caller frees the items. */
ps_status_t psi_list_instructions(psi_instructions_t *list, const psi_graph_t *graph, size_t count,
                                  const psi_node_id_t *outputs, bool fuses);

/* Bring together like operations that do not wait for each other. */
ps_status_t psi_group_instructions(psi_instructions_t *list);

#endif
