/* The windows that cover the axis of wavenumbers.  They depend on the shape alone. */
#ifndef PSI_SPECTRUM_SCALING_TILING_H
#define PSI_SPECTRUM_SCALING_TILING_H

#include "spectrum/scaling/window.h"

/* Window i starts at widest (sqrt(i^2 + narrow^2) - narrow). */
typedef struct {
    double widest, narrow;
    int refinement;
} psi_tiling_t;

psi_tiling_t psi_tiling_for(const psi_rim_t *rim, const psi_center_t *center, int refinement);

/* A window that is ready to be solved, and the number of the one that holds k. */
psi_window_t psi_tiling_window(const psi_tiling_t *tiling, size_t number);
size_t psi_tiling_number(const psi_tiling_t *tiling, double k);

#endif
