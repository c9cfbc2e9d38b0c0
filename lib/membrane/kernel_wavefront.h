/* The row wavefront.  A group of rows goes through all the steps of a sweep while it is in the
 * cache, each step one row behind the last.  Every node sees exactly the values that it would
 * see in plain stepping, so the bits are the same. */
#ifndef PSI_MEMBRANE_KERNEL_WAVEFRONT_H
#define PSI_MEMBRANE_KERNEL_WAVEFRONT_H

#include "membrane/kernel_stencil.h"
#include "membrane/kernel_touch.h"

/* x - x is 0 if x is finite and NaN otherwise, so gather the bits of that. */
static psi_mask_t find_non_finite(const psi_arrays_t *arrays, const rows_t *rows, ptrdiff_t row,
                                  int count)
{
    psi_mask_t found = {0};
    psi_group_t group = arrays->groups[row];
    if (group.first == group.end)
        return found;
    const psi_patch_t *last = &arrays->patches[group.end - 1];
    ptrdiff_t start = arrays->patches[group.first].start, end = last->start + last->plain + 1;
    for (int j = 0; j < count; j++) {
#pragma GCC unroll 4
        for (ptrdiff_t vector = start; vector < end; vector++) {
            reals_t value = load(rows->next + j * rows->pitch + vector * LANES), same = value;
            found |= (psi_mask_t)(value - same);
        }
    }
    return found;
}

/* Take rows `low` to `high`, at most a group, through one step. */
PSI_INLINE void step_rows(const psi_sweep_t *sweep, const coefficients_t *k, size_t step,
                          ptrdiff_t low, ptrdiff_t high, psi_mask_t *non_finite)
{
    const psi_arrays_t *arrays = sweep->arrays;
    const real_t *current = step % 2 ? arrays->previous : arrays->current;
    real_t *next = step % 2 ? arrays->current : arrays->previous;
    const real_t *lightness = arrays->lightness;
    ptrdiff_t pitch = (ptrdiff_t)arrays->pitch, at = low * pitch + 1;
    rows_t rows = {current + at, next + at, lightness ? lightness + at : NULL, pitch};
    step_group(k, arrays, &rows, low, (int)(high - low));

    const psi_schedule_t *schedule = sweep->schedule;
    if (schedule && schedule->row_first[low] < schedule->row_first[high])
        apply_touches(sweep, next, step, schedule->row_first[low], schedule->row_first[high]);
    if (step + 1 == sweep->depth)
        *non_finite |= find_non_finite(arrays, &rows, low, (int)(high - low));
}

static bool sweep_region(const psi_sweep_t *sweep, psi_region_t region)
{
    coefficients_t k = round_scheme(sweep->scheme, !sweep->arrays->lightness);
    psi_mask_t non_finite = {0};
    ptrdiff_t depth = (ptrdiff_t)sweep->depth;
    ptrdiff_t end = region.high + (depth - 1) * (region.high_slope + 1);
    for (ptrdiff_t front = region.low; front < end; front += PSI_GROUP_ROWS) {
        for (ptrdiff_t step = 0; step < depth; step++) {
            ptrdiff_t low = region.low + step * region.low_slope;
            ptrdiff_t high = region.high + step * region.high_slope;
            if (low < front - step)
                low = front - step;
            if (high > front - step + PSI_GROUP_ROWS)
                high = front - step + PSI_GROUP_ROWS;
            if (low < high)
                step_rows(sweep, &k, (size_t)step, low, high, &non_finite);
        }
    }
    return psi_mask_bits(non_finite != 0) == 0;
}

#endif
