/* Magnetic flight among a short list of segments and circular arcs. */
#include "billiard/kernels/round_walls.h"

enum {
    SERIES_TERMS = 20
};

/* The angle from 0 to pi whose cotangent is run / rise, for a positive rise.  From the nearest
 * multiple of pi / 4 its tangent is at most 0.415, and Gregory's series is short. */
PSI_INLINE lanes_t angle_of(lanes_t run, lanes_t rise)
{
    const double eighth = 0.41421356237309503; /* tan(pi / 8) */
    lanes_t size = psi_absolute(run);
    psi_mask_t low = rise < eighth * size, high = size < eighth * rise;
    lanes_t slope = psi_select(low, rise, psi_select(high, -size, rise - size)) /
                    psi_select(low, size, psi_select(high, rise, rise + size));
    lanes_t square = slope * slope, fourth = square * square;
    lanes_t even = psi_broadcast(0), odd = even;
    PSI_UNROLL
    for (int n = SERIES_TERMS - 2; n >= 0; n -= 2) {
        even = psi_fused(even, fourth, psi_broadcast(1.0 / (2 * n + 1)));
        odd = psi_fused(odd, fourth, psi_broadcast(1.0 / (2 * n + 3)));
    }
    lanes_t nearest =
        psi_masked(psi_select(high, psi_broadcast(PSI_PI / 2), psi_broadcast(PSI_PI / 4)), ~low);
    lanes_t angle = psi_fused(slope, psi_fused(-odd, square, even), nearest);
    return psi_select(run < 0, PSI_PI - angle, angle);
}

/* The velocity turns by (w + i h)^2 / (w^2 + h^2), with h = omega / 2. */
PSI_INLINE void land(double omega, const flight_t *flight, arrival_t *arrival)
{
    const state_t *start = &flight->start;
    lanes_t h = psi_broadcast(omega / 2), w = flight->w;
    lanes_t weight = 2 * h / dot(w, h, w, h);
    end_flight(flight, angle_of(w, psi_absolute(h)) * (2 / fabs(omega)),
               psi_fused(-weight, dot(h, w, start->vx, start->vy), start->vx),
               psi_fused(weight, cross(w, h, start->vy, start->vx), start->vy), arrival);
}

void PSI_KERNEL_TABLE(psi_search_circles)(const psi_table_t *table, uint32_t active,
                                          const state_t *states, arrival_t *arrivals)
{
    const psi_fast_plan_t *fast = table->fast;
    double omega = table->force.omega;
    int vectors = count_vectors(active);
    _Alignas(64) flight_t flights[VECTORS];
    for (int i = 0; i < vectors; i++) {
        flight_t *flight = &flights[i];
        flight->start = states[i];
        flight->bend_x = -omega / 2 * states[i].vy;
        flight->bend_y = omega / 2 * states[i].vx;
        flight->closure = omega * omega / 4;
        flight->top_square = dot(states[i].vx, states[i].vy, states[i].vx, states[i].vy);
        flight->w = psi_broadcast(-INFINITY);
        begin_flight(fast, flight);
    }
    for (size_t wall = 0; wall < fast->round_count; wall++)
        for (int i = 0; i < vectors; i++)
            try_quadratic(&fast->round_walls[wall], &flights[i]);
    for (int i = 0; i < vectors; i++)
        land(omega, &flights[i], &arrivals[i]);
}
