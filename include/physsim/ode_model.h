/* ODE models with parameters, as formulas or as batch callbacks; their sweeps in vector lanes; and
 * the sensitivities of any first-order system.  See physsim-formula(7) and physsim-ode(7).
 *
 * A model is a ps_ode_t like any other, and owns the `user` of its callbacks. */
#ifndef PHYSSIM_ODE_MODEL_H
#define PHYSSIM_ODE_MODEL_H

#include <physsim/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Write f for `lanes` independent members.  Lane k has the time t[k], the state y[i lanes + k] and
 * the parameters parameters[j lanes + k], and its f_i goes to dydt[i lanes + k].  A Jacobian writes
 * df_i/dy_j to [(i n + j) lanes + k] instead, which arrives zeroed.  `lanes` may be 1.  The answer
 * is that of a ps_ode_rhs_fn; unless it is 0, the members are solved again one at a time. */
typedef int (*ps_ode_batch_fn)(size_t lanes, const double *t, const double *y,
                               const double *parameters, double *dydt, void *user);

/* ---- Models ---- */

/* The system of a text such as "param k = 1000; x' = -x; y' = -k*y", in UTF-8.  The Jacobian, its
 * layout, df/dt and whether the system is autonomous are derived and set.  PS_EINVAL gives the line
 * and the column of a fault. */
PS_API ps_status_t ps_ode_create_formula(ps_ode_t **ode, const char *text);

/* n equations whose parameters start at zero.  `jacobian` may be NULL. */
PS_API ps_status_t ps_ode_create_batch(ps_ode_t **ode, size_t n, size_t parameter_count,
                                       ps_ode_batch_fn rhs, ps_ode_batch_fn jacobian, void *user);

/* 0 for a handle that is not a model. */
PS_API size_t ps_ode_parameter_count(const ps_ode_t *ode);

/* All of them, finite and in the order of their declarations.  They act from the present time. */
PS_API ps_status_t ps_ode_set_parameters(ps_ode_t *ode, size_t count, const double *values);
PS_API ps_status_t ps_ode_get_parameters(const ps_ode_t *ode, size_t capacity, double *values);

/* A formula's name for a parameter or a component of the state.  *size counts its final zero; with
 * capacity 0 and NULL these only report that. */
PS_API ps_status_t ps_ode_get_parameter_name(const ps_ode_t *ode, size_t index, size_t capacity,
                                             char *name, size_t *size);
PS_API ps_status_t ps_ode_get_component_name(const ps_ode_t *ode, size_t index, size_t capacity,
                                             char *name, size_t *size);

/* As ps_ode_add_event, with an expression in the formula's names.  A comparison, such as "x > 1",
 * is positive where it holds. */
PS_API ps_status_t ps_ode_add_formula_event(ps_ode_t *ode, const char *text,
                                            ps_ode_direction_t direction, uint64_t stop_every);

/* Write f(time, y) of a model, with its present parameters.  `size` must be the size. */
PS_API ps_status_t ps_ode_evaluate(ps_ode_t *ode, double time, size_t size, const double *y,
                                   double *dydt);

/* 1 if a formula runs as machine code, otherwise 0.  The interpreter gives the same bits.  The
 * environment variable PHYSSIM_JIT=0 chooses it for the handles created from then on. */
PS_API int ps_ode_is_compiled(const ps_ode_t *ode);

/* ---- Sweeps ---- */

/* As ps_ode_sweep, for a model.  Member m has row m of `parameters`, or the handle's own if that is
 * NULL.  Members run side by side in vector lanes, each with its own steps, so they agree with
 * ps_ode_solve to the tolerance and not to the bit.  A member's bits do not depend on the others,
 * the threads or the split between calls.  One that needs what the lanes lack is solved alone. */
PS_API ps_status_t ps_ode_sweep_parameters(ps_ode_t *ode, double start, size_t members,
                                           const double *initial_states, const double *parameters,
                                           size_t time_count, const double *times, double *states,
                                           double *ends, ps_status_t *statuses);

/* ---- Sensitivities ---- */

/* A new handle that solves for y together with its derivatives by m quantities: `count` parameters
 * and then, if `by_initial_state` is not 0, the n components of the present state.  Its state is y
 * followed by dy_i/dq_k at [n + i m + k], all under error control.  It starts at the time and the
 * state of `ode`, with copies of its parameters, settings and events, and does not need it later.
 *
 * `chosen` lists the parameters' indices; NULL means the first `count`.  For a model `parameters`
 * is NULL.  Otherwise it is the array from which the callbacks read them: during a run the solver
 * moves them a little and puts them back, to take differences.
 *
 * PS_EINVAL gives the reason for what has no such derivatives here: a system of second order, a
 * mass matrix that is singular or not diagonal, components kept nonnegative, or a formula whose f
 * may jump at a time that depends on the m quantities.  ps_ode_change_state refuses the new handle.
 */
PS_API ps_status_t ps_ode_create_sensitivity(ps_ode_t **extended, const ps_ode_t *ode, size_t count,
                                             const size_t *chosen, double *parameters,
                                             int by_initial_state);

#ifdef __cplusplus
}
#endif

#endif
