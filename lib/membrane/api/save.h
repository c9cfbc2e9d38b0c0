/* What saving and restoring share.  physsim-checkpoint-membrane(5) describes the sections. */
#ifndef PSI_MEMBRANE_API_SAVE_H
#define PSI_MEMBRANE_API_SAVE_H

#include "core/checkpoint.h"
#include "membrane/handle.h"

#define PSI_MEMBRANE_KIND "MEMB"

/* Sums that tell one rim from another. */
typedef struct {
    uint64_t nodes; /* of the free nodes' squared grid indices, modulo 2^64 */
    double cuts;    /* over the free nodes, of 4 / (links_x + links_y) - 1 */
} psi_fingerprint_t;

psi_fingerprint_t psi_take_fingerprint(const psi_grid_t *grid);

#endif
