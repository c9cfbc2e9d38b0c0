/* The memory in which a graph's programs run: a value for each node in each lane.  What depends
 * only on parameters is worked out here, once, and programs just read it. */
#ifndef PSI_FORMULA_COMPILE_FRAME_H
#define PSI_FORMULA_COMPILE_FRAME_H

#include "formula/graph.h"

typedef struct {
    double *values; /* node i has [i lanes + lane] */
    size_t lanes;
    psi_node_id_t *invariants; /* the parameters, and the nodes that depend on nothing else */
    size_t invariant_count;
} psi_frame_t;

/* A frame for the nodes that the graph has now.  It may be freed whatever the status. */
ps_status_t psi_create_frame(psi_frame_t *frame, const psi_graph_t *graph, size_t lanes);
void psi_free_frame(psi_frame_t *frame);

void psi_set_frame_parameters(psi_frame_t *frame, const psi_graph_t *graph, size_t lane,
                              const double *parameters);

#endif
