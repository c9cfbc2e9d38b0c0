/* The sections of a checkpoint that tell one grid from another. */
#ifndef PSI_MEMBRANE_API_SAME_GRID_H
#define PSI_MEMBRANE_API_SAME_GRID_H

#include "core/checkpoint.h"
#include "membrane/handle.h"

void psi_write_grid(psi_writer_t *writer, const ps_membrane_t *membrane);

/* PS_ECHECKPOINT unless the checkpoint is of this membrane's shape, spacing, rim and precision.  If
 * it was written on the grid of release 1.0.0, and that differs, *legacy gets that grid.  It starts
 * zeroed, and the caller releases it in any case. */
ps_status_t psi_check_grid(const ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                           psi_grid_t *legacy);

#endif
