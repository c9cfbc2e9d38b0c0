/* The survey handle. */
#ifndef PSI_BILLIARD_MEASURE_SURVEY_H
#define PSI_BILLIARD_MEASURE_SURVEY_H

#include "billiard/measure/birkhoff.h"
#include "billiard/measure/rulers.h"
#include "billiard/measure/tracer.h"
#include "core/call.h"
#include "core/pool.h"
#include "core/progress.h"
#include "core/time_slice.h"

struct ps_survey {
    psi_guard_t guard;
    psi_table_t table;
    psi_tracer_t *tracers;
    size_t count;
    double epoch;   /* the billiard's clock when the survey was created */
    double fastest; /* no particle was started faster */
    bool tangents;
    psi_rulers_t rulers; /* made when they are first needed */
    psi_pool_t *pool;
    psi_progress_t progress;
};

static inline ps_status_t psi_survey_prepare_birkhoff(ps_survey_t *survey)
{
    return survey->rulers.gauges ? PS_OK : psi_rulers_create(&survey->rulers, survey->table.shape);
}

/* Of each flight's collision, by lane. */
static inline void psi_survey_birkhoff(const ps_survey_t *survey, const psi_flights_t *flights,
                                       psi_birkhoff_t *places)
{
    double lengths[PSI_MOST_LANES];
    psi_measure_lengths(&survey->rulers, flights, lengths);
    for (uint32_t lanes = flights->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        places[lane] = psi_birkhoff_at(lengths[lane], survey->table.summary.perimeter,
                                       psi_point_in_lane(&flights->normal, lane),
                                       psi_point_in_lane(&flights->outgoing, lane));
    }
}

#endif
