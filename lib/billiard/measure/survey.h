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

#endif
