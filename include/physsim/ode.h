/* Initial value problems, stiff or not: M y' = f(t, y) and M q'' = f(t, q, q').
 *
 * ps_ode_size gives the length of the state y, called "the state size" below.  It is n for n
 * equations of first order, and 2 n for n of second order, whose state is q followed by v = q'.
 * Jacobians and the mass matrix are n by n in both cases.  Indices start at 0.
 *
 * Limits (PS_ELIMIT): n up to 100,000,000; 20,000 where a dense matrix is needed; 2,000,000,000
 * entries in any matrix; 10,000 events; 1,000,000,000 output times, breaks, recorded steps or
 * members of a sweep in one call.
 *
 * Settings may be made in any order and between runs.  Each of them, except the events, the
 * threads, the progress callback and the step limit, restarts the selection of step size and
 * method.  Incompatible settings are reported by the next run.  The first run after a change
 * allocates the workspace, and steps allocate nothing, with three exceptions: sparse factors, a
 * growing log of events, and the matrices of a system with n of 200 or more, which an automatic
 * choice may allocate only when it first needs them.
 *
 * Results do not depend on the number of threads or on a save and restore.  Their last bits do
 * depend on the instruction set. */
#ifndef PHYSSIM_ODE_H
#define PHYSSIM_ODE_H

#include <physsim/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ps_ode ps_ode_t;

typedef enum ps_ode_method {
    PS_ODE_AUTOMATIC = 0, /* detects stiffness, switches both ways, chooses by tolerance and size */
    PS_ODE_STIFF = 1,     /* the same choice, among the implicit methods only */
    PS_ODE_TSIT5 = 2,     /* explicit, order 5 */
    PS_ODE_DOP853 = 3,    /* explicit, order 8 */
    PS_ODE_RODAS5P = 4,   /* Rosenbrock, order 5; needs an exact Jacobian */
    PS_ODE_RADAU = 5,     /* Radau IIA, of variable order: 5, 9 or 13 */
    PS_ODE_RADAU5 = 6,
    PS_ODE_RADAU9 = 7,
    PS_ODE_RADAU13 = 8,
    /* The next five need ps_ode_set_fixed_step. */
    PS_ODE_EULER = 9,             /* explicit, order 1 */
    PS_ODE_RK4 = 10,              /* explicit, order 4 */
    PS_ODE_LINEARIZED_EULER = 11, /* dy = (M/h - J)^-1 f, with J and f at (t + h, y); order 1 */
    PS_ODE_IMPLICIT_EULER = 12,   /* Newton's method with a new J at each iteration; order 1 */
    PS_ODE_VERLET = 13,           /* velocity Verlet, for second-order systems; order 2 */
    /* These two are for large systems, and do not support fixed steps. */
    PS_ODE_RKC = 14, /* Runge-Kutta-Chebyshev: explicit, order 2, for nearly real eigenvalues */
    PS_ODE_BDF = 15  /* backward differentiation, orders 1 to 5, with direct or Krylov solves */
} ps_ode_method_t;

typedef enum ps_ode_linear_solver {
    PS_ODE_SOLVER_AUTOMATIC = 0, /* by the Jacobian's layout, or Krylov where that is cheaper */
    PS_ODE_SOLVER_DENSE = 1,
    PS_ODE_SOLVER_BANDED = 2,
    PS_ODE_SOLVER_SPARSE = 3, /* SuiteSparse KLU */
    PS_ODE_SOLVER_KRYLOV = 4  /* BiCGStab, which needs no matrix */
} ps_ode_linear_solver_t;

/* Rising and falling refer to the direction of integration, also when time runs backward. */
typedef enum ps_ode_direction {
    PS_ODE_EITHER = 0,
    PS_ODE_RISING = 1,
    PS_ODE_FALLING = 2
} ps_ode_direction_t;

typedef enum ps_ode_counter {
    PS_ODE_STEPS = 0,          /* accepted */
    PS_ODE_REJECTED_STEPS = 1, /* for any reason */
    PS_ODE_IMPLICIT_STEPS = 2, /* accepted steps of an implicit method */
    PS_ODE_EVALUATIONS = 3,    /* of f, those for finite differences included */
    PS_ODE_JACOBIANS = 4,      /* by the callback or by differences */
    PS_ODE_FACTORIZATIONS = 5, /* real and complex, and setups of a preconditioner */
    PS_ODE_NEWTON_ITERATIONS = 6,
    PS_ODE_SWITCHES = 7,         /* between an explicit and an implicit method */
    PS_ODE_EVENTS = 8,           /* occurrences found */
    PS_ODE_LINEAR_ITERATIONS = 9 /* products with the Jacobian in Krylov solves */
} ps_ode_counter_t;

/* The callbacks that return int return 0 to continue, a negative value to end the call with
 * PS_ECALLBACK, and a positive value to retry with a smaller step.  NaN or Inf among their results
 * also shortens the step.  Their arrays are valid only during the call. */

/* Write the n values of f(t, y). */
typedef int (*ps_ode_rhs_fn)(double t, const double *y, double *dydt, void *user);

/* Write df_i/dy_j in the layout that is set; by default at dfdy[i n + j].  It arrives zeroed. */
typedef int (*ps_ode_jacobian_fn)(double t, const double *y, double *dfdy, void *user);

/* Write the n values of f(t, q, v). */
typedef int (*ps_ode_force_fn)(double t, const double *q, const double *v, double *force,
                               void *user);

/* Write df_i/dq_j and df_i/dv_j, each in the layout that is set.  Both arrive zeroed. */
typedef int (*ps_ode_force_jacobian_fn)(double t, const double *q, const double *v, double *dfdq,
                                        double *dfdv, void *user);

/* Write the n values of (df/dy) v. */
typedef int (*ps_ode_jacobian_product_fn)(double t, const double *y, const double *v,
                                          double *product, void *user);

/* Prepare the preconditioner for shift M - df/dy.  The result must depend only on the arguments. */
typedef int (*ps_ode_preconditioner_setup_fn)(double t, const double *y, double shift, void *user);

/* Write an approximation to (shift M - df/dy)^-1 r that is linear in r.  The shift may differ from
 * that of the latest setup by a factor of up to 1.5. */
typedef int (*ps_ode_preconditioner_fn)(double t, const double *y, double shift, const double *r,
                                        double *x, void *user);

/* A function of the whole state whose zeros are events.  NaN ends the call with PS_ECALLBACK. */
typedef double (*ps_ode_event_fn)(double t, const double *y, void *user);

/* ---- Life cycle ---- */

/* M y' = f(t, y), with n >= 1.  Set the state before the first run. */
PS_API ps_status_t ps_ode_create(ps_ode_t **ode, size_t n, ps_ode_rhs_fn rhs, void *user);

/* M q'' = f(t, q, q').  Every method applies, and the implicit ones solve systems of only n. */
PS_API ps_status_t ps_ode_create_second_order(ps_ode_t **ode, size_t n, ps_ode_force_fn force,
                                              void *user);

PS_API ps_status_t ps_ode_destroy(ps_ode_t *ode);

/* The length of the state. */
PS_API size_t ps_ode_size(const ps_ode_t *ode);

/* ---- State ---- */

/* Restart from y at `time`: the counters, the log of events and the counts of their occurrences are
 * cleared.  `size` must equal the state size, and all values be finite. */
PS_API ps_status_t ps_ode_set_state(ps_ode_t *ode, double time, size_t size, const double *y);

/* Replace y, as after an event, but keep the time, the counters and the event history. */
PS_API ps_status_t ps_ode_change_state(ps_ode_t *ode, size_t size, const double *y);

/* PS_EINVAL if no state has been set, or if `capacity` is below the state size. */
PS_API ps_status_t ps_ode_get_state(const ps_ode_t *ode, size_t capacity, double *y);

/* The time of the state; 0 until one is set. */
PS_API double ps_ode_time(const ps_ode_t *ode);

/* ---- Method and accuracy ---- */

/* The default is PS_ODE_AUTOMATIC.  The automatic choices may change in any release. */
PS_API ps_status_t ps_ode_set_method(ps_ode_t *ode, ps_ode_method_t method);

/* Keep the root mean square of error_i / (absolute + relative |y_i|) below 1 in each step.  The
 * defaults are 1e-6 and 1e-9.  Both must be finite and not negative, `relative` below 1, and one of
 * them positive.  A run gives PS_ETOLERANCE if they demand an error below 2.2e-15 |y_i|.  With
 * fixed steps they only govern Newton's method and finite differences. */
PS_API ps_status_t ps_ode_set_tolerances(ps_ode_t *ode, double relative, double absolute);

/* The same with a pair for each component.  `size` must equal the state size. */
PS_API ps_status_t ps_ode_set_component_tolerances(ps_ode_t *ode, size_t size,
                                                   const double *relative, const double *absolute);

/* Take steps of this length, in either direction and without error control; 0, the default,
 * restores adaptive steps.  The time is then t0 + k step, where t0 is the time of the latest
 * restart, change of settings or terminal event.  It works with every method except
 * PS_ODE_AUTOMATIC, PS_ODE_STIFF, PS_ODE_RADAU, PS_ODE_RKC and PS_ODE_BDF. */
PS_API ps_status_t ps_ode_set_fixed_step(ps_ode_t *ode, double step);

/* The length of the first adaptive step that is tried; 0, the default, estimates it. */
PS_API ps_status_t ps_ode_set_first_step(ps_ode_t *ode, double step);

/* The maximum length of an adaptive step.  It must be positive; the default is INFINITY. */
PS_API ps_status_t ps_ode_set_largest_step(ps_ode_t *ode, double step);

/* The maximum number of steps, accepted or rejected, that one call or one member of a sweep may
 * take before PS_ESTEPLIMIT; another call continues from there.  At least 1; the default is
 * 1,000,000. */
PS_API ps_status_t ps_ode_set_step_limit(ps_ode_t *ode, uint64_t steps);

/* Keep these components of y at or above zero; a count of 0 clears the list.  A step that ends
 * below zero by more than the tolerance is rejected, and smaller negative values are clipped to
 * zero, also in output.  Without a mass matrix, a component at zero whose derivative is negative
 * stays at zero.  The callbacks may still see negative values.  A run from a negative value gives
 * PS_EINVAL. */
PS_API ps_status_t ps_ode_set_nonnegative(ps_ode_t *ode, size_t count, const size_t *components);

/* The times at which f may be discontinuous, in any order; they are copied, and a count of 0 clears
 * them.  A run steps exactly to each, restarts there, and makes the state consistent again.  The
 * callbacks are never evaluated at a break itself, only on the side that the step lies on.  Output
 * at a break is the state before the restart.  Breaks cannot be used with fixed steps. */
PS_API ps_status_t ps_ode_set_breaks(ps_ode_t *ode, size_t count, const double *times);

/* ---- Jacobian ---- */

/* For a first-order system.  NULL, the default, means finite differences, which need one evaluation
 * of f (sometimes two) for each group of columns that have no nonzero row in common.  They allow
 * for an f that computes in single precision. */
PS_API ps_status_t ps_ode_set_jacobian(ps_ode_t *ode, ps_ode_jacobian_fn jacobian);

/* The same for a second-order system. */
PS_API ps_status_t ps_ode_set_force_jacobian(ps_ode_t *ode, ps_ode_force_jacobian_fn jacobian);

/* Use a copy of these values instead of a callback, until a callback or a layout is set.  `count`
 * must be the layout's number of values, or twice that for df/dq followed by df/dv. */
PS_API ps_status_t ps_ode_set_constant_jacobian(ps_ode_t *ode, size_t count, const double *values);

/* The default layout: n n values, with entry (i, j) at [i n + j]. */
PS_API ps_status_t ps_ode_set_dense(ps_ode_t *ode);

/* Only diagonals from `lower` below the main one to `upper` above it, both less than n.  There are
 * n (lower + upper + 1) values, with entry (i, j) at [i (lower + upper + 1) + lower + j - i].
 * Those that fall outside the matrix are ignored. */
PS_API ps_status_t ps_ode_set_banded(ps_ode_t *ode, size_t lower, size_t upper);

/* Compressed sparse rows, which are copied.  Row i has the values from [row_starts[i]] up to
 * [row_starts[i + 1]], in the columns listed at the same places, in any order and without repeats.
 * row_starts has n + 1 items, from 0 to `entries`.  The diagonal need not be there.  Without KLU
 * this gives PS_ENOTSUP, unless another linear solver has been chosen. */
PS_API ps_status_t ps_ode_set_sparse(ps_ode_t *ode, size_t n, const size_t *row_starts,
                                     size_t entries, const size_t *columns);

/* Any solver works with any layout.  PS_ODE_SOLVER_SPARSE without KLU gives PS_ENOTSUP.
 * PS_ODE_SOLVER_KRYLOV needs PS_ODE_BDF, PS_ODE_STIFF or PS_ODE_AUTOMATIC, and a first-order system
 * whose mass matrix is diagonal and not singular. */
PS_API ps_status_t ps_ode_set_linear_solver(ps_ode_t *ode, ps_ode_linear_solver_t solver);

/* The Jacobian-vector product for Krylov solves, in a first-order system.  NULL, the default, means
 * a finite difference. */
PS_API ps_status_t ps_ode_set_jacobian_product(ps_ode_t *ode, ps_ode_jacobian_product_fn product);

/* A preconditioner for Krylov solves, in a first-order system.  With one, the automatic linear
 * solver is Krylov wherever that is possible.  `setup` may be NULL, and two NULLs, the default,
 * mean no preconditioner. */
PS_API ps_status_t ps_ode_set_preconditioner(ps_ode_t *ode, ps_ode_preconditioner_setup_fn setup,
                                             ps_ode_preconditioner_fn solve);

/* Rodas5P needs the n values of df/dt.  This callback, which gets the whole state, writes them in
 * place of dydt.  NULL, the default, means a finite difference. */
PS_API ps_status_t ps_ode_set_time_derivative(ps_ode_t *ode, ps_ode_rhs_fn time_derivative);

/* Nonzero promises that f does not depend on t, which saves Rodas5P that evaluation. */
PS_API ps_status_t ps_ode_set_autonomous(ps_ode_t *ode, int autonomous);

/* Compare the Jacobian that was given with central differences at the current state.  The worst
 * entry is reported with its relative error, from 0 to 1, less the estimated error of the
 * differences.  If that exceeds `tolerance` (try 1e-4) the status is PS_EINVAL, and the message
 * gives both values.  Columns from n on are those of df/dv.  For n up to 2,000 it also finds
 * entries that the layout leaves out.  Each of the three results may be NULL. */
PS_API ps_status_t ps_ode_check_jacobian(ps_ode_t *ode, double tolerance, size_t *row,
                                         size_t *column, double *error);

/* ---- Mass matrix ----
 * M is constant and is copied; by default it is the identity.  Its form is independent of the
 * Jacobian's layout.  It may be singular if the system has index 1 and the method is not an
 * explicit one (PS_ESINGULAR).  A run then first makes the state consistent, at the start and after
 * an event: it keeps M y and solves for the rest, or gives PS_ECONVERGE or PS_ESINGULAR.  To do
 * only that, advance to the current time.  For a higher index see ps_ode_set_index. */

/* n n values, with entry (i, j) at [i n + j].  n = 0 restores the identity. */
PS_API ps_status_t ps_ode_set_mass(ps_ode_t *ode, size_t n, const double *values);

PS_API ps_status_t ps_ode_set_diagonal_mass(ps_ode_t *ode, size_t n, const double *diagonal);

/* In the form of ps_ode_set_sparse.  It does not need KLU. */
PS_API ps_status_t ps_ode_set_sparse_mass(ps_ode_t *ode, size_t n, const size_t *row_starts,
                                          size_t entries, const size_t *columns,
                                          const double *values);

/* The differentiation index of each component of the state: 1, 2 or 3.  `size` must equal the state
 * size, or be 0 to restore the default of 1.  A constrained mechanism has 1 for positions, 2 for
 * velocities and 3 for multipliers.  A higher index needs a Radau method, PS_ODE_STIFF or
 * PS_ODE_AUTOMATIC, and consistent initial values; the tolerances of such components are divided by
 * min(|h|, 1)^(index - 1).  If a higher index is not declared, a run gives PS_ESINGULAR at the
 * start. */
PS_API ps_status_t ps_ode_set_index(ps_ode_t *ode, size_t size, const size_t *index);

/* ---- Events ----
 * An event occurs where its function goes from nonzero to zero, or changes sign.  Its time is
 * located on the interpolant, to machine precision.  A zero at the start is not an event, so one at
 * the end of a step or at a restart is reported exactly once.  Every occurrence is logged, and
 * those that do not stop the run do not change its steps. */

/* Events are numbered from 0 as they are added.  With `stop_every` 0 the event is only logged.
 * With k, each k-th occurrence ends the run there with PS_EVENT, so 1 stops at all of them. */
PS_API ps_status_t ps_ode_add_event(ps_ode_t *ode, ps_ode_event_fn event, void *user,
                                    ps_ode_direction_t direction, uint64_t stop_every);

/* Remove all events, and empty the log. */
PS_API ps_status_t ps_ode_clear_events(ps_ode_t *ode);

/* Evaluate the event functions at this many evenly spaced points of each step, the end included.
 * Two zeros between neighbouring points are missed.  From 1 to 1,000,000; the default is 8. */
PS_API ps_status_t ps_ode_set_event_samples(ps_ode_t *ode, size_t samples);

/* Move up to `capacity` occurrences out of the log, oldest first: the event's number, the time,
 * and a row of `states`.  Any of the three arrays may be NULL.  PS_FULL means that more remain.
 * With capacity 0, *count is the number in the log. */
PS_API ps_status_t ps_ode_take_events(ps_ode_t *ode, size_t capacity, size_t *events, double *times,
                                      double *states, size_t *count);

/* The event that ended the latest run, the lowest if several did at once; otherwise SIZE_MAX. */
PS_API size_t ps_ode_stopping_event(const ps_ode_t *ode);

/* ---- Running ----
 * Time may run either way.  A run may end early with PS_EVENT or PS_STOPPED, or fail with
 * PS_ECALLBACK, PS_ESTEPLIMIT, PS_ESTEPSIZE, PS_EOVERFLOW (the solution blows up), PS_ESINGULAR,
 * PS_ECONVERGE, PS_ETOLERANCE, or PS_EINVAL if f is not finite where it starts.  The message gives
 * the time reached, the state is that of the last good step, and another run may follow. */

/* Adaptive steps end exactly at `time` and evaluate nothing beyond it, so whatever the callbacks
 * read may change between calls.  With fixed steps the run takes as many whole steps as fit before
 * `time`, with a tolerance of 1e-6 of a step. */
PS_API ps_status_t ps_ode_advance(ps_ode_t *ode, double time);

/* Take one step of ps_ode_advance(ode, limit), or none if `limit` has been reached. */
PS_API ps_status_t ps_ode_step(ps_ode_t *ode, double limit);

/* Advance to the last of `count` times, and fill a row of `states` for each by interpolation, which
 * does not change the steps.  The times must be sorted in the direction of integration, starting at
 * or after the current time, and may repeat.  *done, unless NULL, is the number of rows filled
 * whatever the status: to resume, pass the rest.  Fixed steps continue until they reach or pass the
 * last time. */
PS_API ps_status_t ps_ode_solve(ps_ode_t *ode, size_t count, const double *times, double *states,
                                size_t *done);

/* Advance to `end`, with output at given times as in ps_ode_solve (none beyond `end`; with
 * output_count 0 the next three may be NULL), and record each step: the time at its end, a row of
 * `step_states`, and its interpolant.  Any of these three arrays may be NULL; if all are,
 * `capacity` is ignored.  The start is not recorded, and a stop at an event ends the last step.
 * *count is the number of steps taken, whatever the status.  After `capacity` of them it returns
 * PS_FULL, and another call continues with the same steps that a single call would have taken.
 *
 * An interpolant is T = ps_ode_interpolant_terms(ode) rows c_0 ... c_(T-1), each of the state size.
 * On a step from t0 to t1, y(t) is the sum of c_k x^k with x = (t - t0) / (t1 - t0). */
PS_API ps_status_t ps_ode_record(ps_ode_t *ode, double end, size_t output_count,
                                 const double *output_times, double *output_states,
                                 size_t *outputs_done, size_t capacity, double *step_times,
                                 double *step_states, double *interpolants, size_t *count);

/* The rows of a recorded interpolant under the current settings.  It is 8 in this release. */
PS_API size_t ps_ode_interpolant_terms(const ps_ode_t *ode);

/* y at a time within the last step of a run that ended with PS_OK or PS_EVENT, or at the current
 * time.  Any other time gives PS_EINVAL. */
PS_API ps_status_t ps_ode_interpolate(const ps_ode_t *ode, double time, size_t capacity, double *y);

/* Solve the problem from `start` for each of `members` rows of `initial_states`, on the handle's
 * threads and with its settings; its own state and counters are neither used nor changed.  Each
 * member's result is bit-identical to ps_ode_solve on a new handle, however the members are split
 * between calls.
 *
 * users[m] takes the place of the handle's `user`, also for events that were added with that same
 * pointer; `users` may be NULL.  states[(m time_count + k) size + i] is y_i at times[k], or NaN if
 * the member did not get there.  Row m of `ends`, unless that is NULL, is the time at which the
 * member ended followed by its state there: 1 + size values.  statuses[m] is its status.
 *
 * A member that fails does not affect the others, and the call returns the status of the first such
 * member; PS_EVENT is not a failure.  If the progress callback ends the call, that status is
 * returned and the unfinished members have PS_STOPPED: to resume, sweep over those. */
PS_API ps_status_t ps_ode_sweep(ps_ode_t *ode, double start, size_t members,
                                const double *initial_states, void *const *users, size_t time_count,
                                const double *times, double *states, double *ends,
                                ps_status_t *statuses);

/* ---- Statistics, threads and progress ---- */

/* The work since the state was set. */
PS_API ps_status_t ps_ode_get_counter(const ps_ode_t *ode, ps_ode_counter_t counter,
                                      uint64_t *value);

/* The method of the latest step, such as PS_ODE_RADAU9; before any, the one that is set. */
PS_API ps_status_t ps_ode_get_last_method(const ps_ode_t *ode, ps_ode_method_t *method);

/* The signed length of the latest step; 0 before any. */
PS_API double ps_ode_last_step(const ps_ode_t *ode);

/* Threads for sweeps, up to 1,024; 0 means all usable cores.  The default is 1.  With more, the
 * callbacks of different members run at the same time. */
PS_API ps_status_t ps_ode_set_threads(ps_ode_t *ode, size_t threads);
PS_API size_t ps_ode_threads(const ps_ode_t *ode);

/* Called between steps, and within those of a large system, where a failure takes effect at once
 * but a stop waits for the end of the step.  Stopping a run does not change its steps.  NULL
 * removes the callback. */
PS_API ps_status_t ps_ode_set_progress(ps_ode_t *ode, ps_progress_fn progress, void *user);

/* ---- Checkpoints: see physsim-checkpoint-ode(5) ---- */

/* Save the state, the solver's history, the counters and the log of events, but no settings or
 * callbacks.  With capacity 0 and NULL it only reports *size.  PS_EINVAL if no state is set. */
PS_API ps_status_t ps_ode_save(const ps_ode_t *ode, size_t capacity, void *buffer, size_t *size);

/* Make all settings first.  PS_ECHECKPOINT names the difference if the handle has another size,
 * order, method, fixed step, number of events, tolerances or mass matrix. */
PS_API ps_status_t ps_ode_restore(ps_ode_t *ode, size_t size, const void *buffer);

#ifdef __cplusplus
}
#endif

#endif
