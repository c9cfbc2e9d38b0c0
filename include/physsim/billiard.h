#ifndef PHYSSIM_BILLIARD_H
#define PHYSSIM_BILLIARD_H

#include <physsim/core.h>

#endif
