/* The discrete wave equation at one node, in double precision.  The start, the energy and the
 * matrices are derived from this, and the kernel is tested against it. */
#ifndef PSI_MEMBRANE_MODEL_OPERATOR_H
#define PSI_MEMBRANE_MODEL_OPERATOR_H

#include "membrane/grid/grid.h"

/* With r the least density over a node's own, w = 1 / mass and c = u - u_previous,
 *
 *     f      = w (r stiffness (uE + uW + ratio (uN + uS)) - gravity) - r stiffness 2 (1 + ratio) u
 *     u_next = u + c + (f - (loss + drag r) c) / (1 + implicit_drag r)
 */
typedef struct {
    double stiffness, ratio, gravity, loss, drag, implicit_drag;
} psi_scheme_t;

/* The heights at a node and at its neighbours.  A fixed node counts as 0. */
typedef struct {
    double center, west, east, south, north;
} psi_neighborhood_t;

static inline psi_neighborhood_t psi_neighborhood(const double *below, const double *here,
                                                  const double *above, size_t i)
{
    return (psi_neighborhood_t){here[i], here[i - 1], here[i + 1], below[i], above[i]};
}

/* -(K u) at a node of this run. */
static inline double psi_tension_force(const psi_run_t *run, double tension_x, double tension_y,
                                       psi_neighborhood_t u)
{
    const double *couplings = run->couplings;
    double along_x = couplings[PSI_WEST] * u.west + couplings[PSI_EAST] * u.east;
    double along_y = couplings[PSI_SOUTH] * u.south + couplings[PSI_NORTH] * u.north;
    return tension_x * (along_x - run->links_x * u.center) +
           tension_y * (along_y - run->links_y * u.center);
}

/* `unit` is the mass of an interior node of the least density. */
static inline double psi_node_mass(const psi_run_t *run, double unit, double r)
{
    return unit * run->mass / r;
}

/* f: dt^2 times the acceleration without drag. */
static inline double psi_increment(const psi_scheme_t *scheme, const psi_run_t *run, double r,
                                   psi_neighborhood_t u)
{
    double tension = scheme->stiffness * psi_tension_force(run, 1, scheme->ratio, u);
    return 1 / run->mass * (r * tension - scheme->gravity);
}

static inline double psi_next_height(const psi_scheme_t *scheme, const psi_run_t *run, double r,
                                     psi_neighborhood_t u, double previous)
{
    double change = u.center - previous;
    double damped = psi_increment(scheme, run, r, u) - (scheme->loss + scheme->drag * r) * change;
    return u.center + change + damped / (1 + scheme->implicit_drag * r);
}

/* To second order, u_previous = u - lag v + f / 2. */
static inline double psi_velocity_lag(const psi_scheme_t *scheme, double step, double r)
{
    return step * (1 + scheme->drag / 2 * r);
}

#endif
