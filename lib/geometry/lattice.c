#include "geometry/lattice.h"

static const double largest_aspect = 1e4;

psi_box_t psi_lattice_cell_box(const ps_shape_t *shape)
{
    psi_point_t a = shape->lattice[0], b = shape->lattice[1], center = shape->pieces[0].anchor;
    psi_point_t half = {(fabs(a.x) + fabs(b.x)) / 2, (fabs(a.y) + fabs(b.y)) / 2};
    return (psi_box_t){psi_subtract(center, half), psi_add(center, half)};
}

/* With a reduced basis it is at a corner of the parallelogram that holds the point. */
psi_point_t psi_lattice_nearest(const ps_shape_t *shape, psi_point_t point)
{
    psi_point_t exact = psi_lattice_coordinates(shape, point), nearest = {0, 0};
    double least = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        psi_point_t cell = {floor(exact.x) + (corner & 1), floor(exact.y) + (corner >> 1)};
        double distance = psi_norm(psi_lattice_shift(shape, psi_subtract(exact, cell)));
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

typedef struct {
    double radius;
    psi_point_t basis[2];
} gas_t;

static ps_status_t check_gas(const gas_t *gas)
{
    PSI_TRY(psi_check_length("the radius", gas->radius));
    PSI_TRY(psi_check_length("the length of lattice vector a", psi_norm(gas->basis[0])));
    PSI_TRY(psi_check_length("the length of lattice vector b", psi_norm(gas->basis[1])));
    if (!(fabs(psi_cross(psi_unit(gas->basis[0]), psi_unit(gas->basis[1]))) > 1e-10))
        return psi_fail(PS_EINVAL, "the lattice vectors are parallel");
    return PS_OK;
}

static ps_status_t fill_gas(ps_shape_t *shape, const void *recipe)
{
    const gas_t *gas = recipe;
    PSI_TRY(check_gas(gas));
    shape->lattice[0] = gas->basis[0];
    shape->lattice[1] = gas->basis[1];
    psi_reduce_basis(shape->lattice);
    double spacing = psi_norm(shape->lattice[0]), longer = psi_norm(shape->lattice[1]);
    if (!(spacing - 2 * gas->radius > 1e-9 * spacing))
        return psi_fail(PS_EINVAL, "discs of radius %g touch or overlap: the nearest are %g apart",
                        gas->radius, spacing);
    if (longer > largest_aspect * spacing || gas->radius < 1e-6 * longer)
        return psi_fail(PS_ELIMIT,
                        "a cell of length %g is more than %g times its width, %g, or 1e6 times the "
                        "radius, %g",
                        longer, largest_aspect, spacing, gas->radius);
    psi_piece_t circle = psi_ellipse((psi_point_t){0, 0}, gas->radius, gas->radius);
    psi_piece_t disc = psi_piece_reversed(&circle);
    disc.ends_loop = true;
    shape->wall_count = 1;
    return psi_shape_add_piece(shape, &disc);
}

ps_status_t ps_shape_create_lorentz_gas(ps_shape_t **shape, double radius, double a_x, double a_y,
                                        double b_x, double b_y)
{
    return psi_shape_build(shape, fill_gas, &(gas_t){radius, {{a_x, a_y}, {b_x, b_y}}});
}
