/* One ray through the grid of discs, with a vector of discs at a time. */
#ifndef PSI_BILLIARD_KERNELS_DISC_GRID_KERNEL_H
#define PSI_BILLIARD_KERNELS_DISC_GRID_KERNEL_H

#include "billiard/kernels/lanes.h"

/* Progress along one axis, as in Amanatides and Woo, "A fast voxel traversal algorithm" (1987).
 * Times are multiplied by v^2 throughout. */
typedef struct {
    double next, period; /* when the ray crosses a line of the grid, and how often */
    int32_t line, step;
} axis_t;

PSI_INLINE axis_t enter_axis(const psi_disc_grid_t *grid, double offset, double velocity,
                             double square, int32_t count)
{
    double cells = offset * grid->inverse_side, period = grid->side * square / fabs(velocity);
    int32_t line = (int32_t)psi_min(psi_max(cells, 0), count - 1), forward = velocity > 0;
    return (axis_t){psi_max(fabs(line + forward - cells), 0x1p-60) * period, period, line,
                    2 * forward - 1};
}

/* For each lane of a vector of discs: the earliest hit so far, and its entry in the grid. */
typedef struct {
    lanes_t time, entry;
} earliest_t;

PSI_INLINE void try_discs(const psi_disc_grid_t *grid, uint32_t first, const state_t *ray,
                          lanes_t square, lanes_t past, earliest_t *earliest)
{
    static const double ramp[PSI_DISCS_AT_ONCE] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (uint32_t i = 0; i < PSI_DISCS_AT_ONCE; i += PSI_DOUBLE_LANES) {
        lanes_t x = *(const lanes_t *)&grid->x[first + i] - ray->x;
        lanes_t y = *(const lanes_t *)&grid->y[first + i] - ray->y;
        lanes_t aside = cross(x, y, ray->vx, ray->vy);
        lanes_t room =
            psi_fused(-aside, aside, *(const lanes_t *)&grid->squares[first + i] * square);
        lanes_t time = dot(x, y, ray->vx, ray->vy) - psi_square_root(room);
        psi_mask_t nearer = (time > past) & (time < earliest->time);
        earliest->time = psi_select(nearer, time, earliest->time);
        earliest->entry =
            psi_select(nearer, *(const lanes_t *)&ramp[i] + (double)first, earliest->entry);
    }
}

PSI_INLINE void take_disc(const psi_disc_grid_t *grid, const earliest_t *earliest,
                          const state_t *ray, int lane, search_t *search)
{
    double least = earliest->time[0];
    for (int i = 1; i < PSI_DOUBLE_LANES; i++)
        least = psi_min(least, earliest->time[i]);
    double time = least * search->inverse[lane];
    strike_t *first = &search->first;
    if (!(time < first->time[lane]))
        return;
    size_t entry =
        (size_t)(int64_t)earliest->entry[__builtin_ctz(psi_mask_bits(earliest->time == least))];
    first->time[lane] = time;
    first->nx[lane] = fma(time, ray->vx[0], ray->x[0] - grid->x[entry]);
    first->ny[lane] = fma(time, ray->vy[0], ray->y[0] - grid->y[entry]);
    first->piece[lane] = grid->pieces[entry];
}

/* Improve one lane of a search, which has tried the other walls. */
PSI_INLINE void traverse_grid(const psi_disc_grid_t *grid, const state_t *state, int lane,
                              search_t *search)
{
    state_t ray = spread_lane(state, lane);
    double square = search->square[lane], limit = search->first.time[lane] * square;
    axis_t across = enter_axis(grid, ray.x[0] - grid->low.x, ray.vx[0], square, grid->columns);
    axis_t up = enter_axis(grid, ray.y[0] - grid->low.y, ray.vy[0], square, grid->rows);
    lanes_t past = psi_broadcast(search->past[lane] * square);
    earliest_t earliest = {psi_broadcast(INFINITY), psi_broadcast(0)};
    do {
        const uint32_t *cell =
            &grid->starts[(size_t)up.line * (size_t)grid->columns + (size_t)across.line];
        uint32_t first = cell[0];
        do
            try_discs(grid, first, &ray, psi_broadcast(square), past, &earliest);
        while ((first += PSI_DISCS_AT_ONCE) < cell[1]);
        double leaving = psi_min(across.next, up.next);
        if (psi_mask_bits(earliest.time <= leaving) || !(leaving < limit))
            break;
        bool sideways = across.next < up.next;
        across.line += across.step & -sideways;
        up.line += up.step & -!sideways;
        across.next += ((double[]){0, across.period})[sideways];
        up.next += ((double[]){up.period, 0})[sideways];
    } while ((uint32_t)across.line < (uint32_t)grid->columns &&
             (uint32_t)up.line < (uint32_t)grid->rows);
    take_disc(grid, &earliest, &ray, lane, search);
}

PSI_INLINE void traverse_grid_in_lanes(const psi_disc_grid_t *grid, uint32_t active,
                                       const state_t *states, search_t *searches)
{
    for (uint32_t lanes = grid->columns > 0 ? active : 0; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), i = lane / PSI_DOUBLE_LANES;
        traverse_grid(grid, &states[i], lane % PSI_DOUBLE_LANES, &searches[i]);
    }
}

#endif
