/* The billiard handle. */
#ifndef PSI_BILLIARD_HANDLE_H
#define PSI_BILLIARD_HANDLE_H

#include "billiard/motion/particle.h"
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

#endif
