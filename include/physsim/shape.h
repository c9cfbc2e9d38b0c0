#ifndef PHYSSIM_SHAPE_H
#define PHYSSIM_SHAPE_H

#include <physsim/core.h>

#endif
