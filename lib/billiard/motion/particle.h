/* A particle's state between collisions. */
#ifndef PSI_BILLIARD_MOTION_PARTICLE_H
#define PSI_BILLIARD_MOTION_PARTICLE_H

#include "billiard/table.h"

enum {
    PSI_STALLS_WHEN_STUCK = 1000
};

/* A particle at its last collision, or where it was started. */
typedef struct {
    psi_point_t position, velocity;
    double time;
    uint64_t collisions;
    psi_point_t cell; /* in a periodic table, `position` is relative to this cell's shift */
    int32_t wall;     /* where it stopped, or PS_NO_WALL */
    uint16_t stalls;  /* the latest flights in a row that were no longer than rounding */
    uint8_t fate;     /* a ps_fate_t */
} psi_particle_t;

/* Check a row of (x, y, vx, vy), and make it a particle that has not collided yet. */
ps_status_t psi_particle_start(const psi_table_t *table, const double row[4], double time,
                               psi_particle_t *particle);

/* The unwrapped (x, y, vx, vy) some time after particle->time, within its present flight.  One that
 * is not flying stays as it is. */
void psi_particle_state(const psi_table_t *table, const psi_particle_t *particle, double elapsed,
                        double row[4]);

/* Store a particle at a later time within its present flight. */
void psi_particle_move(const psi_table_t *table, psi_particle_t *particle, double time);

#endif
