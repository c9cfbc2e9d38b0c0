/* The energy that the scheme conserves. */
#include "membrane/model/energy.h"

#include "membrane/model/levels.h"

#include <string.h>

static double cell_mass(const ps_membrane_t *membrane)
{
    return membrane->parameters.density * membrane->grid.spacing * membrane->grid.spacing;
}

static double tension_force(const ps_membrane_t *membrane, const psi_run_t *run,
                            psi_neighborhood_t u)
{
    return psi_tension_force(run, membrane->parameters.tension_x, membrane->parameters.tension_y,
                             u);
}

/* With M a node's mass, K the stiffness matrix, p the previous height and c = u - p, the sum of
 *
 *     M (c / dt)^2 / 2  +  p (K u) / 2  -  tau c (K c) / (4 dt)  +  rho h^2 g (u + p) / 2
 *
 * over a row.  A drag that is not centred scales the first term.  `earlier` is three rows of p. */
static double row_energy(const ps_membrane_t *membrane, size_t row, double *const *earlier)
{
    const psi_engine_t *engine = &membrane->engine;
    const psi_scratch_t *rows = &membrane->scratch;
    const double *previous = earlier[1];
    double unit = cell_mass(membrane), sum = 0;
    psi_read_neighborhood(membrane, row);
    PSI_FOR_EACH_RUN (run, &membrane->grid, row) {
        for (size_t i = run->start; i < run->end; i++) {
            psi_medium_t medium = psi_engine_medium(engine, row, i);
            psi_damping_t damping = psi_damping(&engine->scheme, run->absorption, medium);
            double u = rows->here[i], speed = (u - previous[i]) / membrane->parameters.step;
            double force = tension_force(membrane, run,
                                         psi_neighborhood(rows->below, rows->here, rows->above, i));
            sum += psi_node_mass(run, unit, medium.inverse_density) *
                       (damping.retention + damping.loss / 2) * speed * speed -
                   previous[i] * force +
                   unit * run->area / medium.inverse_density * membrane->parameters.gravity *
                       (u + previous[i]);
            if (engine->scheme.viscosity > 0)
                sum +=
                    engine->scheme.viscosity / 2 * (u - previous[i]) *
                    (force - tension_force(membrane, run,
                                           psi_neighborhood(earlier[0], previous, earlier[2], i)));
        }
    }
    return sum / 2;
}

ps_status_t ps_membrane_get_energy(const ps_membrane_t *membrane, double *energy)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(energy);
    PSI_TRY(psi_prepare_reading(membrane, PS_FIELD_PREVIOUS_HEIGHT));
    double *const *spare = membrane->scratch.spare, sum = 0;
    for (size_t row = 0; row < membrane->grid.rows; row++) {
        memcpy(spare[row % 3], psi_read_row(membrane, PS_FIELD_PREVIOUS_HEIGHT, row),
               membrane->grid.columns * sizeof(double));
        if (row >= 2)
            sum += row_energy(
                membrane, row - 1,
                (double *[]){spare[(row - 2) % 3], spare[(row - 1) % 3], spare[row % 3]});
    }
    if (!isfinite(sum))
        return psi_fail(PS_EOVERFLOW, "the energy is too large for a double");
    *energy = sum;
    return PS_OK;
}

/* In terms of the velocity, leapfrog conserves v M v + u K u - dt^2 (K u) M^-1 (K u) / 4. */
double psi_energy_gain(const ps_membrane_t *membrane, double new_step)
{
    const psi_scratch_t *rows = &membrane->scratch;
    double unit = cell_mass(membrane), step = membrane->parameters.step, energy = 0, defect = 0;
    for (size_t row = 1; row + 1 < membrane->grid.rows; row++) {
        const double *velocity = psi_read_row(membrane, PS_FIELD_VELOCITY, row);
        const double *inverse_density = psi_read_inverse_density(membrane, row);
        psi_read_neighborhood(membrane, row);
        PSI_FOR_EACH_RUN (run, &membrane->grid, row) {
            for (size_t i = run->start; i < run->end; i++) {
                double mass = psi_node_mass(run, unit, inverse_density[i]);
                double force = tension_force(
                    membrane, run, psi_neighborhood(rows->below, rows->here, rows->above, i));
                energy += mass * velocity[i] * velocity[i] - rows->here[i] * force;
                defect += force * force / (4 * mass);
            }
        }
    }
    double gain = (energy - new_step * new_step * defect) / (energy - step * step * defect);
    return gain > 0 && isfinite(gain) ? gain : 1;
}
