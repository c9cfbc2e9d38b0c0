/* The limits on coordinates and lengths, which keep their squares in range. */
#ifndef PSI_SHAPE_LIMITS_H
#define PSI_SHAPE_LIMITS_H

#include "core/status.h"
#include "geometry/box.h"

#define PSI_LARGEST 1e40
#define PSI_SMALLEST 1e-40

/* A finite number no larger than PSI_LARGEST in size, and a positive one no smaller than
 * PSI_SMALLEST either. */
ps_status_t psi_check_coordinate(const char *name, double value);
ps_status_t psi_check_length(const char *name, double value);
ps_status_t psi_check_center(double x, double y);

/* The limits on a shape's size, and on that size as a share of its distance from (0, 0). */
ps_status_t psi_check_extent(psi_box_t bounds, double least_share);

/* (xmin, ymin, xmax, ymax), checked. */
ps_status_t psi_read_bounds(const double bounds[4], psi_box_t *box);

#endif
