#define PSI_KERNEL_FLOAT
#include "membrane/stepper/kernel_wavefront.h"

const psi_step_kernels_t PSI_KERNEL_TABLE(psi_step_float_kernels) = {
    LANES, sweep_region, begin_step, end_step, convert, find_curvature};
