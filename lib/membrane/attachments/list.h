/* Rods, surfaces, loads and probes, and the schedule that takes them into the kernel. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_LIST_H
#define PSI_MEMBRANE_ATTACHMENTS_LIST_H

#include "membrane/attachments/point_weights.h"
#include "membrane/attachments/signal.h"

enum {
    PSI_MAX_ATTACHMENTS = 1 << 20
};

/* The nodes on which an attachment acts. */
typedef struct {
    psi_touch_t *touches;
    double *values; /* one for each node, or NULL */
    size_t touch_count, node_count;
} psi_footprint_t;

typedef struct {
    uint64_t id;
    ps_attachment_t kind;
    double x, y, radius;
    psi_signal_t signal;
    double value;   /* of the signal, as the present level saw it */
    double reading; /* a contact's force or a probe's height, after the last step */
    double impulse;
    psi_footprint_t footprint;
} psi_attachment_t;

typedef struct {
    psi_attachment_t *items; /* by ascending id */
    size_t count, capacity;
    uint64_t last_id;
    size_t touch_count, node_count; /* of all the footprints */
    psi_schedule_t schedule;        /* always has room, so that updating it never allocates */
    bool stale;                     /* the schedule needs updating */
} psi_attachments_t;

static inline bool psi_has_position(ps_attachment_t kind)
{
    return kind != PS_ATTACHMENT_FLOOR && kind != PS_ATTACHMENT_CEILING &&
           kind != PS_ATTACHMENT_PRESSURE;
}

/* Make the footprint for an attachment's kind, position and radius.  One that covers the whole
 * grid gets zeroed values, for the caller to fill, only if it is `profiled`. */
ps_status_t psi_footprint_create(psi_footprint_t *footprint, const psi_grid_t *grid,
                                 const psi_attachment_t *item, bool profiled);
void psi_footprint_release(psi_footprint_t *footprint);

/* Make room for one more attachment, or one more footprint, so that adding it cannot fail. */
ps_status_t psi_attachments_reserve(psi_attachments_t *list, const psi_grid_t *grid,
                                    const psi_footprint_t *footprint);

/* These take over the footprint. */
void psi_attachments_append(psi_attachments_t *list, const psi_attachment_t *item);
void psi_attachments_replace(psi_attachments_t *list, psi_attachment_t *old,
                             const psi_attachment_t *item);

void psi_attachments_remove(psi_attachments_t *list, psi_attachment_t *item);
void psi_attachments_release(psi_attachments_t *list);

/* NULL if there is none.  The second form fails instead. */
psi_attachment_t *psi_attachments_search(const psi_attachments_t *list, uint64_t id);
ps_status_t psi_attachments_find(const psi_attachments_t *list, uint64_t id,
                                 psi_attachment_t **item);

/* The schedule, brought up to date, or NULL if there are no attachments. */
const psi_schedule_t *psi_attachments_schedule(psi_attachments_t *list, const psi_grid_t *grid);

#endif
