/* The discrete wave equation at one node, in double precision.  The start, the energy and the
 * matrices are derived from this, and the kernel is tested against it. */
#ifndef PSI_MEMBRANE_MODEL_OPERATOR_H
#define PSI_MEMBRANE_MODEL_OPERATOR_H

#include "membrane/grid/grid.h"

#include <math.h>

/* With r the least density over a node's own, c = u - u_previous and K in units of Tx,
 *
 *     f      = -(r stiffness K (u + viscosity c) + area gravity) / mass
 *     u_next = u + ((retention - loss) c + f) / inertia
 *
 * The retention and the inertia are 1 without drag, and psi_damping() gives them.  `loss` is for
 * the filters that find modes. */
typedef struct {
    double stiffness, ratio, gravity, loss, drag, implicit_drag, viscosity, absorption;
} psi_scheme_t;

/* A node's r, and its drag over the greatest. */
typedef struct {
    double inverse_density, drag;
} psi_medium_t;

#define PSI_UNIFORM_MEDIUM ((psi_medium_t){1, 1})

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

/* f: dt^2 times the acceleration without drag, from the neighbourhood of u + viscosity c. */
static inline double psi_increment(const psi_scheme_t *scheme, const psi_run_t *run, double r,
                                   psi_neighborhood_t strained)
{
    double tension = scheme->stiffness * psi_tension_force(run, 1, scheme->ratio, strained);
    return (r * tension - run->area * scheme->gravity) / run->mass;
}

/* A drag that would leave less of c than this is taken more implicitly.  At a retention below 0
 * the velocity would change its sign in every step, and at 0 no previous height would give it. */
#define PSI_LEAST_RETENTION 0.25

static inline bool psi_has_strong_drag(const psi_scheme_t *scheme)
{
    return scheme->drag - scheme->implicit_drag > 1 - PSI_LEAST_RETENTION;
}

typedef struct {
    double loss; /* k dt / rho, with the rim's */
    double retention;
} psi_damping_t;

/* An absorbing rim is the drag sqrt(T rho) for each length, and stays centred however strong, since
 * more inertia there would reflect.  `absorption` is the run's. */
static inline psi_damping_t psi_damping(const psi_scheme_t *scheme, double absorption,
                                        psi_medium_t medium)
{
    double relative = medium.inverse_density * medium.drag;
    double rim =
        absorption > 0 ? scheme->absorption * absorption * sqrt(medium.inverse_density) : 0;
    double retention = 1 - (scheme->drag - scheme->implicit_drag) * relative;
    return (psi_damping_t){scheme->drag * relative + rim,
                           (retention > PSI_LEAST_RETENTION ? retention : PSI_LEAST_RETENTION) -
                               rim / 2};
}

static inline double psi_inertia(psi_damping_t damping)
{
    return damping.retention + damping.loss;
}

static inline double psi_next_height(const psi_scheme_t *scheme, psi_damping_t damping,
                                     double increment, double height, double previous)
{
    double kept = (damping.retention - scheme->loss) * (height - previous);
    return height + (kept + increment) / psi_inertia(damping);
}

/* u_previous = u - lag v + share f, with f taken without the viscosity. */
typedef struct {
    double lag, share;
} psi_start_t;

#define PSI_WEAK_LOSS (1.0 / 32)

/* Under weak drag this is the Taylor series.  Beyond, that would scale a given velocity by
 * 1 - loss^2 / 4, so the lag is dt / retention, with which it coasts exactly v rho / k.  Either
 * way, a node that creeps at its terminal velocity goes on at it.  Only on an absorbing rim can the
 * retention come near 0. */
static inline psi_start_t psi_start(psi_damping_t damping, double step)
{
    double size = fabs(damping.retention);
    double retention =
        copysign(size > PSI_LEAST_RETENTION ? size : PSI_LEAST_RETENTION, damping.retention);
    double share =
        damping.loss <= PSI_WEAK_LOSS ? 0.5 : (1 - retention) / (retention * damping.loss);
    return (psi_start_t){step * (1 + share * damping.loss), share};
}

#endif
