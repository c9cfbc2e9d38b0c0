/* Point particles that fly from wall to wall of a shape.  See physsim-billiard(7).
 *
 * A particle is a row of (x, y, vx, vy).  It starts in the table or within rounding of a wall, and
 * is reflected at once if it is on a wall and moving outward.  Its speed is between 1e-40 and 1e40;
 * under gravity it may be smaller.  Positions in a periodic table are unwrapped, and a flight that
 * crosses 2^36 cells is treated as never colliding.
 *
 * A particle that hits a corner, to within rounding, has its velocity reversed, unless the wall
 * absorbs it.  At a corner of angle pi / n it follows the limit of the neighbouring orbits: for odd
 * n, it is reflected as by a wall perpendicular to the bisector.  A joint where the normal is
 * continuous is not a corner. */
#ifndef PHYSSIM_BILLIARD_H
#define PHYSSIM_BILLIARD_H

#include <physsim/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ps_billiard ps_billiard_t;

/* Special wall numbers. */
typedef enum ps_wall {
    PS_NO_WALL = -1,
    PS_ALL_WALLS = -2
} ps_wall_t;

typedef enum ps_wall_law {
    PS_WALL_MIRROR = 0,    /* v' = v - 2 (v.n) n */
    PS_WALL_ABSORBING = 1, /* the particle stops, and keeps its incoming velocity */
    PS_WALL_DIFFUSE = 2    /* the same speed, in a random direction drawn by the cosine law */
} ps_wall_law_t;

/* Which field of a light ray is perpendicular to the plane of the table. */
typedef enum ps_polarization {
    PS_POLARIZATION_TM = 0, /* the electric field */
    PS_POLARIZATION_TE = 1  /* the magnetic field; this case has a Brewster angle */
} ps_polarization_t;

/* A particle that is not flying stays where it stopped, while the others continue. */
typedef enum ps_fate {
    PS_FLYING = 0,
    PS_ABSORBED = 1,
    PS_STUCK = 2,  /* endless collisions: 1000 flights in a row had negligible length */
    PS_LOST = 3,   /* its next collision could not be computed */
    PS_ESCAPED = 4 /* it left the table through a wall, and keeps its exit velocity */
} ps_fate_t;

/* Bits that describe a row of an orbit. */
typedef enum ps_collision_flag {
    PS_COLLISION_CORNER = 1,
    PS_COLLISION_ABSORBED = 2,
    PS_COLLISION_STUCK = 4,
    PS_COLLISION_LOST = 8, /* not a collision: the row repeats the last known state */
    PS_COLLISION_ESCAPED = 16,
    PS_COLLISION_TRANSMITTED = 32 /* it went through the wall, whether or not it escaped */
} ps_collision_flag_t;

/* Indices into a reflection callback's `impact` array.  Later releases may append more. */
typedef enum ps_impact {
    PS_IMPACT_TIME = 0,
    PS_IMPACT_X = 1,
    PS_IMPACT_Y = 2,
    PS_IMPACT_NORMAL_X = 3, /* the unit normal, which points into the table */
    PS_IMPACT_NORMAL_Y = 4,
    PS_IMPACT_RANDOM_0 = 5, /* independent draws, uniform on (0, 1) */
    PS_IMPACT_RANDOM_1 = 6,
    PS_IMPACT_RANDOM_2 = 7,
    PS_IMPACT_RANDOM_3 = 8
} ps_impact_t;

/* Totals over the current ensemble. */
typedef enum ps_billiard_counter {
    PS_BILLIARD_COLLISIONS = 0,
    PS_BILLIARD_FLYING = 1,
    PS_BILLIARD_ABSORBED = 2,
    PS_BILLIARD_STUCK = 3,
    PS_BILLIARD_LOST = 4,
    PS_BILLIARD_ESCAPED = 5
} ps_billiard_counter_t;

/* Change the incoming velocity[0] and velocity[1] to the outgoing one, which must not point into
 * the wall.  `particle` includes the first_index of ps_billiard_set_seed, and `impact` holds
 * `count` values.  Return 0 to continue, a positive value to absorb the particle, or a negative one
 * to fail. */
typedef int (*ps_reflection_fn)(uint64_t particle, int64_t wall, size_t count, const double *impact,
                                double *velocity, void *user);

/* No particles, time 0, straight flight, mirror walls and one thread.  The shape must be closed. */
PS_API ps_status_t ps_billiard_create(ps_billiard_t **billiard, const ps_shape_t *shape);
PS_API ps_status_t ps_billiard_destroy(ps_billiard_t *billiard);

/* dv/dt = omega (-vy, vx), or dv/dt = (gravity_x, gravity_y).  Each is at most 1e40 in magnitude.
 * They cannot be combined: set one to zero before setting the other. */
PS_API ps_status_t ps_billiard_set_magnetic_field(ps_billiard_t *billiard, double omega);
PS_API ps_status_t ps_billiard_set_gravity(ps_billiard_t *billiard, double gravity_x,
                                           double gravity_y);

/* What a wall does to a particle.  `wall` may be PS_ALL_WALLS.  Each call replaces that wall's
 * law. */
PS_API ps_status_t ps_billiard_set_wall_law(ps_billiard_t *billiard, int64_t wall,
                                            ps_wall_law_t law);
PS_API ps_status_t ps_billiard_set_reflection(ps_billiard_t *billiard, int64_t wall,
                                              ps_reflection_fn reflection, void *user);

/* v' = v - (1 + restitution) (v.n) n, for a coefficient from 0 to 1. */
PS_API ps_status_t ps_billiard_set_restitution(ps_billiard_t *billiard, int64_t wall,
                                               double restitution);

/* These two laws can send a particle through the wall.  It continues on the other side of a barrier
 * or an interface, and escapes through any other wall.
 *
 * A dielectric reflects with Fresnel's probability, and otherwise refracts by Snell's law, which
 * changes the speed too.  `index`, from 1e-6 to 1e6, is the ratio of the refractive index inside to
 * that outside.  "Inside" is the region within an interface, the left side of a barrier, or for any
 * other wall the table.  Setting one face of an interface or a barrier sets both. */
PS_API ps_status_t ps_billiard_set_dielectric(ps_billiard_t *billiard, int64_t wall, double index,
                                              ps_polarization_t polarization);

/* As ps_billiard_set_reflection(), but a velocity that points into the wall goes through it. */
PS_API ps_status_t ps_billiard_set_ray_splitting(ps_billiard_t *billiard, int64_t wall,
                                                 ps_reflection_fn splitting, void *user);

/* Absorb particles that hit `wall` (or PS_ALL_WALLS) within width / 2 of (x, y).  A hole that
 * touches no such wall is an error.  At most 4096 holes. */
PS_API ps_status_t ps_billiard_add_hole(ps_billiard_t *billiard, int64_t wall, double x, double y,
                                        double width);
PS_API ps_status_t ps_billiard_clear_holes(ps_billiard_t *billiard);

/* The random draws of particle i depend on (seed, first_index + i) alone, so an ensemble can be
 * split among handles or machines.  Both start as 0. */
PS_API ps_status_t ps_billiard_set_seed(ps_billiard_t *billiard, uint64_t seed,
                                        uint64_t first_index);
PS_API ps_status_t ps_billiard_get_seed(const ps_billiard_t *billiard, uint64_t *seed,
                                        uint64_t *first_index);

/* Replace the ensemble, at the current time, by at most 2^31 particles.  ps_billiard_scatter draws
 * them uniformly in position (in one cell of a periodic table) and direction.  A call that is
 * stopped by the progress callback keeps the old ensemble. */
PS_API ps_status_t ps_billiard_set_particles(ps_billiard_t *billiard, size_t count,
                                             const double *particles);
PS_API ps_status_t ps_billiard_scatter(ps_billiard_t *billiard, size_t count, double speed);

PS_API size_t ps_billiard_particle_count(const ps_billiard_t *billiard);

/* All particles at the current time.  `capacity` counts rows. */
PS_API ps_status_t ps_billiard_get_particles(ps_billiard_t *billiard, size_t capacity,
                                             double *particles);

/* Particles `first` to first + count - 1, leaving the clock and the others alone.  A particle that
 * is set becomes PS_FLYING, and keeps its collision count. */
PS_API ps_status_t ps_billiard_set_range(ps_billiard_t *billiard, size_t first, size_t count,
                                         const double *particles);
PS_API ps_status_t ps_billiard_get_range(ps_billiard_t *billiard, size_t first, size_t count,
                                         double *particles);
PS_API ps_status_t ps_billiard_get_collisions(ps_billiard_t *billiard, size_t first, size_t count,
                                              uint64_t *collisions);

/* Each particle's ps_fate_t, when it stopped (INFINITY if it has not), and at which wall (or
 * PS_NO_WALL).  `times` and `walls` may be NULL. */
PS_API ps_status_t ps_billiard_get_fates(ps_billiard_t *billiard, size_t first, size_t count,
                                         uint8_t *fates, double *times, int64_t *walls);
PS_API ps_status_t ps_billiard_get_counter(ps_billiard_t *billiard, ps_billiard_counter_t counter,
                                           uint64_t *value);

/* Advance all particles to `time`, which must not be in the past, including any collision at
 * exactly that time.  PS_ELIMIT if the fastest could travel 2^44 mean free paths between time 0 and
 * then.
 *
 * A call that is stopped, or whose callback fails, leaves the clock at an intermediate time.
 * Particles that have not yet reached that time are advanced by the next call that needs them, so
 * any call on a non-const handle may run callbacks and report progress. */
PS_API ps_status_t ps_billiard_advance(ps_billiard_t *billiard, double time);
PS_API double ps_billiard_time(const ps_billiard_t *billiard);

/* Set the clock, leaving every particle where it is now. */
PS_API ps_status_t ps_billiard_set_time(ps_billiard_t *billiard, double time);

/* One orbit from `start` at time 0, independent of the ensemble and its clock, with the random
 * draws of particle 0.  Row 0 is the start, and each later row a collision: (t, x, y, vx, vy) with
 * the outgoing velocity, the wall, and ps_collision_flag_t bits.  `walls` and `flags` may be NULL.
 *
 * Returns PS_OK once the orbit has no more collisions up to `duration`, which may be INFINITY, and
 * PS_FULL once `capacity` rows (1 to 2^40) are written.  *count is set even on failure.  With a
 * NULL `start` the previous orbit is continued; `duration` still counts from its start. */
PS_API ps_status_t ps_billiard_trace(ps_billiard_t *billiard, const double *start, double duration,
                                     size_t capacity, double *rows, int64_t *walls, uint8_t *flags,
                                     size_t *count);

/* The same with the inward unit normal of each row, which is NaN where it has no wall.  `normals`
 * may be NULL. */
PS_API ps_status_t ps_billiard_trace_detailed(ps_billiard_t *billiard, const double *start,
                                              double duration, size_t capacity, double *rows,
                                              int64_t *walls, uint8_t *flags, double *normals,
                                              size_t *count);

/* The same orbit as `capacity` rows of (x, y, vx, vy) at times 0, interval, 2 interval and so on.
 * *count is less than `capacity` only after a stop or failure.  With a NULL `start` it continues
 * with the next frame, at the same interval. */
PS_API ps_status_t ps_billiard_trace_frames(ps_billiard_t *billiard, const double *start,
                                            double interval, size_t capacity, double *frames,
                                            size_t *count);

/* The fate so far of the last traced orbit, and when it stopped (INFINITY if it has not). */
PS_API ps_status_t ps_billiard_get_orbit_fate(const ps_billiard_t *billiard, ps_fate_t *fate,
                                              double *time);

/* The next collision of a particle, with nothing changed and no wall law applied: the time until
 * then, the point, the inward unit normal, the wall and whether it is a corner.  If there is none,
 * *time is INFINITY, *wall is PS_NO_WALL, and the point and normal are NaN. */
PS_API ps_status_t ps_billiard_next_collision(ps_billiard_t *billiard, const double particle[4],
                                              double *time, double point[2], double normal[2],
                                              int64_t *wall, int *corner);

/* 0 means all usable cores.  With more than one, callbacks may run concurrently. */
PS_API ps_status_t ps_billiard_set_threads(ps_billiard_t *billiard, size_t threads);
PS_API size_t ps_billiard_threads(const ps_billiard_t *billiard);

/* `progress` may be NULL. */
PS_API ps_status_t ps_billiard_set_progress(ps_billiard_t *billiard, ps_progress_fn progress,
                                            void *user);

/* The clock, the seed and the particles.  With capacity 0 and NULL, only *size is set.  A handle
 * that restores them needs the same table, field, gravity, wall laws and holes. */
PS_API ps_status_t ps_billiard_save(const ps_billiard_t *billiard, size_t capacity, void *buffer,
                                    size_t *size);
PS_API ps_status_t ps_billiard_restore(ps_billiard_t *billiard, size_t size, const void *buffer);

#ifdef __cplusplus
}
#endif

#endif
