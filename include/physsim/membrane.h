#ifndef PHYSSIM_MEMBRANE_H
#define PHYSSIM_MEMBRANE_H

#include <physsim/core.h>

#endif
