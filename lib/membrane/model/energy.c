/* The energy that the scheme conserves. */
#include "membrane/model/levels.h"

#include <math.h>

/* With M a node's mass, K the stiffness matrix and p the previous height, the sum of
 *
 *     M ((u - p) / dt)^2 / 2  +  p (K u) / 2  +  rho h^2 g (u + p) / 2
 *
 * over a row.  Backward damping takes dt k / (2 rho) of the first term off. */
static double row_energy(const ps_membrane_t *membrane, size_t row)
{
    const psi_parameters_t *parameters = &membrane->parameters;
    const psi_engine_t *engine = &membrane->engine;
    const double *previous = psi_read_row(membrane, PS_FIELD_PREVIOUS_HEIGHT, row);
    const double *inverse_density = psi_read_inverse_density(membrane, row);
    psi_read_neighborhood(membrane, row);
    const psi_scratch_t *rows = &membrane->scratch;
    double cell_mass = parameters->density * membrane->grid.spacing * membrane->grid.spacing;
    double discount = engine->scheme.drag / 2 - engine->scheme.implicit_drag, sum = 0;
    PSI_FOR_EACH_RUN (run, &membrane->grid, row) {
        for (size_t i = run->start; i < run->end; i++) {
            double u = rows->here[i], speed = (u - previous[i]) / parameters->step;
            double force =
                psi_tension_force(run, parameters->tension_x, parameters->tension_y,
                                  psi_neighborhood(rows->below, rows->here, rows->above, i));
            sum += psi_node_mass(run, cell_mass, inverse_density[i]) *
                       (1 - discount * inverse_density[i]) * speed * speed -
                   previous[i] * force +
                   cell_mass / inverse_density[i] * parameters->gravity * (u + previous[i]);
        }
    }
    return sum / 2;
}

ps_status_t ps_membrane_get_energy(const ps_membrane_t *membrane, double *energy)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(energy);
    PSI_TRY(psi_prepare_reading(membrane, PS_FIELD_PREVIOUS_HEIGHT));
    double sum = 0;
    for (size_t row = 1; row + 1 < membrane->grid.rows; row++)
        sum += row_energy(membrane, row);
    if (!isfinite(sum))
        return psi_fail(PS_EOVERFLOW, "the energy is too large for a double");
    *energy = sum;
    return PS_OK;
}
