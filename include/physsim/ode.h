#ifndef PHYSSIM_ODE_H
#define PHYSSIM_ODE_H

#include <physsim/core.h>

#endif
