/* A membrane of any bounded shape:
 *
 *     rho u_tt = Tx w_xx + Ty w_yy - rho g - k u_t + loads,    w = u + tau u_t
 *
 * The height u points up.  Any consistent units will do; the comments give the SI ones.
 * physsim-membrane(7) describes the method and its limits.
 *
 * A "grid array" has one value for each node, row by row: item j * columns + i belongs to the point
 * (xmin + i spacing, ymin + j spacing) of the shape's bounds.  Nodes strictly inside the shape are
 * "free".  The others are ignored on input and are 0 on output.  With a free or absorbing wall the
 * grid has one more node on every side of the bounds, and nodes up to a cell beyond that wall are
 * free too.
 *
 * Calls marked "real-time" never allocate or lock while the membrane has one thread. */
#ifndef PHYSSIM_MEMBRANE_H
#define PHYSSIM_MEMBRANE_H

#include <physsim/core.h>
#include <physsim/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ps_membrane ps_membrane_t;

/* The type in which the field is stored and stepped. */
typedef enum ps_precision {
    PS_FLOAT64 = 0,
    PS_FLOAT32 = 1
} ps_precision_t;

/* The boundary condition along a wall. */
typedef enum ps_rim {
    PS_RIM_FIXED = 0,    /* Dirichlet, u = 0: waves are reflected inverted */
    PS_RIM_FREE = 1,     /* Neumann, zero slope: waves are reflected upright */
    PS_RIM_ABSORBING = 2 /* matched impedance: no reflection at normal incidence */
} ps_rim_t;

/* The difference formula for the velocity in the drag term. */
typedef enum ps_damping {
    PS_DAMPING_CENTERED = 0, /* second order, and drag never lowers the stability limit */
    PS_DAMPING_BACKWARD = 1  /* first order, as in the textbook scheme */
} ps_damping_t;

typedef enum ps_field {
    PS_FIELD_HEIGHT = 0,          /* m */
    PS_FIELD_VELOCITY = 1,        /* m/s, at the same time as the height */
    PS_FIELD_PREVIOUS_HEIGHT = 2, /* m, one step ago: another way to give the velocity */
    PS_FIELD_DENSITY = 3,         /* kg/m^2 */
    PS_FIELD_DRAG = 4             /* kg/(m^2 s) */
} ps_field_t;

/* The kinds of attachment. */
typedef enum ps_attachment {
    PS_ATTACHMENT_ROD_BELOW = 0,   /* pushes up: u >= its height */
    PS_ATTACHMENT_ROD_ABOVE = 1,   /* pushes down: u <= its height */
    PS_ATTACHMENT_ROD_HOLDING = 2, /* u = its height */
    PS_ATTACHMENT_FLOOR = 3,
    PS_ATTACHMENT_CEILING = 4,
    PS_ATTACHMENT_FORCE = 5,
    PS_ATTACHMENT_PRESSURE = 6,
    PS_ATTACHMENT_PROBE = 7,
    PS_ATTACHMENT_MALLET = 8
} ps_attachment_t;

/* What can be read from an attachment.  One that does not apply to its kind is 0. */
typedef enum ps_property {
    PS_PROPERTY_KIND = 0, /* a ps_attachment_t */
    PS_PROPERTY_X = 1,
    PS_PROPERTY_Y = 2,
    PS_PROPERTY_RADIUS = 3,
    PS_PROPERTY_VALUE = 4,        /* the signal's value, or the height of a mallet or a probe */
    PS_PROPERTY_FORCE = 5,        /* of a contact or a mallet in the last step, N upward */
    PS_PROPERTY_IMPULSE = 6,      /* the sum of that force times the step, N s */
    PS_PROPERTY_HAS_CALLBACK = 7, /* 1 if its signal is a callback */
    PS_PROPERTY_VELOCITY = 8,     /* of a mallet, m/s upward */
    PS_PROPERTY_ENERGY = 9,       /* of a mallet: kinetic, gravitational and stored, J */
    PS_PROPERTY_MASS = 10,
    PS_PROPERTY_STIFFNESS = 11,
    PS_PROPERTY_EXPONENT = 12
} ps_property_t;

typedef enum ps_membrane_counter {
    PS_MEMBRANE_STEPS = 0,     /* since the clock was last set */
    PS_MEMBRANE_FREE_NODES = 1 /* the number of unknowns */
} ps_membrane_counter_t;

/* A function of position, called at each free node during the call that takes it, and not kept.
 * A value that is not finite fails that call with PS_ECALLBACK. */
typedef double (*ps_profile_fn)(double x, double y, void *user);

/* A function of time.  It is called on the caller's thread, possibly some steps ahead of the
 * membrane's time.  A value that is not finite ends the run with PS_ECALLBACK, just before the step
 * that needs it. */
typedef double (*ps_signal_fn)(double time, void *user);

/* ---- Life cycle ---- */

/* A flat membrane at rest at time 0, with a fixed rim, tension and density 1, no loss or gravity,
 * centred damping, the automatic step and one thread.  The shape is copied.  The grid may have up
 * to 2^20 nodes a side and 2^32 in all. */
PS_API ps_status_t ps_membrane_create(ps_membrane_t **membrane, const ps_shape_t *shape,
                                      double spacing, ps_precision_t precision);

/* The same, with a boundary condition for each wall.  `count` is the number of walls, or 1 to use
 * rims[0] for all. */
PS_API ps_status_t ps_membrane_create_with_rim(ps_membrane_t **membrane, const ps_shape_t *shape,
                                               double spacing, ps_precision_t precision,
                                               size_t count, const ps_rim_t *rims);

/* NULL is fine. */
PS_API ps_status_t ps_membrane_destroy(ps_membrane_t *membrane);

/* 0 means all usable cores.  Results do not depend on the count. */
PS_API ps_status_t ps_membrane_set_threads(ps_membrane_t *membrane, size_t threads);
PS_API size_t ps_membrane_threads(const ps_membrane_t *membrane);

/* Report on runs, plucks, sags, modes and the evaluation of profiles.  `progress` may be NULL.  A
 * stopped pluck, sag or mode computation keeps its work, and repeating the call resumes it. */
PS_API ps_status_t ps_membrane_set_progress(ps_membrane_t *membrane, ps_progress_fn progress,
                                            void *user);

/* ---- The grid ---- */

PS_API size_t ps_membrane_columns(const ps_membrane_t *membrane);
PS_API size_t ps_membrane_rows(const ps_membrane_t *membrane);
PS_API double ps_membrane_spacing(const ps_membrane_t *membrane);

/* The position of the node in column 0 and row 0. */
PS_API ps_status_t ps_membrane_get_origin(const ps_membrane_t *membrane, double *x, double *y);

PS_API ps_status_t ps_membrane_get_counter(const ps_membrane_t *membrane,
                                           ps_membrane_counter_t counter, uint64_t *value);

/* ---- Parameters ----
 * Each setter is real-time, acts at the current time, and keeps the height and the velocity.  The
 * automatic step follows it.  A change that would make a fixed step unstable is refused. */

/* Force per length, N/m: positive, and within a factor of 1e12 of each other. */
PS_API ps_status_t ps_membrane_set_tension(ps_membrane_t *membrane, double tension_x,
                                           double tension_y);
PS_API ps_status_t ps_membrane_get_tension(const ps_membrane_t *membrane, double *tension_x,
                                           double *tension_y);

/* Uniform mass per area, kg/m^2.  PS_FIELD_DENSITY lets it vary; the getter then gives the
 * minimum. */
PS_API ps_status_t ps_membrane_set_density(ps_membrane_t *membrane, double density);
PS_API double ps_membrane_density(const ps_membrane_t *membrane);

/* The k of the equation, kg/(m^2 s).  Amplitudes decay as exp(-k t / (2 rho)).  PS_FIELD_DRAG lets
 * it vary; the getter then gives the maximum. */
PS_API ps_status_t ps_membrane_set_drag(ps_membrane_t *membrane, double drag);
PS_API double ps_membrane_drag(const ps_membrane_t *membrane);

/* The tau of the equation, s: Kelvin-Voigt damping, which adds tau omega^2 / 2 to a mode's decay
 * rate.  The first value above 0 allocates a third array; only after that are these setters
 * real-time. */
PS_API ps_status_t ps_membrane_set_viscosity(ps_membrane_t *membrane, double viscosity);
PS_API double ps_membrane_viscosity(const ps_membrane_t *membrane);

/* Set a uniform drag and the viscosity so that, at the current density, modes of these two
 * frequencies (Hz) decay by 60 dB in these times (s). */
PS_API ps_status_t ps_membrane_set_decay_times(ps_membrane_t *membrane, double low_frequency,
                                               double low_time, double high_frequency,
                                               double high_time);

/* m/s^2, of either sign.  A positive value pulls down. */
PS_API ps_status_t ps_membrane_set_gravity(ps_membrane_t *membrane, double gravity);
PS_API double ps_membrane_gravity(const ps_membrane_t *membrane);

PS_API ps_status_t ps_membrane_set_damping(ps_membrane_t *membrane, ps_damping_t damping);
PS_API ps_status_t ps_membrane_get_damping(const ps_membrane_t *membrane, ps_damping_t *damping);

/* Fix the step, with 0 < step <= the stability limit.  Repeated changes of the step are unstable,
 * so a change is refused if, together with the recent ones, it could raise the energy by more than
 * a factor of 1.5.  For output at given frame times, use ps_membrane_get_height_at. */
PS_API ps_status_t ps_membrane_set_time_step(ps_membrane_t *membrane, double step);

/* Return to the default: 0.99 of the stability limit. */
PS_API ps_status_t ps_membrane_set_automatic_step(ps_membrane_t *membrane);

/* Fix the step at 1 / (rate * n), with the smallest integer n that is stable, and report that n. */
PS_API ps_status_t ps_membrane_set_sample_rate(ps_membrane_t *membrane, double rate,
                                               size_t *steps_per_sample);

PS_API double ps_membrane_time_step(const ps_membrane_t *membrane);
PS_API double ps_membrane_stability_limit(const ps_membrane_t *membrane);

/* ---- The state ----
 * After PS_EOVERFLOW it can be neither run nor read until it is set, reset or restored. */

/* Set a field from a grid array of count = columns * rows values.  Setting the height keeps the
 * velocity, and vice versa.  The first step from them is second-order accurate. */
PS_API ps_status_t ps_membrane_set_field(ps_membrane_t *membrane, ps_field_t field, size_t count,
                                         const double *values);

/* The same, from a function of position.  A density or a drag is averaged over the cells in which
 * it is discontinuous. */
PS_API ps_status_t ps_membrane_fill_field(ps_membrane_t *membrane, ps_field_t field,
                                          ps_profile_fn profile, void *user);

/* Set the clock, and zero the step counter and the contacts' forces and impulses. */
PS_API ps_status_t ps_membrane_set_time(ps_membrane_t *membrane, double time);

/* Flat and at rest at time 0.  Parameters and attachments stay, and mallets return to the start of
 * their last throw.  Real-time. */
PS_API ps_status_t ps_membrane_reset(ps_membrane_t *membrane);

/* Deliver an impulse (N s, upward) over a disc, now.  The radius may be 0.  Real-time. */
PS_API ps_status_t ps_membrane_strike(ps_membrane_t *membrane, double x, double y, double radius,
                                      double impulse);

/* Add the static shape that a finger of this radius makes by lifting (x, y) by `height`. */
PS_API ps_status_t ps_membrane_pluck(ps_membrane_t *membrane, double x, double y, double radius,
                                     double height);

/* ---- Attachments ----
 * Up to 2^20 may be added, moved and removed between any two calls.  Each gets an id, counted from
 * 1, which is never reused; `id` may be NULL.  All but probes and mallets follow a signal, which
 * starts as the constant that they are added with.  A position must be inside the shape.  A contact
 * (a rod, floor or ceiling) that is placed through the membrane displaces it without changing its
 * velocity. */

/* A flat-ended rod of one of the three PS_ATTACHMENT_ROD_ kinds, whose signal is its height.  It
 * acts on the nodes within its radius, or else on the nearest: radius 0 gives a one-node rod. */
PS_API ps_status_t ps_membrane_add_rod(ps_membrane_t *membrane, ps_attachment_t kind, double x,
                                       double y, double radius, double height, uint64_t *id);

/* A surface at z = signal + relief(x, y), below or above.  `relief` may be NULL, for a flat one. */
PS_API ps_status_t ps_membrane_add_floor(ps_membrane_t *membrane, double height,
                                         ps_profile_fn relief, void *user, uint64_t *id);
PS_API ps_status_t ps_membrane_add_ceiling(ps_membrane_t *membrane, double height,
                                           ps_profile_fn relief, void *user, uint64_t *id);

/* A force (N, upward) spread over a disc.  The radius may be 0. */
PS_API ps_status_t ps_membrane_add_force(ps_membrane_t *membrane, double x, double y, double radius,
                                         double force, uint64_t *id);

/* A pressure (N/m^2, upward) of signal * profile(x, y).  `profile` may be NULL, for 1. */
PS_API ps_status_t ps_membrane_add_pressure(ps_membrane_t *membrane, double amplitude,
                                            ps_profile_fn profile, void *user, uint64_t *id);

/* A point whose height ps_membrane_process can record at every step. */
PS_API ps_status_t ps_membrane_add_probe(ps_membrane_t *membrane, double x, double y, uint64_t *id);

/* A mallet or a ball: a mass (kg) above the membrane, at this height and with this upward velocity,
 * which falls under the membrane's gravity.  If it is a depth e below the membrane's mean height
 * over a disc of this radius, the contact force is stiffness * e^exponent, where exponent >= 1.
 * The radius may be 0. */
PS_API ps_status_t ps_membrane_add_mallet(ps_membrane_t *membrane, double x, double y,
                                          double radius, double mass, double stiffness,
                                          double exponent, double height, double velocity,
                                          uint64_t *id);

/* Give a mallet a new position, height and velocity.  Real-time. */
PS_API ps_status_t ps_membrane_throw_mallet(ps_membrane_t *membrane, uint64_t id, double x,
                                            double y, double height, double velocity);

/* Move a rod, a force, a probe or a mallet. */
PS_API ps_status_t ps_membrane_move(ps_membrane_t *membrane, uint64_t id, double x, double y);
PS_API ps_status_t ps_membrane_remove(ps_membrane_t *membrane, uint64_t id);

/* Set a signal to a constant, to offset + amplitude sin(omega t + phase), or to a callback.
 * Real-time. */
PS_API ps_status_t ps_membrane_set_constant(ps_membrane_t *membrane, uint64_t id, double value);
PS_API ps_status_t ps_membrane_set_sinusoid(ps_membrane_t *membrane, uint64_t id, double offset,
                                            double amplitude, double omega, double phase);
PS_API ps_status_t ps_membrane_set_signal(ps_membrane_t *membrane, uint64_t id, ps_signal_fn signal,
                                          void *user);

/* The ids, ascending.  With capacity 0 and NULL, only the count is reported. */
PS_API ps_status_t ps_membrane_get_attachments(const ps_membrane_t *membrane, size_t capacity,
                                               uint64_t *ids, size_t *count);
PS_API ps_status_t ps_membrane_get_property(const ps_membrane_t *membrane, uint64_t id,
                                            ps_property_t property, double *value);

/* ---- Running ----
 * Results are bit-identical however a run is divided into calls.  The clock counts up to 2^53
 * steps.  Real-time. */

/* Take as many whole steps as fit before `time`, with a tolerance of 1e-6 of a step. */
PS_API ps_status_t ps_membrane_advance(ps_membrane_t *membrane, double time);
PS_API ps_status_t ps_membrane_step(ps_membrane_t *membrane, uint64_t steps);
PS_API double ps_membrane_time(const ps_membrane_t *membrane);

/* Run a block of steps with samples in and out, interleaved as audio is.
 * inputs[n * input_count + c] is added to the signal of input_ids[c] for step n.
 * outputs[n * output_count + c] is what output_ids[c] reads after it: a probe's height, or the
 * force of a contact or a mallet.  With a count of 0 its arrays may be NULL.  After an early
 * return, PS_MEMBRANE_STEPS tells how many steps were done. */
PS_API ps_status_t ps_membrane_process(ps_membrane_t *membrane, size_t steps, size_t input_count,
                                       const uint64_t *input_ids, const double *inputs,
                                       size_t output_count, const uint64_t *output_ids,
                                       double *outputs);
PS_API ps_status_t ps_membrane_process_float(ps_membrane_t *membrane, size_t steps,
                                             size_t input_count, const uint64_t *input_ids,
                                             const float *inputs, size_t output_count,
                                             const uint64_t *output_ids, float *outputs);

/* ---- Reading ---- */

/* Copy a field into a grid array. */
PS_API ps_status_t ps_membrane_get_field(const ps_membrane_t *membrane, ps_field_t field,
                                         size_t capacity, double *values);

/* Copy a window: node (column + i, row + j) goes to values[j * stride + i], for i < width and
 * j < height.  The stride and the capacity count items. */
PS_API ps_status_t ps_membrane_get_window(const ps_membrane_t *membrane, ps_field_t field,
                                          size_t column, size_t row, size_t width, size_t height,
                                          size_t stride, size_t capacity, double *values);
PS_API ps_status_t ps_membrane_get_window_float(const ps_membrane_t *membrane, ps_field_t field,
                                                size_t column, size_t row, size_t width,
                                                size_t height, size_t stride, size_t capacity,
                                                float *values);

/* The height at a point inside the shape, by bilinear interpolation. */
PS_API ps_status_t ps_membrane_sample(const ps_membrane_t *membrane, double x, double y,
                                      double *height);

/* The heights as a grid array, or the height at a point, interpolated to a time within one step of
 * ps_membrane_time, such as the time last passed to ps_membrane_advance. */
PS_API ps_status_t ps_membrane_get_height_at(const ps_membrane_t *membrane, double time,
                                             size_t capacity, double *heights);
PS_API ps_status_t ps_membrane_sample_at(const ps_membrane_t *membrane, double time, double x,
                                         double y, double *height);

/* The scheme's energy (J) half a step ago: kinetic, elastic and gravitational.  Without loss, loads
 * or contact it is constant to rounding.  The mallets' energy is not included. */
PS_API ps_status_t ps_membrane_get_energy(const ps_membrane_t *membrane, double *energy);

/* ---- Statics and modes ----
 * These work in double whatever the precision, ignore contacts and mallets, and leave the state
 * alone. */

/* The height at rest under gravity and the current forces and pressures, as a grid array.  It is
 * refused, as a pluck is, if some part of the membrane has no fixed wall. */
PS_API ps_status_t ps_membrane_get_sag(ps_membrane_t *membrane, size_t capacity, double *heights);

/* The lowest `count` (up to 1000) undamped angular frequencies of the grid, ascending, and their
 * shapes as `count` consecutive grid arrays.  With capacity 0, `shapes` may be NULL.  The shapes
 * are orthonormal with respect to the mass matrix.  Their signs make the first value above 0.6 of
 * the largest magnitude positive. */
PS_API ps_status_t ps_membrane_get_modes(ps_membrane_t *membrane, size_t count, double *omega,
                                         size_t capacity, double *shapes);

/* For external solvers of K u = omega^2 M u.  The node map is a grid array of each free node's
 * number, counted from 0 in the same order, and -1 elsewhere.  M is diagonal, in kg. */
PS_API ps_status_t ps_membrane_get_node_map(const ps_membrane_t *membrane, size_t capacity,
                                            int64_t *numbers);
PS_API ps_status_t ps_membrane_get_masses(const ps_membrane_t *membrane, size_t capacity,
                                          double *masses);

/* The symmetric K, in N/m, as compressed sparse rows.  `row_starts` takes one more item than
 * there are free nodes.  With both capacities 0 and NULL arrays, only the count is reported. */
PS_API ps_status_t ps_membrane_get_stiffness(const ps_membrane_t *membrane, size_t row_capacity,
                                             size_t *row_starts, size_t capacity, size_t *columns,
                                             double *values, size_t *count);

/* ---- Checkpoints ----
 * A checkpoint holds the state, the parameters and the attachments, and restores into a membrane
 * of the same shape, rim, spacing and precision.  A signal's callback is taken from that membrane's
 * attachment with the same id; if it has none, runs are refused until one is set. */

/* With capacity 0 and NULL, only the size is reported. */
PS_API ps_status_t ps_membrane_save(const ps_membrane_t *membrane, size_t capacity, void *buffer,
                                    size_t *size);
PS_API ps_status_t ps_membrane_restore(ps_membrane_t *membrane, size_t size, const void *buffer);

#ifdef __cplusplus
}
#endif

#endif
