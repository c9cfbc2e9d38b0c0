/* A survey's sums along the orbits of a vector, as psi_tracer_collide() makes them for one.  Only
 * packet.c includes this. */
#ifndef PSI_BILLIARD_KERNELS_LANE_SUMS_H
#define PSI_BILLIARD_KERNELS_LANE_SUMS_H

#include "billiard/kernels/gather.h"
#include "billiard/measure/tangent_formulas.h"

typedef struct {
    lanes_t head, distance, speed, rescalings;
    psi_offset_t tangent;
} sums_t;

PSI_INLINE void load_sums(sums_t *sums, int lane, const psi_tracer_t *tracer)
{
    sums->head[lane] = tracer->head;
    sums->distance[lane] = tracer->distance;
    sums->speed[lane] = tracer->speed;
    sums->rescalings[lane] = (double)tracer->rescalings;
    sums->tangent.position.x[lane] = tracer->tangent.position.x;
    sums->tangent.position.y[lane] = tracer->tangent.position.y;
    sums->tangent.velocity.x[lane] = tracer->tangent.velocity.x;
    sums->tangent.velocity.y[lane] = tracer->tangent.velocity.y;
}

/* The tracer has collided since it was loaded. */
PSI_INLINE void store_sums(const sums_t *sums, int lane, psi_tracer_t *tracer)
{
    tracer->distance = sums->distance[lane];
    tracer->rescalings = (uint64_t)sums->rescalings[lane];
    tracer->tangent =
        (psi_phase_t){{sums->tangent.position.x[lane], sums->tangent.position.y[lane]},
                      {sums->tangent.velocity.x[lane], sums->tangent.velocity.y[lane]}};
    psi_tracer_begin_flight(tracer);
}

/* psi_piece_curvature() of polynomial pieces, with the same bits. */
PSI_INLINE lanes_t fitted_curvatures(const psi_piece_t *const *pieces, const state_t *at,
                                     unsigned *fitted)
{
    lanes_t anchor[4], axis[4], height[PSI_PIECE_TERMS], half = GATHER(pieces, half);
    GATHER_FOUR(pieces, anchor, anchor);
    GATHER_FOUR(pieces, axis, axis);
    GATHER_FOUR(pieces, height[0], height);
    GATHER_FOUR(pieces, height[4], height + 4);
    lanes_t s = (axis[0] * (at->x - anchor[0]) + axis[1] * (at->y - anchor[1])) / half;
    lanes_t rate = {0}, second = {0};
    PSI_UNROLL
    for (int k = PSI_PIECE_TERMS - 1; k > 1; k--) {
        rate = rate * s + (double)k * height[k];
        second = second * s + (double)(k * (k - 1)) * height[k];
    }
    lanes_t slope = (rate * s + height[1]) / half, square = 1 + slope * slope;
    *fitted = psi_mask_bits(half > 0);
    return second / (half * half * square * psi_square_root(square));
}

PSI_INLINE lanes_t curvatures(const psi_fast_plan_t *fast, const arrival_t *arrival, unsigned lanes)
{
    const psi_piece_t *pieces[PSI_DOUBLE_LANES];
    numbers_t numbers = pieces_in_lanes(arrival, lanes);
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++)
        pieces[lane] = &fast->pieces.items[numbers[lane]];
    unsigned fitted = 0;
    lanes_t curvature =
        fast->heights ? fitted_curvatures(pieces, &arrival->mirrored, &fitted) : psi_broadcast(0);
    if (fitted == ALL_LANES)
        return curvature;
    lanes_t other = {0};
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++) {
        const psi_piece_t *piece = pieces[lane];
        psi_point_t point = {arrival->mirrored.x[lane], arrival->mirrored.y[lane]};
        other[lane] =
            piece->bend[0] == piece->bend[1] ? piece->bend[0] : psi_piece_curvature(piece, point);
    }
    return psi_select(mask_of(fitted), curvature, other);
}

/* Through a straight flight and a mirror. */
PSI_INLINE void move_tangent(const psi_fast_plan_t *fast, const arrival_t *arrival,
                             const lanes_t normal[2], lanes_t elapsed, unsigned lanes, sums_t *sums)
{
    psi_pair_t unit = {normal[0], normal[1]};
    psi_motion_t incoming = {.velocity = {arrival->incoming_x, arrival->incoming_y}};
    psi_motion_t outgoing = {.velocity = {arrival->mirrored.vx, arrival->mirrored.vy}};
    psi_offset_t tangent = sums->tangent;
    tangent.position = psi_pair_along(tangent.position, elapsed, tangent.velocity);
    tangent = psi_neighbor_leaves(psi_neighbor_arrives(tangent, incoming, unit), outgoing, unit,
                                  curvatures(fast, arrival, lanes));
    psi_mask_t large =
        (psi_pair_magnitude(tangent.position) > PSI_LARGEST_STRETCH * fast->summary.size) |
        (psi_pair_magnitude(tangent.velocity) > PSI_LARGEST_STRETCH * sums->speed);
    lanes_t factor = psi_select(large, psi_broadcast(1 / PSI_LARGEST_STRETCH), psi_broadcast(1));
    sums->tangent = (psi_offset_t){psi_pair_scale(factor, tangent.position),
                                   psi_pair_scale(factor, tangent.velocity)};
    sums->rescalings += psi_masked(psi_broadcast(1), large);
}

/* Add a flight at constant speed from `start`, and return the time of it that was surveyed. */
PSI_INLINE lanes_t add_flight(const state_t *start, const arrival_t *arrival, sums_t *sums)
{
    psi_pair_t velocity = {start->vx, start->vy};
    lanes_t elapsed = psi_number_max(arrival->strike.time, sums->head) - sums->head;
    sums->distance += psi_square_root(psi_pair_dot(velocity, velocity)) * elapsed;
    sums->head = psi_broadcast(0);
    return elapsed;
}

#endif
