/* Measurements on a billiard: initial conditions, Birkhoff coordinates and surveys.  See
 * physsim-billiard(7).
 *
 * With n the inward normal, the tangent T = (n_y, -n_x) has the table on its left.  The Birkhoff
 * coordinates of a particle on a wall are the arc length s along T, from the shape's origin (see
 * shape.h), and p = v.T / |v|. */
#ifndef PHYSSIM_BILLIARD_MEASURE_H
#define PHYSSIM_BILLIARD_MEASURE_H

#include <physsim/billiard.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replace the ensemble, as ps_billiard_scatter() does, by particles that leave the boundary,
 * uniformly distributed in p and in s from arc_start to arc_start + arc_length.  arc_length is at
 * most the perimeter, and s is taken modulo the perimeter. */
PS_API ps_status_t ps_billiard_scatter_on_boundary(ps_billiard_t *billiard, size_t count,
                                                   double speed, double arc_start,
                                                   double arc_length);

/* The same for a beam about the particle `axis`: uniform in a segment of this width across its
 * velocity, and in a fan of directions that is `spread` radians wide, at most 2 pi. */
PS_API ps_status_t ps_billiard_scatter_beam(ps_billiard_t *billiard, size_t count,
                                            const double axis[4], double width, double spread);

/* These convert `count` rows, at most 2^40, and leave the ensemble alone.  `done` may be NULL; it
 * gets the number of leading rows that are finished, so that a stopped call can be resumed from
 * there.
 *
 * A particle must be within rounding of a wall.  s is taken modulo the perimeter. */
PS_API ps_status_t ps_billiard_to_birkhoff(ps_billiard_t *billiard, size_t count,
                                           const double *particles, double *coordinates,
                                           size_t *done);
PS_API ps_status_t ps_billiard_from_birkhoff(ps_billiard_t *billiard, size_t count,
                                             const double *coordinates, double speed,
                                             double *particles, size_t *done);

/* For each particle that leaves a wall, the derivative of the next collision's (s', p') at fixed
 * energy: (ds'/ds, ds'/dp, dp'/ds, dp'/dp).  It is NaN if there is no such collision, if that is at
 * a corner, or if its wall is neither a mirror nor absorbing. */
PS_API ps_status_t ps_billiard_tangent_maps(ps_billiard_t *billiard, size_t count,
                                            const double *particles, double *matrices,
                                            size_t *done);

/* The arc lengths at which a wall begins or has a corner, ascending.  With capacity 0 and NULL,
 * only *count is set. */
PS_API ps_status_t ps_billiard_get_joints(const ps_billiard_t *billiard, size_t capacity,
                                          double *lengths, size_t *count);

/* Refine the particle `guess`, which nearly repeats after `period` collisions (1 to 2^16), into a
 * periodic orbit of the same energy between mirrors.  `particles` gets `period` rows, one just
 * after each collision.  *length and *duration get the orbit's path length and period in time.  The
 * monodromy matrix is the product of the collisions' tangent maps, and the orbit is stable if its
 * trace is between -2 and 2.  PS_ECONVERGE if Newton's method finds no orbit near the guess. */
PS_API ps_status_t ps_billiard_find_periodic_orbit(ps_billiard_t *billiard, const double guess[4],
                                                   size_t period, double *particles, double *length,
                                                   double *duration, double monodromy[4]);

/* A survey advances a copy of an ensemble, with a separate clock for each particle, and accumulates
 * statistics in constant memory.  Its times and collisions count from its creation. */
typedef struct ps_survey ps_survey_t;

typedef enum ps_survey_option {
    PS_SURVEY_TANGENTS = 1 /* follow the tangent map too; all walls must be mirrors or absorb */
} ps_survey_option_t;

/* What a survey accumulates for each particle. */
typedef enum ps_quantity {
    PS_QUANTITY_TIME = 0,       /* the time for which it has been followed */
    PS_QUANTITY_COLLISIONS = 1, /* how many, an absorption included */
    PS_QUANTITY_CORNERS = 2,    /* how many of those were at a corner */
    PS_QUANTITY_DISTANCE = 3,   /* the length of its path */
    PS_QUANTITY_SQUARE_DISPLACEMENT = 4,
    PS_QUANTITY_STRETCH = 5, /* the logarithm of the growth of a tangent vector */
    PS_QUANTITY_FATE = 6,    /* its ps_fate_t */
    PS_QUANTITY_FREE = 7     /* 1 if it is known never to collide again, otherwise 0 */
} ps_quantity_t;

/* Copy the billiard's table, settings and particles.  `options` holds ps_survey_option_t bits.
 * The survey has one thread and no progress callback, and may outlive the billiard. */
PS_API ps_status_t ps_survey_create(ps_survey_t **survey, ps_billiard_t *billiard,
                                    uint32_t options);
PS_API ps_status_t ps_survey_destroy(ps_survey_t *survey);

/* Follow each particle until its time is `duration` or it has made `collisions` collisions in all.
 * Either may be unlimited, as INFINITY or UINT64_MAX, but not both.  With no time limit, a particle
 * that will never collide again is left where it is.  This and the calls below continue from the
 * survey's current state, so after a stop or a failed callback the same call resumes. */
PS_API ps_status_t ps_survey_run(ps_survey_t *survey, double duration, uint64_t collisions);

/* Run, and add each collision to a histogram over 0 <= s < perimeter and -1 <= p <= 1.  `counts`
 * has `groups` layers of `rows` (p) by `columns` (s) cells, at most 2^32 in all.  Particle i adds
 * to layer i % groups, so that the layers are independent samples. */
PS_API ps_status_t ps_survey_count_collisions(ps_survey_t *survey, double duration,
                                              uint64_t collisions, size_t groups, size_t rows,
                                              size_t columns, uint64_t *counts);

/* Run, and add the positions at times interval, 2 interval and so on to a histogram over `bounds`,
 * (xmin, ymin, xmax, ymax), whose rows run along y.  A position in a periodic table is first folded
 * into the cell.  At most 2^44 intervals fit in the duration. */
PS_API ps_status_t ps_survey_count_positions(ps_survey_t *survey, double duration, double interval,
                                             const double bounds[4], size_t groups, size_t rows,
                                             size_t columns, uint64_t *counts);

/* Run, and list each collision as a row of (t, s, p).  `count` is the number of particles, and each
 * has `depth` rows of `records`, at most 2^40 in all.  Particle i appends at row filled[i], which
 * the caller initialises to 0, and pauses when that reaches `depth`.  Returns PS_FULL if any
 * particle has filled its rows. */
PS_API ps_status_t ps_survey_list_collisions(ps_survey_t *survey, double duration,
                                             uint64_t collisions, size_t count, size_t depth,
                                             double *records, size_t *filled);

/* The same with rows of (t, s, p, nx, ny), which end with the inward unit normal. */
PS_API ps_status_t ps_survey_list_collisions_detailed(ps_survey_t *survey, double duration,
                                                      uint64_t collisions, size_t count,
                                                      size_t depth, double *records,
                                                      size_t *filled);

/* The same for a Poincare section through the line (x, y, direction_x, direction_y).  A row is the
 * time of a crossing, the distance along the line from (x, y), and the velocity's components along
 * the line and along its left normal.  Touching the line is not crossing it.  `duration` must be
 * finite. */
PS_API ps_status_t ps_survey_list_crossings(ps_survey_t *survey, double duration,
                                            const double line[4], size_t count, size_t depth,
                                            double *records, size_t *filled);

/* One quantity of particles `first` to first + count - 1. */
PS_API ps_status_t ps_survey_get_quantity(const ps_survey_t *survey, ps_quantity_t quantity,
                                          size_t first, size_t count, double *values);
PS_API size_t ps_survey_particle_count(const ps_survey_t *survey);

/* As for a billiard. */
PS_API ps_status_t ps_survey_set_threads(ps_survey_t *survey, size_t threads);
PS_API size_t ps_survey_threads(const ps_survey_t *survey);
PS_API ps_status_t ps_survey_set_progress(ps_survey_t *survey, ps_progress_fn progress, void *user);

#ifdef __cplusplus
}
#endif

#endif
