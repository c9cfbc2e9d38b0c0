/* ODE models as formulas, sweeps in vector lanes, and sensitivities.  See physsim-ode(7). */
#ifndef PHYSSIM_ODE_MODEL_H
#define PHYSSIM_ODE_MODEL_H

#include <physsim/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
