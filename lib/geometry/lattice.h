/* Periodic shapes: one disc, repeated on a lattice.  A cell is named by its two whole lattice
 * coordinates, held as doubles, and is centred on its disc. */
#ifndef PSI_GEOMETRY_LATTICE_H
#define PSI_GEOMETRY_LATTICE_H

#include "shape/model.h"

/* From the disc of cell (0, 0) to that of another. */
static inline psi_point_t psi_lattice_shift(const ps_shape_t *shape, psi_point_t cell)
{
    return psi_along(psi_scale(cell.x, shape->lattice[0]), cell.y, shape->lattice[1]);
}

/* The lattice coordinates of a point, which are whole at the centres of the discs. */
static inline psi_point_t psi_lattice_coordinates(const ps_shape_t *shape, psi_point_t point)
{
    psi_point_t d = psi_subtract(point, shape->pieces[0].anchor);
    return psi_scale(
        1 / psi_cross(shape->lattice[0], shape->lattice[1]),
        (psi_point_t){psi_cross(d, shape->lattice[1]), psi_cross(shape->lattice[0], d)});
}

/* Make two independent vectors the shortest anticlockwise basis of their lattice. */
void psi_reduce_basis(psi_point_t basis[2]);

psi_box_t psi_lattice_cell_box(const ps_shape_t *shape);

/* The cell whose disc is nearest. */
psi_point_t psi_lattice_nearest(const ps_shape_t *shape, psi_point_t point);

#endif
