/* The row wavefront.  A group of rows goes through all the steps of a sweep while it is in the
 * cache, each step one row behind the last.  Every node sees exactly the values that it would
 * see in plain stepping, so the bits are the same. */
#ifndef PSI_MEMBRANE_STEPPER_KERNEL_WAVEFRONT_H
#define PSI_MEMBRANE_STEPPER_KERNEL_WAVEFRONT_H

#include "membrane/stepper/kernel_attachments.h"
#include "membrane/stepper/kernel_stencil.h"

/* x - x is 0 if x is finite and NaN otherwise, so gather the bits of that. */
__attribute__((noinline)) static bool is_finite(const psi_arrays_t *arrays, const real_t *level,
                                                ptrdiff_t row, int count)
{
    psi_mask_t found = {0};
    psi_group_t group = arrays->groups[row];
    if (group.first == group.end)
        return true;
    const psi_patch_t *last = &arrays->patches[group.end - 1];
    ptrdiff_t start = arrays->patches[group.first].start, end = last->start + last->plain + 1;
    for (int j = 0; j < count; j++) {
        const real_t *nodes = level + (row + j) * (ptrdiff_t)arrays->pitch + 1;
#pragma GCC unroll 4
        for (ptrdiff_t vector = start; vector < end; vector++) {
            reals_t value = load(nodes + vector * LANES), same = value;
            found |= (psi_mask_t)(value - same);
        }
    }
    return psi_mask_bits(found != 0) == 0;
}

/* Take rows `low` to `high`, at most a group, through one step. */
PSI_INLINE void step_rows(const psi_wavefront_t *sweep, const coefficients_t *k, size_t step,
                          ptrdiff_t low, ptrdiff_t high, bool *finite)
{
    const psi_arrays_t *arrays = sweep->arrays;
    real_t *current = step % 2 ? arrays->previous : arrays->current;
    real_t *next = step % 2 ? arrays->current : arrays->previous;
    step_group(k, arrays, current, next, low, (int)(high - low));

    const psi_schedule_t *schedule = sweep->schedule;
    if (schedule && schedule->row_first[low] < schedule->row_first[high])
        apply_spans(sweep, next, step, schedule->row_first[low], schedule->row_first[high]);
    if (step + 1 == sweep->depth)
        *finite &= is_finite(arrays, next, low, (int)(high - low));
}

static bool sweep_region(const psi_wavefront_t *sweep, psi_region_t region)
{
    coefficients_t k = round_scheme(sweep->scheme, !sweep->arrays->inverse_density);
    bool finite = true;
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
                step_rows(sweep, &k, (size_t)step, low, high, &finite);
        }
    }
    return finite;
}

#endif
