/* A particle's state between collisions. */
#include "billiard/motion/next_hit.h"
#include "geometry/lattice.h"
#include "shape/query/contains.h"
#include "shape/raycast/lattice_walk.h"

/* Far from cell (0, 0) an unwrapped position is rounded more coarsely than the table is, so one on
 * a disc can land slightly within it. */
static void fold_into_cell(const ps_shape_t *shape, psi_particle_t *particle)
{
    if (!psi_shape_is_periodic(shape))
        return;
    psi_point_t cell = psi_lattice_nearest(shape, particle->position);
    particle->cell = psi_add(particle->cell, cell);
    particle->position = psi_subtract(particle->position, psi_lattice_shift(shape, cell));
    const psi_piece_t *disc = shape->pieces;
    psi_point_t radial = psi_subtract(particle->position, disc->anchor);
    if (psi_norm(radial) > 0 && psi_norm(radial) < disc->radii[0] - shape->tolerance / 2)
        particle->position = psi_along(disc->anchor, disc->radii[0], psi_unit(radial));
}

static ps_status_t check_velocity(const psi_table_t *table, psi_point_t velocity)
{
    double largest = psi_magnitude(velocity);
    if (!isfinite(velocity.x) || !isfinite(velocity.y) || largest > PSI_LARGEST)
        return psi_fail(PS_EINVAL, "the velocity (%g, %g) is not finite, or is beyond %g",
                        velocity.x, velocity.y, PSI_LARGEST);
    if (largest < PSI_SMALLEST / 2 && !psi_table_has_gravity(table))
        return psi_fail(PS_EINVAL, "the velocity (%g, %g) is zero, or is below %g", velocity.x,
                        velocity.y, PSI_SMALLEST);
    return PS_OK;
}

ps_status_t psi_particle_start(const psi_table_t *table, const double row[4], double time,
                               psi_particle_t *particle)
{
    const ps_shape_t *shape = table->shape;
    psi_point_t position = {row[0], row[1]}, velocity = {row[2], row[3]};
    if (!isfinite(position.x) || !isfinite(position.y))
        return psi_fail(PS_EINVAL, "the position (%g, %g) is not finite", position.x, position.y);
    PSI_TRY(check_velocity(table, velocity));
    bool inside = psi_magnitude(position) <=
                  psi_box_magnitude(shape->bounds) + PSI_FURTHEST_CELL * shape->size;
    if (inside)
        PSI_TRY(psi_shape_admits(shape, position, &inside));
    if (!inside)
        return psi_fail(PS_EINVAL, "the start (%.17g, %.17g) is outside the table", position.x,
                        position.y);
    *particle = (psi_particle_t){position, velocity, time, .wall = PS_NO_WALL};
    fold_into_cell(shape, particle);
    return PS_OK;
}

/* In a magnetic field the chord of an arc through the angle 2 a has the length 2 v sin(a) / omega,
 * and is turned by a. */
static void fly(const psi_table_t *table, psi_point_t *position, psi_point_t *velocity,
                double elapsed)
{
    double angle = table->omega * elapsed / 2;
    if (fabs(angle) > DBL_MIN) {
        psi_point_t half = {cos(angle), sin(angle)}, heading = psi_multiply(half, *velocity);
        *position = psi_along(*position, half.y / angle * elapsed, heading);
        *velocity = psi_multiply(half, heading);
    } else if (psi_table_has_gravity(table)) {
        *position =
            psi_along(*position, elapsed, psi_along(*velocity, elapsed / 2, table->gravity));
        *velocity = psi_along(*velocity, elapsed, table->gravity);
    } else {
        *position = psi_along(*position, elapsed, *velocity);
    }
}

void psi_particle_state(const psi_table_t *table, const psi_particle_t *particle, double elapsed,
                        double row[4])
{
    psi_point_t position = particle->position, velocity = particle->velocity;
    if (particle->fate == PS_FLYING && elapsed > 0)
        fly(table, &position, &velocity, elapsed);
    if (psi_shape_is_periodic(table->shape))
        position = psi_add(position, psi_lattice_shift(table->shape, particle->cell));
    row[0] = position.x;
    row[1] = position.y;
    row[2] = velocity.x;
    row[3] = velocity.y;
}

void psi_particle_move(const psi_table_t *table, psi_particle_t *particle, double time)
{
    if (particle->fate != PS_FLYING || time == particle->time)
        return;
    fly(table, &particle->position, &particle->velocity, time - particle->time);
    particle->time = time;
    fold_into_cell(table->shape, particle);
}
