/* A rod, a surface, a load, a probe or a mallet. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_ATTACHMENT_H
#define PSI_MEMBRANE_ATTACHMENTS_ATTACHMENT_H

#include "membrane/attachments/mallet.h"
#include "membrane/attachments/signal.h"
#include "membrane/stepper/kernel.h"

/* The nodes on which an attachment acts. */
typedef struct {
    psi_span_t *spans;
    double *values; /* one for each node, or NULL */
    size_t span_count, node_count;
    size_t spare_spans; /* there is room for so many more */
} psi_footprint_t;

/* What has happened to an attachment lately.  The values are those of a checkpoint. */
typedef enum {
    PSI_STEADY = 0,
    PSI_PLACED = 1,      /* it, or the membrane, has been put somewhere since the last step */
    PSI_JUMPED = 2,      /* its signal has been changed since the last step */
    PSI_JUST_JUMPED = 3, /* the same, but before the last step */
    PSI_STEERED = 4      /* both, so the changes are taken as a motion */
} psi_change_t;

typedef struct {
    uint64_t id;
    ps_attachment_t kind;
    double x, y, radius;
    psi_signal_t signal;
    double value;   /* of the signal, as the present level saw it */
    double reading; /* a force, or a probe's height, after the last step */
    double impulse;
    psi_change_t change;
    psi_footprint_t footprint;
    psi_mallet_t mallet;
    psi_collision_t collision;
} psi_attachment_t;

#endif
