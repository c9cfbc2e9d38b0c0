/* The list of attachments, and the schedule that takes them into the kernel. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_LIST_H
#define PSI_MEMBRANE_ATTACHMENTS_LIST_H

#include "membrane/attachments/footprint.h"

enum {
    PSI_MAX_ATTACHMENTS = 1 << 20
};

typedef struct {
    psi_attachment_t *items; /* by ascending id */
    size_t count, capacity;
    uint64_t last_id;
    size_t span_count, node_count; /* of all the footprints, with their spare spans */
    psi_schedule_t schedule;       /* always has room, so that updating it never allocates */
    bool stale;                    /* the schedule needs updating */
} psi_attachments_t;

/* Make room for one more attachment, or one more footprint, so that adding it cannot fail. */
ps_status_t psi_attachments_reserve(psi_attachments_t *list, const psi_grid_t *grid,
                                    const psi_footprint_t *footprint);

/* These take over the footprint. */
void psi_attachments_append(psi_attachments_t *list, const psi_attachment_t *item);
void psi_attachments_replace(psi_attachments_t *list, psi_attachment_t *old,
                             const psi_attachment_t *item);

/* Move a mallet without allocating. */
void psi_attachments_shift(psi_attachments_t *list, const psi_grid_t *grid,
                           psi_attachment_t *mallet, double x, double y);

/* Note that the membrane may have come to overlap its contacts. */
void psi_attachments_mark_placed(psi_attachments_t *list);

void psi_attachments_remove(psi_attachments_t *list, psi_attachment_t *item);
void psi_attachments_release(psi_attachments_t *list);

/* NULL if there is none.  The second form fails instead. */
psi_attachment_t *psi_attachments_search(const psi_attachments_t *list, uint64_t id);
ps_status_t psi_attachments_find(const psi_attachments_t *list, uint64_t id,
                                 psi_attachment_t **item);

/* The schedule, brought up to date, or NULL if there are no attachments. */
const psi_schedule_t *psi_attachments_schedule(psi_attachments_t *list, const psi_grid_t *grid);

#endif
