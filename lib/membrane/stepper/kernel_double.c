#include "membrane/stepper/kernel_wavefront.h"

const psi_step_kernels_t PSI_KERNEL_TABLE(psi_step_double_kernels) = {
    LANES, sweep_region, begin_step, end_step, convert, find_curvature};
