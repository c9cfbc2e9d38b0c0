/* ODE models with parameters, given as formulas or as batch callbacks; vectorised parameter sweeps;
 * and forward sensitivities of first-order systems.  See physsim-formula(7) and physsim-ode(7).
 *
 * A model is a ps_ode_t, so the functions of ode.h apply to it too. */
#ifndef PHYSSIM_ODE_MODEL_H
#define PHYSSIM_ODE_MODEL_H

#include <physsim/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Evaluate f for `lanes` independent members of a sweep.  Lane k has the time t[k], the state
 * y[i lanes + k] and the parameters parameters[j lanes + k], and its f_i goes to dydt[i lanes + k].
 * A Jacobian writes df_i/dy_j to [(i n + j) lanes + k] instead, which arrives zeroed.  `lanes` may
 * be 1.  Return values are those of a ps_ode_rhs_fn; after a nonzero one, these members are solved
 * again one at a time. */
typedef int (*ps_ode_batch_fn)(size_t lanes, const double *t, const double *y,
                               const double *parameters, double *dydt, void *user);

/* ---- Models ---- */

/* Create a model from text such as "param k = 1000; x' = -x; y' = -k*y", in UTF-8.  The Jacobian,
 * its layout, df/dt and whether the system is autonomous are derived and set.  An error in the text
 * gives PS_EINVAL, with its line and column in the message. */
PS_API ps_status_t ps_ode_create_formula(ps_ode_t **ode, const char *text);

/* A model of n equations from callbacks.  Its parameters start at zero.  `jacobian` may be NULL. */
PS_API ps_status_t ps_ode_create_batch(ps_ode_t **ode, size_t n, size_t parameter_count,
                                       ps_ode_batch_fn rhs, ps_ode_batch_fn jacobian, void *user);

/* 0 for a handle that is not a model. */
PS_API size_t ps_ode_parameter_count(const ps_ode_t *ode);

/* All parameters, in the order of their declarations.  They must be finite, and take effect at the
 * current time. */
PS_API ps_status_t ps_ode_set_parameters(ps_ode_t *ode, size_t count, const double *values);
PS_API ps_status_t ps_ode_get_parameters(const ps_ode_t *ode, size_t capacity, double *values);

/* A formula's name for a parameter or a component of the state.  *size gets its length, including
 * the terminating null byte.  With capacity 0 and NULL, only *size is set. */
PS_API ps_status_t ps_ode_get_parameter_name(const ps_ode_t *ode, size_t index, size_t capacity,
                                             char *name, size_t *size);
PS_API ps_status_t ps_ode_get_component_name(const ps_ode_t *ode, size_t index, size_t capacity,
                                             char *name, size_t *size);

/* As ps_ode_add_event, with an expression in the formula's names.  A comparison, such as "x > 1",
 * is positive where it holds. */
PS_API ps_status_t ps_ode_add_formula_event(ps_ode_t *ode, const char *text,
                                            ps_ode_direction_t direction, uint64_t stop_every);

/* Write f(time, y) of a model, with its current parameters.  `size` must equal ps_ode_size(ode). */
PS_API ps_status_t ps_ode_evaluate(ps_ode_t *ode, double time, size_t size, const double *y,
                                   double *dydt);

/* 1 if a formula runs as machine code, otherwise 0.  The interpreter gives bit-identical results.
 * It is used by handles created while the environment has PHYSSIM_JIT=0. */
PS_API int ps_ode_is_compiled(const ps_ode_t *ode);

/* ---- Sweeps ---- */

/* As ps_ode_sweep, for a model.  Member m has row m of `parameters`, or the handle's own if that is
 * NULL.  Members are integrated together in SIMD lanes, each with its own step size, so they agree
 * with ps_ode_solve within the tolerance but not bit for bit.  A member's result does not depend on
 * the other members, the threads or the split between calls.  Members that the vectorised solver
 * cannot handle are solved one at a time. */
PS_API ps_status_t ps_ode_sweep_parameters(ps_ode_t *ode, double start, size_t members,
                                           const double *initial_states, const double *parameters,
                                           size_t time_count, const double *times, double *states,
                                           double *ends, ps_status_t *statuses);

/* ---- Sensitivities ---- */

/* Create a handle that solves for y together with its derivatives with respect to m quantities q:
 * `count` parameters and then, if `by_initial_state` is not 0, the n components of the current
 * state.  Its state is y followed by dy_i/dq_k at [n + i m + k], all under error control.  It
 * starts from the time and state of `ode`, and copies its parameters, settings and events, so `ode`
 * may then be destroyed.
 *
 * `chosen` lists the parameters' indices; NULL means the first `count`.  For a model, pass 0 and
 * NULL as `parameter_count` and `parameters`.  Otherwise they describe the array from which the
 * callbacks read their parameters: during a run the solver perturbs and restores its values, to
 * take finite differences.
 *
 * These are not supported, and give PS_EINVAL: a second-order system, a mass matrix that is
 * singular or not diagonal, components kept nonnegative, or a formula whose f may jump at a time
 * that depends on the m quantities.  ps_ode_change_state cannot be used on the new handle. */
PS_API ps_status_t ps_ode_create_sensitivity(ps_ode_t **extended, const ps_ode_t *ode, size_t count,
                                             const size_t *chosen, size_t parameter_count,
                                             double *parameters, int by_initial_state);

#ifdef __cplusplus
}
#endif

#endif
