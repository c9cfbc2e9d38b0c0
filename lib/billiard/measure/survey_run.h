/* Taking each particle of a survey past an observer. */
#ifndef PSI_BILLIARD_MEASURE_SURVEY_RUN_H
#define PSI_BILLIARD_MEASURE_SURVEY_RUN_H

#include "billiard/measure/survey.h"

/* The stretch of a flight that a tracer is about to pass, after its own `now` and `flown`. */
typedef struct {
    psi_tracer_t *tracer;
    size_t index;
    const psi_hit_t *hit; /* the end of the flight, which may lie beyond the stretch */
    double now, flown;    /* the end of the stretch */
} psi_leg_t;

/* Any of the functions may be NULL.  They run concurrently for different particles. */
typedef struct {
    /* Watch a leg.  To break off, because the time slice is over or the particle is full, move the
     * tracer's `now` and `flown` to the last thing seen. */
    ps_status_t (*flight)(const void *context, const psi_leg_t *leg, psi_time_slice_t *slice);
    /* Watch the collision that such a leg ended with. */
    void (*collision)(const void *context, const psi_leg_t *leg);
    /* Do the work of those two for whole flights at constant speed.  An observer that has neither
     * watches collisions alone, must watch them all, and gets the irregular ones here too. */
    psi_flights_fn flights;
    /* How many more records a particle can take.  One of those flights adds at most one. */
    size_t (*room)(const void *context, size_t index);
    const void *context;
} psi_observer_t;

/* Check the limits of ps_survey_run(), and run. */
ps_status_t psi_survey_run(ps_survey_t *survey, double duration, uint64_t collisions,
                           const psi_observer_t *observer);

#endif
