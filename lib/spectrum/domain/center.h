/* The point about which eigenfunctions are scaled.  With r measured from it, the method needs
 * r.n > 0 all along the rim. */
#ifndef PSI_SPECTRUM_DOMAIN_CENTER_H
#define PSI_SPECTRUM_DOMAIN_CENTER_H

#include "spectrum/domain/rim.h"

typedef struct {
    psi_point_t point;
    double radius;  /* the largest |r| */
    double support; /* the least r.n */
} psi_center_t;

psi_center_t psi_center_at(const psi_rim_t *rim, psi_point_t point);

/* The one with the most support for its radius.  It refuses a shape that is not star-shaped. */
ps_status_t psi_find_center(const psi_rim_t *rim, psi_center_t *center);

#endif
