/* One particle of a survey, with the sums along its orbit.  The sums change only at collisions, and
 * the share of the present flight is added when they are read, so cutting a run changes no bit. */
#ifndef PSI_BILLIARD_MEASURE_TRACER_H
#define PSI_BILLIARD_MEASURE_TRACER_H

#include "billiard/measure/tangent_map.h"

#include <physsim/billiard_measure.h>

typedef struct {
    psi_particle_t particle;
    double now;   /* how far it has been followed, on the billiard's clock */
    double flown; /* the same moment since particle.time, which has more digits */
    double head;  /* the part of the present flight that came before the survey */
    psi_point_t origin;
    double distance;
    uint64_t earlier_collisions, corners;
    psi_phase_t tangent;
    double speed; /* the unit of tangent.velocity; the shape's size is that of its position */
    uint64_t rescalings; /* of the tangent, to keep it in range */
    bool settled;        /* no collision is due at `now` */
    bool free;           /* it will never collide again */
} psi_tracer_t;

/* Begin at a time within the particle's present flight. */
psi_tracer_t psi_tracer_begin(const psi_table_t *table, const psi_particle_t *particle,
                              double time);

/* Complete the flight and its collision.  On failure the tracer is unchanged. */
ps_status_t psi_tracer_collide(const psi_table_t *table, psi_tracer_t *tracer, size_t index,
                               const psi_hit_t *hit, bool tangents);

/* Its particle has just collided. */
static inline void psi_tracer_begin_flight(psi_tracer_t *tracer)
{
    tracer->now = psi_max(tracer->now, tracer->particle.time);
    tracer->flown = tracer->head = 0;
    tracer->settled = false;
}

static inline uint64_t psi_tracer_collisions(const psi_tracer_t *tracer)
{
    return tracer->particle.collisions - tracer->earlier_collisions;
}

/* `epoch` is the time at which it began. */
double psi_tracer_quantity(const psi_table_t *table, const psi_tracer_t *tracer, double epoch,
                           ps_quantity_t quantity);

#endif
