/* A kind of flight, as a table of operations.  Runs, measurements and tangent maps know of forces
 * only through it. */
#ifndef PSI_BILLIARD_MOTION_FLIGHT_H
#define PSI_BILLIARD_MOTION_FLIGHT_H

#include "shape/query/summary.h"
#include "shape/raycast/landing.h"

typedef struct psi_flight psi_flight_t;

typedef struct {
    const psi_flight_t *flight;
    double omega; /* of the magnetic field */
    psi_point_t gravity;
    double period; /* after which a free flight repeats, or INFINITY */
} psi_force_t;

/* A position and a velocity, or the offset between two such pairs at the same time. */
typedef struct {
    psi_point_t position, velocity;
} psi_phase_t;

typedef struct {
    const ps_shape_t *shape;
    psi_phase_t start;
    double escape_distance; /* a flight that gets this far need not be followed further */
    double horizon;         /* nor need one that lasts this long */
} psi_cast_t;

typedef struct {
    psi_landing_t landing;
    double duration;      /* INFINITY if no wall was met */
    psi_point_t incoming; /* the velocity there */
    bool escaped;         /* it went beyond the escape distance or the horizon */
} psi_arrival_t;

/* A flight's distance to the left of a line has the sign of c + b u + a u^2, in the parameter u of
 * rational_curve.h, where c is that distance and b the velocity across the line at the start. */
typedef struct {
    double a;
    double top_acceleration; /* across the line */
} psi_approach_t;

struct psi_flight {
    bool changes_speed; /* so that a particle may start at rest */

    psi_phase_t (*move)(const psi_force_t *force, psi_phase_t start, double elapsed);
    psi_phase_t (*move_offset)(const psi_force_t *force, psi_phase_t offset, double elapsed);
    psi_point_t (*acceleration)(const psi_force_t *force, psi_point_t velocity);

    /* The path length between two times after a start with this velocity. */
    double (*length)(const psi_force_t *force, psi_point_t velocity, double from, double to);

    /* Find the first wall.  The arrival starts with an infinite duration. */
    ps_status_t (*cast)(const psi_force_t *force, const psi_cast_t *cast, psi_arrival_t *arrival);

    /* For a line along the unit vector `direction`, which is `distance` to the right of the start.
     */
    psi_approach_t (*approach)(const psi_force_t *force, psi_point_t velocity,
                               psi_point_t direction, double distance);

    /* The time at the parameter u; within the first period, if there is one. */
    double (*time_at)(const psi_force_t *force, double u);
};

#endif
