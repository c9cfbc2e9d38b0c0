#include "formula/compile/instructions.h"

#include "core/memory.h"

#include <stdlib.h>

/* The operand of a sum that it absorbs, or -1. */
static int absorbed_operand(const psi_graph_t *graph, const uint32_t *uses, const psi_node_t *sum)
{
    if (sum->operation != PSI_ADD && sum->operation != PSI_SUBTRACT)
        return -1;
    for (int k = 1; k >= 0; k--) {
        const psi_node_t *term = &graph->nodes[sum->operands[k]];
        if (term->operation == PSI_MULTIPLY && term->varies && uses[sum->operands[k]] <= 1)
            return k;
    }
    return -1;
}

static psi_instruction_t translate(const psi_graph_t *graph, psi_node_id_t id, int absorbed)
{
    const psi_node_t *node = &graph->nodes[id];
    const psi_node_id_t *operands = node->operands;
    if (node->operation == PSI_INPUT)
        return (psi_instruction_t){PSI_INPUT, id, {(uint32_t)node->index}};
    if (absorbed < 0)
        return (psi_instruction_t){node->operation, id, {operands[0], operands[1], operands[2]}};
    const psi_node_id_t *factors = graph->nodes[operands[absorbed]].operands;
    psi_operation_t fused = node->operation == PSI_ADD ? PSI_MULTIPLY_ADD
                            : absorbed == 0            ? PSI_MULTIPLY_SUBTRACT
                                                       : PSI_NEGATE_MULTIPLY_ADD;
    return (psi_instruction_t){fused, id, {factors[0], factors[1], operands[1 - absorbed]}};
}

/* Each output follows its node.  `links` has, plus 1, each node's first output and then each
 * output's next. */
static void fill_list(psi_instructions_t *list, const psi_graph_t *graph, uint32_t *uses,
                      const uint32_t *links, bool fuses)
{
    for (psi_node_id_t id = 0; fuses && id < graph->count; id++) {
        int absorbed = uses[id] > 0 ? absorbed_operand(graph, uses, &graph->nodes[id]) : -1;
        if (absorbed >= 0)
            uses[graph->nodes[id].operands[absorbed]] = 0;
    }
    for (psi_node_id_t id = 0; id < graph->count; id++) {
        const psi_node_t *node = &graph->nodes[id];
        if (uses[id] > 0 && node->varies && node->operation != PSI_TIME)
            list->items[list->count++] =
                translate(graph, id, fuses ? absorbed_operand(graph, uses, node) : -1);
        for (uint32_t next = links[id]; next > 0; next = links[graph->count + next - 1])
            list->items[list->count++] = (psi_instruction_t){PSI_OUTPUT, next - 1, {id}};
    }
}

ps_status_t psi_list_instructions(psi_instructions_t *list, const psi_graph_t *graph, size_t count,
                                  const psi_node_id_t *outputs, bool fuses)
{
    uint32_t *uses = psi_count_uses(graph, count, outputs);
    uint32_t *links = psi_allocate(graph->count + count, sizeof *links);
    size_t most = count;
    for (size_t id = 0; uses && id < graph->count; id++)
        most += uses[id] > 0;
    *list = (psi_instructions_t){psi_allocate(most, sizeof *list->items), 0, graph->count};
    ps_status_t status = uses && links && list->items ? PS_OK : PS_ENOMEM;
    for (uint32_t k = 0; status == PS_OK && k < count; k++) {
        links[graph->count + k] = links[outputs[k]];
        links[outputs[k]] = k + 1;
    }
    if (status == PS_OK)
        fill_list(list, graph, uses, links, fuses);
    free(uses);
    free(links);
    return status;
}

typedef struct {
    uint64_t rank;
    psi_instruction_t instruction;
} ranked_t;

static int compare_ranks(const void *first, const void *second)
{
    const ranked_t *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->instruction.target < b->instruction.target ? -1 : 1;
}

/* By the length of the longest path from the inputs, and then by operation. */
ps_status_t psi_group_instructions(psi_instructions_t *list)
{
    uint32_t *depths = psi_allocate(list->node_count, sizeof *depths);
    ranked_t *ranked = psi_allocate(list->count, sizeof *ranked);
    ps_status_t status = depths && ranked ? PS_OK : PS_ENOMEM;
    for (size_t k = 0; status == PS_OK && k < list->count; k++) {
        const psi_instruction_t *instruction = &list->items[k];
        uint32_t depth = instruction->operation == PSI_OUTPUT ? UINT32_MAX : 0;
        for (int i = 0; i < psi_operand_count(instruction); i++)
            if (depths[instruction->operands[i]] >= depth)
                depth = depths[instruction->operands[i]] + 1;
        if (instruction->operation != PSI_OUTPUT)
            depths[instruction->target] = depth;
        ranked[k] = (ranked_t){(uint64_t)depth << 8 | instruction->operation, *instruction};
    }
    if (status == PS_OK)
        qsort(ranked, list->count, sizeof *ranked, compare_ranks);
    for (size_t k = 0; status == PS_OK && k < list->count; k++)
        list->items[k] = ranked[k].instruction;
    free(depths);
    free(ranked);
    return status;
}
