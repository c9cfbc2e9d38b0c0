/* Holes and wall laws in the lanes of a vector.  Only packet.c includes this. */
#ifndef PSI_BILLIARD_KERNELS_LANE_LAWS_H
#define PSI_BILLIARD_KERNELS_LANE_LAWS_H

#include "billiard/kernels/gather.h"
#include "billiard/walls/formulas.h"
#include "billiard/walls/holes.h"
#include "billiard/walls/law.h"

/* What the random draws of a vector's collisions depend on. */
typedef struct {
    const size_t *owners;
    const uint64_t *earlier; /* adding `steps` gives each particle's number of collisions */
    uint64_t steps;
} draws_t;

PSI_INLINE int32_t wall_in_lane(const psi_table_t *table, const arrival_t *arrival, int lane)
{
    return table->fast->wall_of_piece[(int32_t)arrival->strike.piece[lane]];
}

PSI_INLINE unsigned lanes_in_holes(const psi_table_t *table, const arrival_t *arrival,
                                   unsigned lanes)
{
    const psi_hole_grid_t *grid = &table->hole_grid;
    lanes_t x = arrival->mirrored.x, y = arrival->mirrored.y;
    lanes &= psi_mask_bits((x >= grid->reach.low.x) & (x <= grid->reach.high.x) &
                           (y >= grid->reach.low.y) & (y <= grid->reach.high.y));
    if (!lanes)
        return 0;
    lanes_t column = psi_hole_line(x, grid->low.x, grid->scale.x, grid->lines);
    lanes_t row = psi_hole_line(y, grid->low.y, grid->scale.y, grid->lines);
    unsigned near = 0, inside = 0;
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++)
        near |= (unsigned)(grid->cells[(int)row[lane] * grid->lines + (int)column[lane]] != 0)
                << lane;
    for (near &= lanes; near; near &= near - 1) {
        int lane = __builtin_ctz(near);
        psi_point_t point = {arrival->mirrored.x[lane], arrival->mirrored.y[lane]};
        inside |= (unsigned)psi_is_in_hole(table, point, wall_in_lane(table, arrival, lane))
                  << lane;
    }
    return inside;
}

/* Of the low halves of the lanes. */
PSI_INLINE bits_t wide_product(bits_t a, uint32_t factor)
{
    bits_t b = factor + (bits_t){0};
#if PSI_VECTOR_BYTES == 64
    return (bits_t)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#elif PSI_VECTOR_BYTES == 32
    return (bits_t)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#else
    return (a & UINT32_MAX) * b;
#endif
}

/* psi_collision_draw() number 0.  Each word of the generator is in the low half of its lane. */
PSI_INLINE lanes_t first_draws(const psi_table_t *table, draws_t draws)
{
    bits_t stream = {0}, draw = {0};
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++) {
        stream[lane] = table->first_index + draws.owners[lane];
        draw[lane] = (draws.earlier[lane] + draws.steps) * PSI_DRAWS_PER_COLLISION;
    }
    bits_t word[4] = {draw, draw >> 32, stream, stream >> 32};
    bits_t key[2] = {table->seed + (bits_t){0}, (table->seed >> 32) + (bits_t){0}};
    PSI_UNROLL
    for (int round = 0; round < 10; round++) {
        bits_t first = wide_product(word[0], 0xd2511f53),
               second = wide_product(word[2], 0xcd9e8d57);
        word[0] = second >> 32 ^ (word[1] ^ key[0]);
        word[1] = second;
        word[2] = first >> 32 ^ (word[3] ^ key[1]);
        word[3] = first;
        key[0] += 0x9e3779b9;
        key[1] += 0xbb67ae85;
    }
    bits_t fraction = (word[0] << 32 | (word[1] & UINT32_MAX)) >> 12;
    return (lanes_t)(fraction | (bits_t)psi_broadcast(1)) - (1 - 0x1p-53);
}

PSI_INLINE void replace_velocity(unsigned lanes, psi_pair_t velocity, state_t *next)
{
    next->vx = psi_select(mask_of(lanes), velocity.x, next->vx);
    next->vy = psi_select(mask_of(lanes), velocity.y, next->vy);
}

/* Change the mirrored velocities of `next`, and return those of the lanes whose law is known here.
 */
PSI_INLINE unsigned apply_laws(const psi_table_t *table, const arrival_t *arrival,
                               const lanes_t normal[2], draws_t draws, unsigned lanes,
                               state_t *next)
{
    const psi_rule_t *rules[PSI_DOUBLE_LANES];
    numbers_t pieces = pieces_in_lanes(arrival, lanes), laws = {0};
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++) {
        rules[lane] = &table->rules[table->fast->wall_of_piece[pieces[lane]]];
        laws[lane] = (int32_t)rules[lane]->law->number;
    }
    lanes_t law = __builtin_convertvector(laws, lanes_t);
    unsigned mirrors = psi_mask_bits(law == (double)PS_WALL_MIRROR);
    unsigned diffuse = psi_mask_bits(law == (double)PS_WALL_DIFFUSE);
    unsigned inelastic = psi_mask_bits(law == (double)PSI_RESTITUTION_LAW);
    psi_pair_t incoming = {arrival->incoming_x, arrival->incoming_y}, unit = {normal[0], normal[1]};
    if (diffuse & lanes)
        replace_velocity(diffuse & lanes, psi_diffuse(incoming, unit, first_draws(table, draws)),
                         next);
    if (inelastic & lanes)
        replace_velocity(inelastic & lanes, psi_rebound(incoming, unit, GATHER(rules, parameter)),
                         next);
    return (mirrors | diffuse | inelastic) & lanes;
}

#endif
