/* The nodes near a point, and their shares of what acts there.  Nothing here allocates. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_POINT_WEIGHTS_H
#define PSI_MEMBRANE_ATTACHMENTS_POINT_WEIGHTS_H

#include "membrane/stepper/engine.h"

typedef enum {
    PSI_WEIGHTS_DISC,     /* every node within the radius, alike */
    PSI_WEIGHTS_BILINEAR, /* the corners of one cell */
    PSI_WEIGHTS_BUMP      /* in proportion to (1 - distance^2 / radius^2)^2 */
} psi_weights_form_t;

typedef struct {
    const psi_grid_t *grid;
    psi_weights_form_t form;
    double x, y, radius; /* in cells, from node (0, 0) */
    double total;        /* of the shares, before they are scaled to add up to 1 */
} psi_point_weights_t;

/* Spread over a disc, or bilinearly if the grid cannot resolve it. */
psi_point_weights_t psi_weights_spread(const psi_grid_t *grid, double x, double y, double radius);

/* The nodes that a rod pushes.  PS_EINVAL if there are none. */
ps_status_t psi_weights_rod(const psi_grid_t *grid, double x, double y, double radius,
                            psi_point_weights_t *weights);
psi_point_weights_t psi_weights_everywhere(const psi_grid_t *grid);

double psi_point_weight(const psi_point_weights_t *weights, const psi_span_t *span, size_t column);

/* Walks over the free nodes that have weight, in order: start with {.weights = &weights}, and each
 * call that returns true has set the run, row, start and count of `span`. */
typedef struct {
    const psi_point_weights_t *weights;
    psi_span_t span;
} psi_weights_walk_t;

bool psi_weights_next(psi_weights_walk_t *walk);

/* The sum of the shares times the present heights. */
double psi_weights_average(const psi_point_weights_t *weights, const psi_engine_t *engine);

#endif
