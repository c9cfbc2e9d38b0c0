/* Straight flight among any number of pieces.  Capsules in single precision rule out most of them,
 * and the rest are tried exactly. */
#define PSI_IN_LANES

#include "billiard/kernels/tree/breadth_first.h"
#include "billiard/kernels/tree/depth_first.h"

PSI_INLINE void aim_rays(rays_t *rays, int first, const state_t *state)
{
    describe_lines(rays->fast, state, first, 1, &rays->lines);
    psi_store(&rays->time[first], psi_broadcast(INFINITY));
    psi_store(&rays->nx[first], psi_broadcast(NAN));
    psi_store(&rays->ny[first], psi_broadcast(0));
    psi_store(&rays->piece[first], psi_broadcast(0));
}

/* A lone ray's hit was stored just now, and is quicker to read at the width of the store. */
PSI_INLINE lanes_t read_hits(const double *values, uint32_t active)
{
    return active == 1 ? psi_broadcast(*values) : psi_load(values);
}

void PSI_KERNEL_TABLE(psi_search_tree)(const psi_table_t *table, uint32_t active,
                                       const state_t *states, arrival_t *arrivals)
{
    int vectors = count_vectors(active);
    rays_t rays;
    rays.states = states;
    rays.fast = table->fast;
    for (int i = 0; i < vectors; i++)
        aim_rays(&rays, i * PSI_DOUBLE_LANES, &states[i]);
    if (table->fast->lines.cells)
        search_breadth_first(&rays, active);
    else
        search_depth_first(&rays, active);
    for (int i = 0; i < vectors; i++) {
        int first = i * PSI_DOUBLE_LANES;
        search_t search;
        begin_search(table->fast->past_bits, &states[i], &search);
        search.first =
            (strike_t){read_hits(&rays.time[first], active), read_hits(&rays.nx[first], active),
                       read_hits(&rays.ny[first], active), read_hits(&rays.piece[first], active)};
        arrive(&search, flown_straight(&states[i], search.first.time), &arrivals[i]);
    }
}
