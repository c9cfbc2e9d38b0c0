#include "billiard/motion/particle.h"

#include "shape/query/contains.h"
#include "shape/query/nearby.h"

static void fold_into_cell(const psi_table_t *table, psi_particle_t *particle)
{
    if (table->summary.is_periodic)
        particle->cell = psi_add(particle->cell, psi_shape_fold(table->shape, &particle->position));
}

static ps_status_t check_velocity(const psi_table_t *table, psi_point_t velocity)
{
    double largest = psi_magnitude(velocity);
    if (!isfinite(velocity.x) || !isfinite(velocity.y) || largest > PSI_LARGEST)
        return psi_fail(PS_EINVAL, "the velocity (%g, %g) is not finite, or is beyond %g",
                        velocity.x, velocity.y, PSI_LARGEST);
    if (largest < PSI_SMALLEST / 2 && !table->force.flight->changes_speed)
        return psi_fail(PS_EINVAL, "the velocity (%g, %g) is zero, or is below %g", velocity.x,
                        velocity.y, PSI_SMALLEST);
    return PS_OK;
}

ps_status_t psi_particle_start(const psi_table_t *table, const double row[4], double time,
                               psi_particle_t *particle)
{

    psi_point_t position = {row[0], row[1]}, velocity = {row[2], row[3]};
    if (!isfinite(position.x) || !isfinite(position.y))
        return psi_fail(PS_EINVAL, "the position (%g, %g) is not finite", position.x, position.y);
    PSI_TRY(check_velocity(table, velocity));
    bool inside = psi_magnitude(position) <= psi_box_magnitude(table->summary.bounds) +
                                                 PSI_FURTHEST_CELL * table->summary.size;
    if (inside)
        PSI_TRY(psi_shape_admits(table->shape, position, &inside));
    if (!inside)
        return psi_fail(PS_EINVAL, "the start (%.17g, %.17g) is outside the table", position.x,
                        position.y);
    *particle = (psi_particle_t){position, velocity, time, .wall = PS_NO_WALL};
    fold_into_cell(table, particle);
    return PS_OK;
}

void psi_particle_state(const psi_table_t *table, const psi_particle_t *particle, double elapsed,
                        double row[4])
{
    psi_phase_t phase = {particle->position, particle->velocity};
    if (particle->fate == PS_FLYING && elapsed > 0)
        phase = table->force.flight->move(&table->force, phase, elapsed);
    psi_point_t position = phase.position, velocity = phase.velocity;
    if (table->summary.is_periodic)
        position = psi_add(position, psi_lattice_shift(&table->summary.lattice, particle->cell));
    row[0] = position.x;
    row[1] = position.y;
    row[2] = velocity.x;
    row[3] = velocity.y;
}

void psi_particle_move(const psi_table_t *table, psi_particle_t *particle, double time)
{
    if (particle->fate != PS_FLYING || time == particle->time)
        return;
    psi_phase_t phase = {particle->position, particle->velocity};
    phase = table->force.flight->move(&table->force, phase, time - particle->time);
    particle->position = phase.position;
    particle->velocity = phase.velocity;
    particle->time = time;
    fold_into_cell(table, particle);
}
