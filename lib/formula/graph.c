#include "formula/graph.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_TABLE_SIZE = 256
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static bool are_equal(const psi_node_t *first, const psi_node_t *second)
{
    return first->operation == second->operation && first->index == second->index &&
           memcmp(first->operands, second->operands, sizeof first->operands) == 0;
}

/* The entry of the table that holds this node, or the empty one where it belongs. */
static psi_node_id_t *find_entry(const psi_graph_t *graph, const psi_node_t *node)
{
    uint64_t hash = mix(mix(0, node->index), (uint64_t)node->operands[0] << 32 | node->operands[1]);
    hash = mix(hash, (uint64_t)node->operands[2] << 32 | node->operation);
    for (;; hash++) {
        psi_node_id_t *entry = &graph->table[hash & (graph->table_size - 1)];
        if (*entry == 0 || are_equal(&graph->nodes[*entry - 1], node))
            return entry;
    }
}

static void fill_table(psi_graph_t *graph)
{
    for (psi_node_id_t id = 0; id < graph->count; id++)
        *find_entry(graph, &graph->nodes[id]) = id + 1;
}

static ps_status_t make_room(psi_graph_t *graph)
{
    if (graph->count == PSI_MAX_NODES)
        return psi_fail(PS_ELIMIT, "the formula has more than %d operations, which is the limit",
                        PSI_MAX_NODES);
    if (graph->count % 16384 == 16383)
        PSI_TRY(psi_poll());
    if (graph->count == graph->capacity) {
        psi_node_t *nodes =
            psi_grow(graph->nodes, &graph->capacity, graph->count + 64, sizeof *nodes);
        if (!nodes)
            return PS_ENOMEM;
        graph->nodes = nodes;
    }
    if (2 * graph->count < graph->table_size)
        return PS_OK;
    size_t size = graph->table_size > 0 ? 2 * graph->table_size : FIRST_TABLE_SIZE;
    psi_node_id_t *table = psi_allocate(size, sizeof *table);
    if (!table)
        return PS_ENOMEM;
    free(graph->table);
    graph->table = table;
    graph->table_size = size;
    fill_table(graph);
    return PS_OK;
}

static psi_node_id_t intern(psi_graph_t *graph, psi_node_t node)
{
    if (graph->status == PS_OK)
        graph->status = make_room(graph);
    if (graph->status != PS_OK)
        return PSI_ZERO;
    psi_node_id_t *entry = find_entry(graph, &node);
    if (*entry == 0) {
        graph->nodes[graph->count++] = node;
        *entry = (psi_node_id_t)graph->count;
    }
    return *entry - 1;
}

ps_status_t psi_start_graph(psi_graph_t *graph)
{
    *graph = (psi_graph_t){0};
    psi_constant(graph, 0);
    psi_constant(graph, 1);
    psi_constant(graph, -0.0);
    return graph->status;
}

ps_status_t psi_copy_graph(psi_graph_t *copy, const psi_graph_t *graph)
{
    *copy = *graph;
    copy->capacity = graph->count;
    copy->nodes = psi_duplicate(graph->nodes, graph->count, sizeof *graph->nodes);
    copy->table = psi_duplicate(graph->table, graph->table_size, sizeof *graph->table);
    return copy->nodes && copy->table ? PS_OK : PS_ENOMEM;
}

void psi_free_graph(psi_graph_t *graph)
{
    free(graph->nodes);
    free(graph->table);
}

void psi_truncate_graph(psi_graph_t *graph, size_t count)
{
    graph->count = count;
    graph->status = PS_OK;
    memset(graph->table, 0, graph->table_size * sizeof *graph->table);
    fill_table(graph);
}

psi_node_id_t psi_constant(psi_graph_t *graph, double value)
{
    return intern(graph, (psi_node_t){.operation = PSI_CONSTANT, .value = value});
}

psi_node_id_t psi_leaf(psi_graph_t *graph, psi_operation_t operation, size_t index)
{
    return intern(
        graph,
        (psi_node_t){.operation = operation, .varies = operation != PSI_PARAMETER, .index = index});
}

psi_node_id_t psi_add_node(psi_graph_t *graph, psi_operation_t operation, psi_node_id_t a,
                           psi_node_id_t b, psi_node_id_t c)
{
    const psi_node_t *nodes = graph->nodes;
    bool is_logical = (operation == PSI_MIN || operation == PSI_MAX) && nodes[a].is_condition &&
                      nodes[b].is_condition;
    return intern(graph,
                  (psi_node_t){.operation = operation,
                               .varies = nodes[a].varies || nodes[b].varies || nodes[c].varies,
                               .is_condition = is_logical || psi_is_comparison(operation),
                               .operands = {a, b, c}});
}

uint32_t *psi_count_uses(const psi_graph_t *graph, size_t count, const psi_node_id_t *outputs)
{
    uint32_t *uses = psi_allocate(graph->count, sizeof *uses);
    if (!uses)
        return NULL;
    for (size_t k = 0; k < count; k++)
        uses[outputs[k]]++;
    for (size_t id = graph->count; id-- > 0;) {
        const psi_node_t *node = &graph->nodes[id];
        for (int k = 0; uses[id] > 0 && k < psi_arity(node->operation); k++)
            uses[node->operands[k]]++;
    }
    return uses;
}
