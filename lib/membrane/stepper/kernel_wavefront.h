/* The row wavefront.  A group of rows goes through all the steps of a sweep while it is in the
 * cache, each step one row behind the last.  Every node sees exactly the values that it would
 * see in plain stepping, so the bits are the same. */
#ifndef PSI_MEMBRANE_STEPPER_KERNEL_WAVEFRONT_H
#define PSI_MEMBRANE_STEPPER_KERNEL_WAVEFRONT_H

#include "membrane/stepper/kernel_attachments.h"
#include "membrane/stepper/kernel_patches.h"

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

/* The pass that takes step number `step` of a sweep. */
PSI_INLINE pass_t pass_of_step(const psi_arrays_t *arrays, const coefficients_t *k, size_t step)
{
    real_t *current = step % 2 ? arrays->previous : arrays->current;
    real_t *next = step % 2 ? arrays->current : arrays->previous;
    return (pass_t){k, arrays, current, next - current};
}

/* Take rows `low` to `high`, at most a group, through one step. */
PSI_INLINE void step_rows(const psi_wavefront_t *sweep, const coefficients_t *k, pass_fn stepper,
                          size_t step, ptrdiff_t low, ptrdiff_t high, bool *finite)
{
    pass_t pass = pass_of_step(sweep->arrays, k, step);
    real_t *next = pass.current + pass.to_next;
    int count = (int)(high - low);
    if (__builtin_expect(!stepper && count == PSI_GROUP_ROWS, true)) {
        pass_patches(&pass, low, PSI_GROUP_ROWS, 0);
    } else if (!stepper) {
        step_short_group(k, sweep->arrays, pass.current, pass.to_next, low, count);
    } else {
        pass_t copy = pass; /* so that the original can stay in registers */
        stepper(&copy, low, count);
    }

    const psi_schedule_t *schedule = sweep->schedule;
    if (schedule && schedule->row_first[low] < schedule->row_first[high])
        apply_spans(sweep, next, step, (size_t)low, (size_t)high, PSI_LOAD, PSI_PROBE);
    if (step + 1 == sweep->depth)
        *finite &= is_finite(sweep->arrays, next, low, count);
}

static bool sweep_region(const psi_wavefront_t *sweep, psi_region_t region)
{
    coefficients_t k = round_scheme(sweep->scheme, medium_of(sweep->arrays, sweep->scheme) == 0);
    pass_fn stepper = choose_step(sweep->arrays, sweep->scheme);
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
                step_rows(sweep, &k, stepper, (size_t)step, low, high, &finite);
        }
    }
    return finite;
}

PSI_INLINE int group_size(size_t row, size_t high)
{
    return high - row < PSI_GROUP_ROWS ? (int)(high - row) : PSI_GROUP_ROWS;
}

static void begin_step(const psi_wavefront_t *sweep, size_t step, size_t low, size_t high)
{
    coefficients_t k = round_scheme(sweep->scheme, medium_of(sweep->arrays, sweep->scheme) == 0);
    pass_t pass = pass_of_step(sweep->arrays, &k, step);
    pass_fn stepper = choose_step(sweep->arrays, sweep->scheme);
    for (size_t row = low; row < high; row += PSI_GROUP_ROWS)
        (stepper ? stepper : step_uniform)(&pass, (ptrdiff_t)row, group_size(row, high));
    apply_spans(sweep, pass.current + pass.to_next, step, low, high, PSI_LOAD, PSI_MALLET);
}

static bool end_step(const psi_wavefront_t *sweep, size_t step, size_t low, size_t high)
{
    real_t *next = step % 2 ? sweep->arrays->current : sweep->arrays->previous;
    apply_spans(sweep, next, step, low, high, PSI_CONTACT, PSI_PROBE);
    bool finite = true;
    for (size_t row = low; step + 1 == sweep->depth && row < high; row += PSI_GROUP_ROWS)
        finite &= is_finite(sweep->arrays, next, (ptrdiff_t)row, group_size(row, high));
    return finite;
}

/* The step is kept within the range of the type, so that a membrane at rest stays finite. */
static bool convert(const psi_arrays_t *arrays, const psi_scheme_t *scheme, double step,
                    bool gives_velocity, size_t low, size_t high)
{
    coefficients_t k = round_scheme(scheme, false);
    if (sizeof(real_t) == sizeof(float))
        step = fmin(fmax(step, FLT_MIN), FLT_MAX / (8 + 8 * scheme->drag));
    k.step = broadcast((real_t)step);
    k.start = start_of(&k, damping_of(&k, broadcast(1), NULL));
    pass_t pass = pass_of_step(arrays, &k, 0);
    pass_fn conversion = choose_conversion(arrays, scheme, gives_velocity);
    bool finite = true;
    for (size_t row = low; row < high; row += PSI_GROUP_ROWS) {
        conversion(&pass, (ptrdiff_t)row, group_size(row, high));
        finite &= is_finite(arrays, arrays->previous, (ptrdiff_t)row, group_size(row, high));
    }
    return finite;
}

static void find_curvature(const psi_arrays_t *arrays, const psi_scheme_t *scheme, size_t low,
                           size_t high)
{
    coefficients_t k = round_scheme(scheme, false);
    pass_t pass = pass_of_step(arrays, &k, 1);
    for (size_t row = low; row < high; row += PSI_GROUP_ROWS)
        store_curvature(&pass, (ptrdiff_t)row, group_size(row, high));
}

#endif
