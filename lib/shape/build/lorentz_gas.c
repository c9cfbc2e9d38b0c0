/* One disc, repeated on a lattice. */
#include "shape/build/finish.h"

static const double largest_aspect = 1e4;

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
    shape->lattice.basis[0] = gas->basis[0];
    shape->lattice.basis[1] = gas->basis[1];
    psi_reduce_basis(shape->lattice.basis);
    double spacing = psi_norm(shape->lattice.basis[0]), longer = psi_norm(shape->lattice.basis[1]);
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
