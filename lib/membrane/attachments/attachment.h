/* A rod, a surface, a load or a probe. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_ATTACHMENT_H
#define PSI_MEMBRANE_ATTACHMENTS_ATTACHMENT_H

#include "membrane/attachments/signal.h"
#include "membrane/stepper/kernel.h"

/* The nodes on which an attachment acts. */
typedef struct {
    psi_span_t *spans;
    double *values; /* one for each node, or NULL */
    size_t span_count, node_count;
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

#endif
