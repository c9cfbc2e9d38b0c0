#include "formula/compile/frame.h"

#include "core/memory.h"

#include <stdlib.h>

static bool is_invariant(const psi_node_t *node)
{
    return !node->varies && node->operation != PSI_CONSTANT;
}

ps_status_t psi_create_frame(psi_frame_t *frame, const psi_graph_t *graph, size_t lanes)
{
    size_t count = 0;
    for (size_t id = 0; id < graph->count; id++)
        count += is_invariant(&graph->nodes[id]);
    *frame = (psi_frame_t){.lanes = lanes, .invariants = psi_allocate(count, sizeof(uint32_t))};
    if (!frame->invariants)
        return PS_ENOMEM;
    PSI_TRY(psi_allocate_aligned((void **)&frame->values, graph->count, lanes * sizeof(double)));
    for (psi_node_id_t id = 0; id < graph->count; id++) {
        if (is_invariant(&graph->nodes[id]))
            frame->invariants[frame->invariant_count++] = id;
        for (size_t lane = 0; lane < lanes && psi_is_constant(graph, id); lane++)
            frame->values[id * lanes + lane] = graph->nodes[id].value;
    }
    return PS_OK;
}

void psi_free_frame(psi_frame_t *frame)
{
    psi_free_aligned(frame->values);
    free(frame->invariants);
}

void psi_set_frame_parameters(psi_frame_t *frame, const psi_graph_t *graph, size_t lane,
                              const double *parameters)
{
    size_t lanes = frame->lanes;
    for (size_t k = 0; k < frame->invariant_count; k++) {
        double *values = frame->values + lane;
        const psi_node_t *node = &graph->nodes[frame->invariants[k]];
        const psi_node_id_t *operands = node->operands;
        values[frame->invariants[k] * lanes] =
            node->operation == PSI_PARAMETER
                ? parameters[node->index]
                : psi_apply(node->operation, values[operands[0] * lanes],
                            values[operands[1] * lanes], values[operands[2] * lanes]);
    }
}
