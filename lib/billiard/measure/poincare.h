/* Where a flight crosses a line.  A point within rounding of the line is on it, so a collision
 * there counts once if the particle goes on to the other side, and a touch does not count. */
#ifndef PSI_BILLIARD_MEASURE_POINCARE_H
#define PSI_BILLIARD_MEASURE_POINCARE_H

#include "billiard/measure/flights.h"
#include "billiard/motion/hit.h"

typedef struct {
    psi_point_t origin, direction; /* a unit vector */
} psi_line_t;

/* Times since the start of a flight. */
typedef struct {
    double times[2]; /* INFINITY where there is none; any that are not positive do not count */
    double period;   /* after which they come again, or INFINITY */
    double end;      /* later ones are beyond the flight, or belong to its collision */
} psi_crossings_t;

psi_crossings_t psi_find_crossings(const psi_table_t *table, const psi_line_t *line,
                                   const psi_particle_t *particle, const psi_hit_t *hit);

/* The first after a time that is not negative, or INFINITY.  It is no later than that time only
 * if the period is below its rounding. */
double psi_next_crossing(const psi_crossings_t *crossings, double after);

/* Whether a particle that has just collided passed through the line in doing so. */
bool psi_collision_crosses(const psi_table_t *table, const psi_line_t *line,
                           const psi_particle_t *particle, const psi_hit_t *hit);

/* The lanes of straight flights in a bounded table that cross, with the time of that since the
 * start. Those that end near the line are left to the functions above, and given in *unclear. */
uint32_t psi_cross_straight_flights(const psi_table_t *table, const psi_line_t *line,
                                    const psi_flights_t *flights, double *times, uint32_t *unclear);

#endif
