/* Finding the nodes on which an attachment acts. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_FOOTPRINT_H
#define PSI_MEMBRANE_ATTACHMENTS_FOOTPRINT_H

#include "membrane/attachments/attachment.h"

/* Make the footprint for an attachment's kind, position and radius.  One that covers the whole
 * grid gets zeroed values, for the caller to fill, only if it is `profiled`. */
ps_status_t psi_footprint_create(psi_footprint_t *footprint, const psi_grid_t *grid,
                                 const psi_attachment_t *item, bool profiled);
void psi_footprint_release(psi_footprint_t *footprint);

/* Follow a mallet to its new position.  It has room for any, so this does not allocate. */
void psi_footprint_shift(psi_attachment_t *mallet, const psi_grid_t *grid);

static inline size_t psi_footprint_room(const psi_footprint_t *footprint)
{
    return footprint->span_count + footprint->spare_spans;
}

#endif
