#include "geometry/lattice.h"

psi_box_t psi_lattice_cell_box(const psi_lattice_t *lattice)
{
    psi_point_t a = lattice->basis[0], b = lattice->basis[1], center = lattice->origin;
    psi_point_t half = {(fabs(a.x) + fabs(b.x)) / 2, (fabs(a.y) + fabs(b.y)) / 2};
    return (psi_box_t){psi_subtract(center, half), psi_add(center, half)};
}

psi_box_t psi_lattice_range(const psi_lattice_t *lattice, psi_box_t box)
{
    psi_box_t range = PSI_EMPTY_BOX;
    for (int corner = 0; corner < 4; corner++)
        range = psi_box_with(range, psi_lattice_coordinates(lattice, psi_box_corner(box, corner)));
    return range;
}

/* With a reduced basis it is at a corner of the parallelogram that holds the point. */
psi_point_t psi_lattice_nearest(const psi_lattice_t *lattice, psi_point_t point)
{
    psi_point_t exact = psi_lattice_coordinates(lattice, point), nearest = {0, 0};
    double least = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        psi_point_t cell = {floor(exact.x) + (corner & 1), floor(exact.y) + (corner >> 1)};
        double distance = psi_norm(psi_lattice_shift(lattice, psi_subtract(exact, cell)));
        if (distance < least) {
            least = distance;
            nearest = cell;
        }
    }
    return nearest;
}

/* Lagrange's reduction, to the shortest vector and the shortest that is not parallel to it.  The
 * slack leaves alone a basis that is reduced to within rounding, such as a hexagonal one.
 * Each round but the last shortens the first vector, so rounding cannot keep it going. */
void psi_reduce_basis(psi_point_t basis[2])
{
    const double slack = 1 + 0x1p-30;
    do {
        if (psi_norm(basis[0]) > slack * psi_norm(basis[1])) {
            psi_point_t shorter = basis[1];
            basis[1] = basis[0];
            basis[0] = shorter;
        }
        double multiple = psi_dot(basis[0], basis[1]) / psi_dot(basis[0], basis[0]);
        if (fabs(multiple) > slack / 2)
            basis[1] = psi_along(basis[1], -rint(multiple), basis[0]);
    } while (psi_norm(basis[0]) > slack * psi_norm(basis[1]));
    if (psi_cross(basis[0], basis[1]) < 0)
        basis[1] = psi_scale(-1, basis[1]);
}
