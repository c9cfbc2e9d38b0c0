/* Holes and wall laws in the lanes of a vector.  Only packet.c includes this. */
#ifndef PSI_BILLIARD_KERNELS_LANE_LAWS_H
#define PSI_BILLIARD_KERNELS_LANE_LAWS_H

#include "billiard/kernels/lanes.h"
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
    lanes_t column = psi_hole_line(arrival->mirrored.x, grid->low.x, grid->scale.x);
    lanes_t row = psi_hole_line(arrival->mirrored.y, grid->low.y, grid->scale.y);
    unsigned near = 0, inside = 0;
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++)
        near |= (unsigned)(grid->cells[(int)row[lane] * PSI_HOLE_LINES + (int)column[lane]] != 0)
                << lane;
    for (near &= lanes; near; near &= near - 1) {
        int lane = __builtin_ctz(near);
        psi_point_t point = {arrival->mirrored.x[lane], arrival->mirrored.y[lane]};
        inside |= (unsigned)psi_is_in_hole(table, point, wall_in_lane(table, arrival, lane))
                  << lane;
    }
    return inside;
}

PSI_INLINE psi_mask_t mask_of(unsigned lanes)
{
    static const int64_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (*(const psi_mask_t *)bits & (int64_t)lanes) != 0;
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
    unsigned mirrors = 0, diffuse = 0, inelastic = 0;
    lanes_t restitution = {0}, draw = {0};
    PSI_UNROLL
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++) {
        const psi_rule_t *rule =
            &table->rules[lanes >> lane & 1 ? wall_in_lane(table, arrival, lane) : 0];
        mirrors |= (unsigned)(rule->law->number == PS_WALL_MIRROR) << lane;
        diffuse |= (unsigned)(rule->law->number == PS_WALL_DIFFUSE) << lane;
        inelastic |= (unsigned)(rule->law->number == PSI_RESTITUTION_LAW) << lane;
        restitution[lane] = rule->parameter;
    }
    psi_pair_t incoming = {arrival->incoming_x, arrival->incoming_y}, unit = {normal[0], normal[1]};
    if (diffuse & lanes) {
        PSI_UNROLL
        for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++)
            draw[lane] =
                psi_collision_draw(table, draws.owners[lane], draws.earlier[lane] + draws.steps, 0);
        replace_velocity(diffuse, psi_diffuse(incoming, unit, draw), next);
    }
    if (inelastic & lanes)
        replace_velocity(inelastic, psi_rebound(incoming, unit, restitution), next);
    return (mirrors | diffuse | inelastic) & lanes;
}

#endif
