/* Straight flight among a short list of walls, and a grid of discs. */
#include "billiard/kernels/disc_grid_kernel.h"
#include "billiard/kernels/wall_kernels.h"

void PSI_KERNEL_TABLE(psi_search_list)(const psi_table_t *table, uint32_t active,
                                       const state_t *states, arrival_t *arrivals)
{
    const psi_fast_plan_t *fast = table->fast;
    _Alignas(64) search_t searches[VECTORS];
    int vectors = count_vectors(active);
    search_walls(fast, (batch_t){vectors, states, searches, true, false, fast->past_bits}, false);
    traverse_grid_in_lanes(&fast->grid, active, states, searches);
    for (int i = 0; i < vectors; i++) {
        state_t state = flown_straight(&states[i], searches[i].first.time);
        arrive(&searches[i], state, &arrivals[i]);
        if (fast->walls->kind == PSI_FAST_BOX)
            arrivals[i].regular &= is_clear_of_box_corners(fast->walls, &state);
    }
}
