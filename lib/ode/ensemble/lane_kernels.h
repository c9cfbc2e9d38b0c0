/* What the kernels of the lanes share. */
#ifndef PSI_ODE_ENSEMBLE_LANE_KERNELS_H
#define PSI_ODE_ENSEMBLE_LANE_KERNELS_H

#include "ode/ensemble/lanes.h"
#include "simd/multiply_add.h"

/* k is the first lane of each machine vector in a row. */
#define PSI_FOR_LANES(k) for (size_t k = 0; (k) < PSI_LANES; (k) += PSI_DOUBLE_LANES)

PSI_INLINE psi_mask_t psi_load_mask(const int64_t *source)
{
    return *(const psi_mask_t *)source;
}

PSI_INLINE void psi_store_mask(int64_t *target, psi_mask_t mask)
{
    *(psi_mask_t *)target = mask;
}

PSI_INLINE void psi_store_where(psi_mask_t mask, double *target, psi_doubles_t value)
{
    psi_store(target, psi_select(mask, value, psi_load(target)));
}

typedef uint64_t psi_lane_bits_t __attribute__((vector_size(PSI_VECTOR_BYTES)));

/* x^power to within 2%, for x >= 0 and |power| <= 1/2, since the bits of a double are nearly its
 * logarithm.  Adding 2^52 turns a small whole number into bits, and back. */
PSI_INLINE psi_doubles_t psi_rough_power(psi_doubles_t x, double power)
{
    const psi_lane_bits_t shifter = (psi_lane_bits_t)psi_broadcast(0x1p52),
                          one = (psi_lane_bits_t)psi_broadcast(1);
    psi_doubles_t logarithm =
        (psi_doubles_t)((psi_lane_bits_t)x >> 12 | shifter) - (0x1p52 + 0x1p40 * 1023);
    psi_lane_bits_t bits = (psi_lane_bits_t)(power * logarithm + (0x1p52 + 0x1p40 * 1023)) << 12;
    psi_doubles_t fraction = (psi_doubles_t)(bits << 12 >> 12 | one) - 1;
    return (psi_doubles_t)bits * (1 - 0.235 * fraction * (1 - fraction));
}

/* The sum over j below `count` of weights[j] times component i of vector j. */
PSI_INLINE psi_doubles_t psi_combine(const double *weights, size_t count, const double *first,
                                     size_t n)
{
    psi_doubles_t sum = {0};
    PSI_UNROLL
    for (size_t j = 0; j < count; j++)
        if (weights[j] != 0)
            sum = psi_add_scaled(sum, weights[j], psi_load(first + j * n * PSI_LANES));
    return sum;
}

/* The reciprocal of the tolerance, or NaN if the trial or its derivative is not finite. */
PSI_INLINE psi_doubles_t psi_lane_weights(const psi_lanes_t *lanes, size_t i, size_t k)
{
    psi_doubles_t end = psi_load(lanes->trial[i] + k);
    psi_doubles_t size = psi_larger(psi_absolute(psi_load(lanes->state[i] + k)), psi_absolute(end));
    psi_doubles_t allowed = psi_add_scaled(psi_broadcast(lanes->problem->absolute[i]),
                                           lanes->problem->relative[i], size);
    return psi_add_scaled(psi_broadcast(1), 0, end + psi_load(lanes->trial_derivative[i] + k)) /
           allowed;
}

/* f at a share of the step. */
PSI_INLINE void psi_evaluate_stage(psi_lanes_t *lanes, double share, psi_lane_row_t *y,
                                   psi_lane_row_t *f)
{
    if (share != 1 && !lanes->problem->autonomous)
        PSI_FOR_LANES (k)
            psi_store(lanes->stage_time + k,
                      psi_add_scaled(psi_load(lanes->time + k), share, psi_load(lanes->step + k)));
    psi_evaluate_batch(&lanes->batch,
                       share == 1 || lanes->problem->autonomous ? lanes->end : lanes->stage_time,
                       *y, *f);
}

/* Whether a change of y and its effect on f point nearly the same way, from their squared norms and
 * their inner product. */
PSI_INLINE psi_mask_t psi_mode_grows(psi_doubles_t rise, psi_doubles_t run, psi_doubles_t product)
{
    return (psi_mask_t)(product * psi_absolute(product) > 0.8 * rise * run);
}

/* Give these lanes the error that about halves their step. */
PSI_INLINE void psi_reject_lanes(psi_lanes_t *lanes, size_t k, psi_mask_t rejected)
{
    psi_store_where(rejected & (psi_mask_t)(psi_load(lanes->error + k) <= 1), lanes->error + k,
                    psi_broadcast(1000));
}

#endif
