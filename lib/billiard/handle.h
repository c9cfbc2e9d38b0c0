/* The billiard handle. */
#ifndef PSI_BILLIARD_HANDLE_H
#define PSI_BILLIARD_HANDLE_H

#include "billiard/motion/next_hit.h"
#include "core/call.h"
#include "core/pool.h"
#include "core/progress.h"

#define PSI_MAX_PARTICLES (UINT64_C(1) << 31)

/* The orbit that ps_billiard_trace() or ps_billiard_trace_frames() can go on with. */
typedef struct {
    psi_particle_t particle;
    bool started;
    double interval; /* between frames, or 0 when collisions are listed */
    uint64_t frames; /* given out so far */
} psi_orbit_t;

struct ps_billiard {
    psi_guard_t guard;
    psi_table_t table;
    psi_particle_t *particles;
    size_t count;
    double time;
    double fastest; /* no particle was started faster */
    bool lagging;   /* some particles may have collisions due before `time` */
    psi_orbit_t orbit;
    psi_pool_t *pool;
    psi_progress_t progress;
};

/* Call this before reading or changing particles.  Afterwards each one's present flight includes
 * billiard->time, unless it has stopped. */
ps_status_t psi_billiard_catch_up(ps_billiard_t *billiard);

/* PS_ELIMIT if at this time the clock is too coarse to count flights at this speed. */
ps_status_t psi_check_clock(const psi_table_t *table, double speed, double time);

/* Write particle `index` as (x, y, vx, vy).  It is called on any of the handle's threads, and takes
 * its random numbers from psi_start_draw(). */
typedef ps_status_t (*psi_start_fn)(const psi_table_t *table, const void *context, size_t index,
                                    double row[4]);

/* Replace the ensemble, checking the count and each start.  Nothing changes unless it is PS_OK. */
ps_status_t psi_billiard_populate(ps_billiard_t *billiard, size_t count, psi_start_fn start,
                                  const void *context);

#endif
