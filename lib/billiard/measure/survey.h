/* The survey handle, and the tour that takes its particles past an observer. */
#ifndef PSI_BILLIARD_MEASURE_SURVEY_H
#define PSI_BILLIARD_MEASURE_SURVEY_H

#include "billiard/measure/tracer.h"
#include "core/call.h"
#include "core/pool.h"
#include "core/progress.h"
#include "core/time_slice.h"

struct ps_survey {
    psi_guard_t guard;
    psi_table_t table;
    psi_walker_t *walkers;
    size_t count;
    double epoch;   /* the billiard's clock when the survey was created */
    double fastest; /* no particle was started faster */
    bool tangents;
    psi_pool_t *pool;
    psi_progress_t progress;
};

/* The stretch of a flight that a walker is about to pass, after its own `now` and `flown`. */
typedef struct {
    psi_walker_t *walker;
    size_t index;
    const psi_hit_t *hit; /* the end of the flight, which may lie beyond the stretch */
    double now, flown;    /* the end of the stretch */
} psi_leg_t;

/* Any of the functions may be NULL.  They run concurrently for different particles. */
typedef struct {
    /* Watch a leg.  To break off, because the shift is over or the particle is full, move the
     * walker's `now` and `flown` to the last thing seen. */
    ps_status_t (*flight)(const void *context, const psi_leg_t *leg, psi_shift_t *shift);
    /* Watch the collision that the leg ended with. */
    void (*collision)(const void *context, const psi_leg_t *leg);
    bool (*is_full)(const void *context, size_t index);
    const void *context;
} psi_observer_t;

/* Check the limits of ps_survey_run(), and run. */
ps_status_t psi_survey_tour(ps_survey_t *survey, double duration, uint64_t collisions,
                            const psi_observer_t *observer);

#endif
