/* The connected parts of a membrane that no fixed wall holds. */
#ifndef PSI_MEMBRANE_ANALYSIS_FLOATING_PARTS_H
#define PSI_MEMBRANE_ANALYSIS_FLOATING_PARTS_H

#include "membrane/grid/grid.h"

ps_status_t psi_count_floating_parts(const psi_grid_t *grid, size_t *count);

#endif
