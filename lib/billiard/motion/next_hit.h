/* One particle, from collision to collision.  Whatever is built on these functions gets the same
 * bits as ps_billiard_advance() and ps_billiard_trace():
 *
 *     psi_memo_t memo = {0};
 *     while (particle.fate == PS_FLYING) {
 *         PSI_TRY(psi_find_hit(table, &particle, until, &memo, &hit));
 *         if (!psi_hit_is_due(&particle, &hit, until))
 *             break;
 *         PSI_TRY(psi_collide(table, &particle, index, &hit));
 *     }
 */
#ifndef PSI_BILLIARD_MOTION_NEXT_HIT_H
#define PSI_BILLIARD_MOTION_NEXT_HIT_H

#include "billiard/table.h"
#include "shape/raycast/cast.h"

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

typedef struct {
    double duration;            /* of the flight; INFINITY if it meets no wall */
    psi_site_t site;            /* for psi_boundary_length() and psi_boundary_curvature() */
    const psi_corner_t *corner; /* or NULL */
    psi_point_t cell;           /* to which site.point is relative */
    psi_point_t incoming;       /* velocity */
    psi_point_t mirrored;       /* what a mirror makes of it, or the corner rule */
    bool regular;               /* the kernels found it */
    bool lost;                  /* the particle is outside; then the duration is 0 */
} psi_hit_t;

/* Check a row of (x, y, vx, vy), and make it a particle that has not collided yet. */
ps_status_t psi_particle_start(const psi_table_t *table, const double row[4], double time,
                               psi_particle_t *particle);

/* The unwrapped (x, y, vx, vy) some time after particle->time, within its present flight.  One that
 * is not flying stays as it is. */
void psi_particle_state(const psi_table_t *table, const psi_particle_t *particle, double elapsed,
                        double row[4]);

/* Store a particle at a later time within its present flight. */
void psi_particle_move(const psi_table_t *table, psi_particle_t *particle, double time);

/* The end of the present flight.  In a periodic table, one that ends after the time `until` may be
 * reported as endless. */
ps_status_t psi_find_hit(const psi_table_t *table, const psi_particle_t *particle, double until,
                         psi_memo_t *memo, psi_hit_t *hit);

static inline bool psi_hit_is_due(const psi_particle_t *particle, const psi_hit_t *hit,
                                  double until)
{
    return hit->duration < INFINITY && particle->time + hit->duration <= until;
}

/* Move particle `index` of the ensemble to the hit, and apply the wall's law or record its fate.
 * On failure it is unchanged. */
ps_status_t psi_collide(const psi_table_t *table, psi_particle_t *particle, size_t index,
                        const psi_hit_t *hit);

/* The three steps above.  *moved tells whether a collision was due. */
ps_status_t psi_particle_step(const psi_table_t *table, psi_particle_t *particle, size_t index,
                              double until, psi_memo_t *memo, bool *moved);

#endif
