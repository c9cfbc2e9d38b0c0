/* The levels of a shape with a fixed rim, with no grid. */
#ifndef PHYSSIM_SPECTRUM_H
#define PHYSSIM_SPECTRUM_H

#include <physsim/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
