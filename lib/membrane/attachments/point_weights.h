/* The nodes near a point, and their shares of what acts there.  Nothing here allocates. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_POINT_WEIGHTS_H
#define PSI_MEMBRANE_ATTACHMENTS_POINT_WEIGHTS_H

#include "membrane/stepper/engine.h"

typedef enum {
    PSI_STAMP_DISC,     /* every node within the radius, alike */
    PSI_STAMP_BILINEAR, /* the corners of one cell */
    PSI_STAMP_BUMP      /* in proportion to (1 - distance^2 / radius^2)^2 */
} psi_stamp_form_t;

typedef struct {
    const psi_grid_t *grid;
    psi_stamp_form_t form;
    double x, y, radius; /* in cells, from node (0, 0) */
    double total;        /* of a bump's shares, before they are scaled to add up to 1 */
} psi_stamp_t;

/* Spread over a disc, or bilinearly if the grid cannot resolve it. */
psi_stamp_t psi_stamp_spread(const psi_grid_t *grid, double x, double y, double radius);

/* The nodes that a rod pushes.  PS_EINVAL if there are none. */
ps_status_t psi_stamp_rod(const psi_grid_t *grid, double x, double y, double radius,
                          psi_stamp_t *stamp);
psi_stamp_t psi_stamp_everywhere(const psi_grid_t *grid);

double psi_stamp_share(const psi_stamp_t *stamp, size_t column, size_t row);

/* Walks over a stamp's free nodes, in order: start with {.stamp = &stamp}, and each call that
 * returns true has set the run, row, start and count of `touch`. */
typedef struct {
    const psi_stamp_t *stamp;
    psi_touch_t touch;
} psi_stamp_walk_t;

bool psi_stamp_next(psi_stamp_walk_t *walk);

/* The sum of the shares times the present heights. */
double psi_stamp_average(const psi_stamp_t *stamp, const psi_engine_t *engine);

#endif
