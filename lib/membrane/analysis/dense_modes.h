/* Modes that are a large share of all that the grid has, from the whole of its matrix. */
#ifndef PSI_MEMBRANE_ANALYSIS_DENSE_MODES_H
#define PSI_MEMBRANE_ANALYSIS_DENSE_MODES_H

#include "membrane/analysis/subspace.h"

/* After a stop it goes on from there. */
ps_status_t psi_find_dense_modes(psi_subspace_t *space);

#endif
