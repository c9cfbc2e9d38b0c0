/* libphyssim: billiards, stiff ODEs, membranes and spectra.  See physsim(7). */
#ifndef PHYSSIM_PHYSSIM_H
#define PHYSSIM_PHYSSIM_H

#include <physsim/billiard.h>
#include <physsim/billiard_measure.h>
#include <physsim/core.h>
#include <physsim/membrane.h>
#include <physsim/ode.h>
#include <physsim/ode_model.h>
#include <physsim/shape.h>
#include <physsim/spectrum.h>

#endif
