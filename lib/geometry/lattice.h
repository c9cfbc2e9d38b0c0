/* A lattice of points in the plane.  A cell is named by its two whole lattice coordinates, held as
 * doubles, and is centred on its point. */
#ifndef PSI_GEOMETRY_LATTICE_H
#define PSI_GEOMETRY_LATTICE_H

#include "geometry/box.h"

/* A flight that passes this many cells is taken to pass all. */
#define PSI_FURTHEST_CELL 0x1p36

typedef struct {
    psi_point_t basis[2]; /* reduced and anticlockwise, or zero */
    psi_point_t origin;   /* the centre of cell (0, 0) */
} psi_lattice_t;

/* From the centre of cell (0, 0) to that of another. */
static inline psi_point_t psi_lattice_shift(const psi_lattice_t *lattice, psi_point_t cell)
{
    return psi_along(psi_scale(cell.x, lattice->basis[0]), cell.y, lattice->basis[1]);
}

/* The lattice coordinates of a point, which are whole at the centres of the cells. */
static inline psi_point_t psi_lattice_coordinates(const psi_lattice_t *lattice, psi_point_t point)
{
    psi_point_t d = psi_subtract(point, lattice->origin);
    return psi_scale(
        1 / psi_cross(lattice->basis[0], lattice->basis[1]),
        (psi_point_t){psi_cross(d, lattice->basis[1]), psi_cross(lattice->basis[0], d)});
}

/* Make two independent vectors the shortest anticlockwise basis of their lattice. */
void psi_reduce_basis(psi_point_t basis[2]);

psi_box_t psi_lattice_cell_box(const psi_lattice_t *lattice);

/* The box of the lattice coordinates of all points in a box. */
psi_box_t psi_lattice_range(const psi_lattice_t *lattice, psi_box_t box);

/* The cell whose centre is nearest. */
psi_point_t psi_lattice_nearest(const psi_lattice_t *lattice, psi_point_t point);

#endif
