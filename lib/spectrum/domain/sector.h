/* The part of a shape between two mirror lines, and one symmetry class of its eigenfunctions. */
#ifndef PSI_SPECTRUM_DOMAIN_SECTOR_H
#define PSI_SPECTRUM_DOMAIN_SECTOR_H

#include "spectrum/domain/center.h"

enum {
    PSI_MAX_CLASSES = 4
};

/* A straight side of the sector, from the centre to the rim. */
typedef struct {
    psi_point_t direction;
    double sign;   /* 1 for even functions, and -1 for odd ones */
    double length; /* the rim's arc length where it ends */
} psi_side_t;

/* One mirror gives both sides of a half.  With none, the sector is the whole shape. */
typedef struct {
    psi_center_t center; /* on every mirror */
    size_t mirrors;
    size_t copies;       /* of the sector in the shape */
    psi_side_t sides[2]; /* anticlockwise; the second's arc length may be in the next lap */
    double asymmetry;    /* how far the rim strays from its mirror images */
} psi_sector_t;

psi_sector_t psi_whole_sector(const psi_rim_t *rim, psi_center_t center);

/* Narrow the sector by the mirror through the centroid at this angle.  A refusal changes nothing.
 */
ps_status_t psi_sector_add_mirror(psi_sector_t *sector, const psi_rim_t *rim, double angle,
                                  double sign);

/* Split a class into those of any further mirrors at right angles that the shape has, which are
 * quicker to solve, and return their number. */
size_t psi_sector_split(const psi_sector_t *sector, const psi_rim_t *rim,
                        psi_sector_t classes[PSI_MAX_CLASSES]);

/* The image in one of the copies of a point that is measured from the centre, and the sign of an
 * eigenfunction there. */
psi_point_t psi_sector_image(const psi_sector_t *sector, size_t copy, psi_point_t point);

static inline double psi_sector_sign(const psi_sector_t *sector, size_t copy)
{
    const psi_side_t *sides = sector->sides;
    return (copy % 2 == 1 ? sides[0].sign : 1) *
           (copy % 4 >= 2 ? sides[0].sign * sides[1].sign : 1);
}

#endif
